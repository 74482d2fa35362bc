"""Graph layers and pooling, with PyG's names, arguments and parameter names."""

from ms_ops_gnn._hooks import rewrite as _rewrite
from ms_ops_gnn.nn._batch_norm import MaskedBatchNorm
from ms_ops_gnn.nn._edge_conv import EdgeConv
from ms_ops_gnn.nn._gat_conv import GATConv
from ms_ops_gnn.nn._gatv2_conv import GATv2Conv
from ms_ops_gnn.nn._gcn_conv import GCNConv
from ms_ops_gnn.nn._gin_conv import GINConv, GINEConv
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._hetero_conv import HeteroConv
from ms_ops_gnn.nn._interpolation import knn_interpolate
from ms_ops_gnn.nn._linear_layer import Linear
from ms_ops_gnn.nn._message_passing import MessagePassing
from ms_ops_gnn.nn._mlp import MLP
from ms_ops_gnn.nn._pool import global_add_pool, global_max_pool, global_mean_pool
from ms_ops_gnn.nn._rgcn_conv import RGCNConv
from ms_ops_gnn.nn._sage_conv import SAGEConv
from ms_ops_gnn.nn._tensor_product_conv import TensorProductConv
from ms_ops_gnn.nn._topk_pooling import TopKPooling
from ms_ops_gnn.nn._transformer_conv import TransformerConv

__all__ = [
    "MLP",
    "EdgeConv",
    "GATConv",
    "GATv2Conv",
    "GCNConv",
    "GINConv",
    "GINEConv",
    "Graph",
    "HeteroConv",
    "Linear",
    "MaskedBatchNorm",
    "MessagePassing",
    "RGCNConv",
    "SAGEConv",
    "TensorProductConv",
    "TopKPooling",
    "TransformerConv",
    "global_add_pool",
    "global_max_pool",
    "global_mean_pool",
    "knn_interpolate",
]

_rewrite.spare_layers(globals()[name] for name in __all__)
