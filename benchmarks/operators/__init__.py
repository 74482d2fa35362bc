"""Single operators, beside every peer and the streaming limit."""
