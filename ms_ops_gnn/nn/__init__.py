"""Graph layers and pooling, with PyG's names, arguments and parameter names."""

from ms_ops_gnn.nn import _graph_hook
from ms_ops_gnn.nn._gat_conv import GATConv
from ms_ops_gnn.nn._gcn_conv import GCNConv
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._pool import global_add_pool, global_max_pool, global_mean_pool
from ms_ops_gnn.nn._sage_conv import SAGEConv

__all__ = ["GATConv", "GCNConv", "Graph", "SAGEConv", "global_add_pool", "global_max_pool", "global_mean_pool"]

_graph_hook.install()
