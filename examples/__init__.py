"""Runnable examples: `python -m examples.demo`, `examples.train` and `examples.distributed`."""
