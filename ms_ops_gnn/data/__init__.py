"""Mini-batches of graphs as NumPy arrays, for a plain loop or a MindSpore dataset."""

from ms_ops_gnn.data._buckets import Buckets
from ms_ops_gnn.data._collate import collate
from ms_ops_gnn.data._graph_loader import GraphLoader
from ms_ops_gnn.data._neighbor_loader import NeighborLoader

__all__ = ["Buckets", "GraphLoader", "NeighborLoader", "collate"]
