"""What is measured. The grid was fixed before any kernel was tuned: add to it, but do not drop a case that loses."""

from dataclasses import dataclass

ITEM_SIZE = {"float32": 4, "float16": 2, "bfloat16": 2}


@dataclass(frozen=True)
class Case:
    """One operator on one input. `op` is a family, or a family and its reduction, as in `scatter_max`."""

    op: str
    graph: str
    width: int
    dtype: str = "float32"
    index: str = "int32"
    backward: bool = False
    # A model's step: "ready" has its graph prepared once; "compiled" and "eager" are given edge_index each time.
    step: str = ""

    @property
    def name(self) -> str:
        return f"{self.op}/{self.graph}/w{self.width}/{self.dtype}/{self.index}/{'bwd' if self.backward else 'fwd'}"

    @property
    def family(self) -> str:
        return "matmul" if self.op == "segment_matmul" else self.op.partition("_")[0]

    @property
    def reduce(self) -> str:
        return "sum" if self.weighted else self.op.partition("_")[2]

    @property
    def weighted(self) -> bool:
        return self.op in ("spmm_weighted", "spmm_coo")

    @property
    def unsorted(self) -> bool:
        """Whether the edges come in another order than their segments'."""
        return self.family == "scatter" or self.op in ("gather_rows", "sddmm_coo", "spmm_coo")

    @property
    def heads(self) -> int:
        """How the attention splits its width."""
        return 8 if self.width == 64 else 4 if self.width % 4 == 0 else 1


def _parse(table: str) -> list[Case]:
    """Reads lines of `op graph width,width... [dtype] [int64] [bwd]`; bwd is forward with backward."""
    cases = []
    for op, graph, widths, *flags in map(str.split, table.strip().splitlines()):
        dtype = next((flag for flag in flags if flag in ITEM_SIZE), "float32")
        index = "int64" if "int64" in flags else "int32"
        cases += [Case(op, graph, int(width), dtype, index, "bwd" in flags) for width in widths.split(",")]
    return cases


GRID = _parse("""
    segment_sum       github    1,4,16,33,64
    segment_max       github    1,16,64
    segment_sum       even      256      int64
    segment_mean      powerlaw  4,33     int64
    segment_max       powerlaw  33
    segment_max       hub       4,64     int64
    segment_sum       hub       1,64
    segment_max       pubmed    256
    segment_sum       cora      16       int64
    segment_sum       github    64       float16
    segment_max       even      64       bfloat16
    segment_sum       github    64       bwd
    segment_max       github    16       bwd
    segment_mean      powerlaw  4        bwd int64
    segment_max       pubmed    64       bwd
    gather            github    1,64
    gather            powerlaw  33       int64
    gather            hub       16
    gather            even      64       float16
    gather            github    16       bwd
    softmax           github    1,8
    softmax           powerlaw  4        int64
    softmax           hub       16
    softmax           pubmed    33
    softmax           even      4        bfloat16
    softmax           github    8        bwd
    softmax           hub       1        bwd int64
    scatter_sum       github    1,16,64
    scatter_max       github    4,64
    scatter_mean      powerlaw  33       int64
    scatter_sum       hub       16       int64
    scatter_sum       pubmed    256      int64
    scatter_max       cora      16       int64
    scatter_sum       even      64       bfloat16
    scatter_max       powerlaw  16       float16
    scatter_softmax   github    4        int64
    scatter_sum       github    33       bwd
    scatter_max       even      16       bwd int64
    spmm_sum          github    1,16,64
    spmm_max          github    64       int64
    spmm_mean         powerlaw  33
    spmm_weighted     hub       64
    spmm_weighted     pubmed    256      int64
    spmm_weighted     cora      16
    spmm_sum          even      64       bfloat16
    spmm_sum          github    64       float16
    spmm_sum          github    64       bwd
    spmm_weighted     powerlaw  16       bwd int64
    spmm_max          pubmed    33       bwd
    sddmm             github    64
    sddmm             powerlaw  4        int64
    sddmm             hub       33
    sddmm             pubmed    64       float16
    sddmm             even      16       bwd
    attention         github    64
    attention         hub       16       int64
    attention         pubmed    64       bfloat16
    attention         github    64       bwd
    attention         cora      64       bwd int64
""")

THREADS = _parse("""
    segment_sum       github    1,64
    segment_max       github    4
    segment_max       hub       4,64
    softmax           github    8
    softmax           hub       4
    scatter_sum       github    1,16
    scatter_max       hub       16
    spmm_sum          github    64
    spmm_max          hub       64
    sddmm             github    64
    attention         github    64
    attention         hub       64
    attention         github    64       bwd
""")

HALF = _parse("""
    segment_sum       github    1,16,64
    segment_max       github    4,64
    gather            github    64
    softmax           github    8
    scatter_sum       github    64
    scatter_max       github    16
    spmm_sum          github    64
    sddmm             github    64
    attention         github    64
""")

TINY = Case("segment_max", "tiny", 2)

# Narrow, so that the largest source (1.9 GB) and its copies fit in 16 GB of memory.
GROWTH = _parse("""
    segment_max       powerlaw  8
    softmax           powerlaw  8
    scatter_sum       powerlaw  8
    spmm_sum          powerlaw  8
""")
GROWTH_EDGES = (5_800_000, 58_000_000)

MEMORY = _parse("""
    spmm_weighted     dense     192      bwd
    spmm_max          dense     192      bwd
    sddmm             dense     192      bwd
    attention         dense     192      bwd
""")

TRAINING = [
    Case(op, graph, width, backward=True, step="ready")
    for op, graph, width in (("gcn", "cora", 16), ("gat", "cora", 64), ("gcn", "github", 64), ("gat", "github", 64))
]

LAYERS = {
    "gcn": "GCNConv",
    "sage": "SAGEConv",
    "gat": "GATConv",
    "gin": "GINConv",
    "gine": "GINEConv",
    "gatv2": "GATv2Conv",
    "transformer": "TransformerConv",
    "edgeconv": "EdgeConv",
    "rgcn": "RGCNConv",
}
COMPILED = [Case(op, graph, 64, backward=True, step="compiled") for graph in ("pubmed", "github") for op in LAYERS]
BASIC_LAYERS = ("gcn", "sage", "gin")
SPARSE = [
    Case(op, graph, 64, backward=True, step="compiled")
    for graph in ("cora:real", "pubmed:tenth")
    for op in BASIC_LAYERS
]
EAGER = [
    Case(op, graph, 64, backward=True, step="eager")
    for graph, layers in (("cora", LAYERS), ("cora:real", BASIC_LAYERS))
    for op in layers
]

BLOCK = _parse("""
    block             pubmed    64       bwd
    block             github    64       bwd
""")

EDGES = _parse("""
    gather_rows       github    64       bwd
    gather_rows       pubmed    16       bwd int64
    sddmm_coo         github    64
    sddmm_coo         pubmed    64       bwd int64
    spmm_coo          github    64
    spmm_coo          powerlaw  16       bwd int64
    segment_matmul    relations 16,64
    segment_matmul    relations 64       bwd
""")
