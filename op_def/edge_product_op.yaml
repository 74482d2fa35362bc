edge_product:
  description: |
    Computes a term for each edge and feature, and reduces the terms to the `target`:

      term = scale * factor * (by_row + by_column + by_edge)

    Edges. With is_csr, `rows` is indptr and `columns` is indices, whose entries outside indptr are never read. An
    edge's number is its position, or perm[position]; perm must be a permutation. Otherwise they are each edge's row and
    column, in any order, and with ignore_negative an edge that has a negative end is left out, unchecked. The t_
    arguments are CsrTranspose of a CSR graph, all or none. They are read only for the target kColumn, and checked
    unless they are vouched for (kernel/common/transposed.h).

    Operands. Each is optional, but for one of the sum's. Each has a row for each of the graph's rows, columns or edge
    numbers, as its name or factor_by says; a kShared factor is one such row. The features are the later axes of the
    first that is not by edge, winners included, or else of the one with most axes. An operand by edge may lack trailing
    axes, over which it is repeated. They are all float64, or any of the other floats.

    With `subtract`, by_column is subtracted. With by_root, scale is divided by the square root of the last feature
    axis. With a negative_slope, and not `subtract`, a term is multiplied by it unless the sum is positive: the sum of
    the gate_ operands if any is given, or else its own. With `winners`, an earlier call's arg, a term is exactly 0
    unless its row's entry there is its edge's number. kMean divides each term by the number of edges in its row.

    Target. kRow and kColumn give a row for each of those, and 0 where there is no edge; they have `size` rows, which
    CSR's rows alone may leave out. kEdge gives a row for each edge number, 0 for an edge that is left out, and sums
    away trailing axes to leave `rank` of them in all; -1 is one fewer than the terms have. Only kRow takes a min or a
    max, in which the first position wins. With with_arg, arg then holds each winner's number, or E, in the dtype of
    `rows`; otherwise it is empty.

    `names` is empty, or what messages call factor, by_row, by_column and by_edge, separated by commas. It
    changes no result, but with it a by_edge beside a factor is refused unless it has exactly the terms' axes.
  serves: [dot_attention_csr, gatv2_attention_csr, sddmm_coo, spmm_coo, spmm_csr]
  args:
    rows:
      dtype: tensor
    columns:
      dtype: tensor
    perm:
      dtype: tensor
      default: None
    t_indptr:
      dtype: tensor
      default: None
    t_indices:
      dtype: tensor
      default: None
    t_perm:
      dtype: tensor
      default: None
    factor:
      dtype: tensor
      default: None
    by_row:
      dtype: tensor
      default: None
    by_column:
      dtype: tensor
      default: None
    by_edge:
      dtype: tensor
      default: None
    gate_row:
      dtype: tensor
      default: None
    gate_column:
      dtype: tensor
      default: None
    gate_edge:
      dtype: tensor
      default: None
    winners:
      dtype: tensor
      default: None
    is_csr:
      dtype: bool
    ignore_negative:
      dtype: bool
    factor_by:
      dtype: int
      enum: Side
    subtract:
      dtype: bool
    scale:
      dtype: float
    by_root:
      dtype: bool
    negative_slope:
      dtype: float
      default: None
    target:
      dtype: int
      enum: Side
    size:
      dtype: int
      type_cast: tensor
      default: None
    rank:
      dtype: int
      default: None
    reduce:
      dtype: int
      enum: Reduce
    with_arg:
      dtype: bool
    dtype:
      dtype: int
      enum: FloatType
    names:
      dtype: str
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
    arg:
      dtype: tensor
      differentiable: False
  class:
    name: GnnEdgeProduct
  dispatch:
    enable: True
    Ascend: EdgeProductAscend
