"""Sampling, structure and training on mini-batches. The runner imports these, so their libraries are imported late."""
