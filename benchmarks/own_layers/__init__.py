"""Layers that a user writes on MessagePassing, as in examples/paper_layers.py."""
