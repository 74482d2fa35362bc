"""Equivariant models beside e3nn."""
