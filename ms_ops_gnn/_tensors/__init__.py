"""Helpers for tensors that hold in a graph as they do eagerly."""
