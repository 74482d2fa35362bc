"""How a call reaches a kernel."""
