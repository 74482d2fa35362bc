"""Mini-batches of graphs as NumPy arrays, for a plain loop or a MindSpore dataset."""

from ms_ops_gnn.data._buckets import Buckets
from ms_ops_gnn.data._collate import collate
from ms_ops_gnn.data._graph_loader import GraphLoader
from ms_ops_gnn.data._hetero_loader import HeteroNeighborLoader
from ms_ops_gnn.data._link_loader import LinkNeighborLoader
from ms_ops_gnn.data._link_split import random_link_split
from ms_ops_gnn.data._neighbor_loader import NeighborLoader

__all__ = [
    "Buckets",
    "GraphLoader",
    "HeteroNeighborLoader",
    "LinkNeighborLoader",
    "NeighborLoader",
    "collate",
    "random_link_split",
]
