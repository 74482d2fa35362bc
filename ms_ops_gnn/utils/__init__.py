"""Functions of ``torch_geometric.utils``, with PyG 2.8's signatures and results, and two for equivariant models.

They run eagerly and in graphs, and check every index. docs/porting.md lists the results that differ on purpose.
"""

from ._batches import to_dense_adj, to_dense_batch
from ._edge_vectors import edge_vectors
from ._gcn_norm import gcn_norm
from ._groups import degree, scatter, softmax
from ._harmonics import spherical_harmonics
from ._loops import add_remaining_self_loops, add_self_loops, remove_self_loops
from ._random import dropout_edge, negative_sampling
from ._sorting import coalesce, group_argsort, index_sort, sort_edge_index, to_undirected
from ._subgraphs import k_hop_subgraph, subgraph

__all__ = [
    "add_remaining_self_loops",
    "add_self_loops",
    "coalesce",
    "degree",
    "dropout_edge",
    "edge_vectors",
    "gcn_norm",
    "group_argsort",
    "index_sort",
    "k_hop_subgraph",
    "negative_sampling",
    "remove_self_loops",
    "scatter",
    "softmax",
    "sort_edge_index",
    "spherical_harmonics",
    "subgraph",
    "to_dense_adj",
    "to_dense_batch",
    "to_undirected",
]
