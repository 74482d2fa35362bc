"""Neighbour searches and farthest-point sampling beside their peers."""
