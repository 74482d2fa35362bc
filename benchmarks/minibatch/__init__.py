"""Sampling, structure and training on mini-batches beside their peers: `python -m benchmarks --minibatch`."""
