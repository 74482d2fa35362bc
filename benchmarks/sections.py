"""Every section, in the order of a run. A new one is a line here; versus.py makes one from a list of cases."""

from benchmarks import edge_utils, link_prediction, queues
from benchmarks.equivariant import product
from benchmarks.equivariant import step as forces
from benchmarks.minibatch import gin, neighbors, selective, spspmm, topk, walks
from benchmarks.operators import grid, scaling
from benchmarks.own_layers import sections as own_layers
from benchmarks.points import sections as points
from benchmarks.steps import sections as steps
from benchmarks.versus import growth_section, versus_section

SECTIONS = {
    "compiled": steps.COMPILED,
    "sparse": steps.SPARSE,
    "eager": steps.EAGER,
    "own-gcn": own_layers.GCN,
    "own-layers": own_layers.EIGHT,
    "block": steps.BLOCK,
    "edges": grid.EDGES,
    "training": steps.TRAINING,
    "minibatch": versus_section("Mini-batches", neighbors.CASES + gin.CASES + walks.CASES + spspmm.CASES + topk.CASES),
    "selective": versus_section("Sampling by type and time", selective.CASES),
    "minibatch-growth": growth_section("Sampling a larger graph", neighbors.GROWTH + selective.GROWTH),
    "links": link_prediction.SECTION,
    "utils": versus_section("Edge functions", edge_utils.CASES),
    "queues": versus_section("Stock models in the same process", queues.CASES),
    "tensor-product": product.SECTION,
    "forces": forces.SECTION,
    "grid": grid.GRID,
    "tiny": grid.TINY,
    "threads": scaling.THREADS,
    "half": scaling.HALF,
    "growth": scaling.GROWTH,
    "memory": scaling.MEMORY,
    "points": points.PEERS,
    "points-growth": points.GROWTH,
}
# Each has an option of its own.
GROUPS = {
    "minibatch": ["minibatch", "selective", "minibatch-growth"],
    "steps": ["compiled", "sparse", "eager", "own-gcn", "own-layers", "block", "edges"],
    "points": ["points", "points-growth"],
}
GROUPS["docs"] = [*GROUPS["steps"], *GROUPS["minibatch"], "links", "utils", "queues", "grid", *GROUPS["points"]]
GROUPS["docs"] += ["tensor-product", "forces"]
