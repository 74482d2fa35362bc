"""Mini-batches of graphs as NumPy arrays, for MindSpore's `GeneratorDataset`."""

from ms_ops_gnn.data._buckets import Buckets

__all__ = ["Buckets"]
