import numpy as np
from support import FLOATS, INDEX_DTYPES, need, reference, widen
from support.inputs import GRAPH, HEADS, named

from ms_ops_gnn._enums import COLUMN, EDGE, FLOAT64, MAX, MEAN, MIN, ROW, SHARED, SUM
from ms_ops_gnn._generated import tables


def spmm_coo(x, row, col, weight=None, dim_size=None, reduce="sum", op="mul", ignore_negative=False):
    rows, kept = row.max(initial=-1) + 1 if dim_size is None else dim_size, (row >= 0) & (col >= 0)
    messages = widen(x)[col[kept]]
    if weight is not None:
        weight = widen(weight).reshape(weight.shape + (1,) * (x.ndim - weight.ndim))[kept]
        with np.errstate(all="ignore"):
            messages = messages * weight if op == "mul" else messages + weight
    return reference.scatter(messages, row[kept], dim_size=int(rows), reduce=reduce)


def sddmm_coo(a, b, row, col, op="dot", ignore_negative=False):
    out, kept = np.zeros((len(row), *a.shape[1:])), (row >= 0) & (col >= 0)
    with np.errstate(all="ignore"):
        out[kept] = {"add": np.add, "sub": np.subtract}.get(op, np.multiply)(widen(a)[row[kept]], widen(b)[col[kept]])
        return out.sum(-1) if op == "dot" else out


def _attend(score, value, indptr, indices, edge_value, edge_scale, perm, return_weights):
    """score(row, columns, edge numbers) gives one row's [edges, heads]."""
    out, weights = np.zeros((len(indptr) - 1, *value.shape[1:])), np.zeros((len(indices), *value.shape[1:-1]))
    for row, (begin, end) in enumerate(zip(indptr, indptr[1:])):
        columns, numbers = indices[begin:end], np.arange(begin, end) if perm is None else perm[begin:end]
        with np.errstate(all="ignore"):
            own = reference.segment_softmax_csr(score(row, columns, numbers), np.array([0, end - begin]))
            weights[numbers] = own = own if edge_scale is None else own * widen(edge_scale)[numbers]
            out[row] = (own[..., None] * (widen(value)[columns] + _at(edge_value, numbers))).sum(0)
    return (out, weights) if return_weights else out


def _at(by_edge, numbers):
    return 0 if by_edge is None else widen(by_edge[numbers])


def gatv2_attention_csr(
    x_src,
    x_dst,
    att,
    indptr,
    indices,
    negative_slope=0.2,
    edge_attr=None,
    edge_scale=None,
    transposed=None,
    perm=None,
    return_weights=False,
):
    def score(row, columns, numbers):
        total = widen(x_dst[row]) + widen(x_src[columns]) + _at(edge_attr, numbers)
        return (np.where(total > 0, total, negative_slope * total) * widen(att)).sum(-1)

    return _attend(score, x_src, indptr, indices, None, edge_scale, perm, return_weights)


def dot_attention_csr(
    query,
    key,
    value,
    indptr,
    indices,
    edge_key=None,
    edge_value=None,
    edge_scale=None,
    transposed=None,
    perm=None,
    return_weights=False,
):
    def score(row, columns, numbers):
        products = widen(query[row]) * (widen(key[columns]) + _at(edge_key, numbers))
        return products.sum(-1) / np.sqrt(max(key.shape[-1], 1))

    return _attend(score, value, indptr, indices, edge_value, edge_scale, perm, return_weights)


def _perm(inputs):
    return np.random.default_rng(3).permutation(inputs.edges).astype(inputs.indptr.dtype)


def _edge_heads(seed):
    return lambda inputs: inputs.values(seed, inputs.edges, HEADS, inputs.width)


_PADDED = {**named(row="padded_row", col="col"), "ignore_negative": True}
FLOAT_ONLY = {
    "sddmm_coo-dot": named(a="row_heads", b="col_heads", row="row", col="col"),
    "sddmm_coo-sub": {**named(a="row_features", b="col_features"), **_PADDED, "op": "sub"},
    "spmm_coo-mean": {**named(x="col_heads", weight="edge_scores", dim_size="rows"), **_PADDED, "reduce": "mean"},
    "spmm_coo-max": {**named(x="col_features", row="row", col="col", weight="edge_features"), "reduce": "max"},
    "spmm_csr-add": {**named(x="col_features", weight="edge_weights", perm=_perm), **GRAPH, "op": "add"},
    "gatv2_attention_csr": {
        **named(x_src="col_heads", x_dst="row_heads", att=lambda inputs: inputs.values(12, HEADS, inputs.width)),
        **named(edge_attr=_edge_heads(13), edge_scale="edge_scores"),
        **GRAPH,
    },
    "dot_attention_csr": {
        **named(query="row_heads", key="col_heads", value=lambda inputs: inputs.values(14, inputs.cols, HEADS, 2)),
        **named(edge_key=_edge_heads(15), edge_value=lambda inputs: inputs.values(16, inputs.edges, HEADS, 2)),
        **named(perm=_perm),
        **GRAPH,
    },
}
SAMPLE = "spmm_coo-mean"
PARTS = ("by_row", "by_column", "by_edge")
GATES = ("gate_row", "gate_column", "gate_edge")
TRANSPOSED = ("t_indptr", "t_indices", "t_perm")


def _edges(fuzzer):
    rows, cols, edges, graph, transposed = fuzzer.graph()
    if fuzzer.flag():
        perm = fuzzer.pick(None, fuzzer.rng.permutation(edges))
        given = {"rows": graph["indptr"], "columns": graph["indices"], "perm": perm, **transposed}
        return (rows, cols, edges), {**given, "is_csr": True, "ignore_negative": False}
    is_padded, row = fuzzer.flag(), fuzzer.index(edges, rows + 1)
    given = {"rows": fuzzer.padded(row, 1) if is_padded else row, "columns": graph["indices"]}
    return (rows + 1, cols, edges), {**given, "is_csr": False, "ignore_negative": is_padded}


def arguments(fuzzer):
    (counts, given), features, dtype = _edges(fuzzer), fuzzer.shape(1, 2), fuzzer.pick(*range(len(FLOATS)))

    def operand(side):
        axes = features[: fuzzer.pick(0, 1, 2, 2)] if side == EDGE else features
        floats = "float64" if dtype == FLOAT64 else fuzzer.pick("float32", "float32", "float16", "bfloat16")
        return fuzzer.data(axes if side == SHARED else (counts[side], *axes), floats)

    target, factor_by, slope = fuzzer.pick(ROW, COLUMN, EDGE), fuzzer.pick(*range(4)), fuzzer.pick(None, None, 0.2)
    reduce = fuzzer.pick(SUM, MEAN, MIN, MAX) if target == ROW else fuzzer.pick(SUM, SUM, MEAN)
    given["factor"] = fuzzer.pick(None, operand(factor_by))
    for side, (part, gate) in enumerate(zip(PARTS, GATES)):
        given[part], given[gate] = fuzzer.pick(None, *[operand(side)] * 2), slope and fuzzer.pick(None, operand(side))
    given["winners"] = fuzzer.pick(None, None, fuzzer.index((counts[ROW], *features), counts[EDGE] + 1))
    given.update(factor_by=factor_by, subtract=slope is None and fuzzer.flag(), negative_slope=slope)
    given.update(scale=fuzzer.pick(1.0, -1.0), by_root=fuzzer.pick(False, False, True), target=target, reduce=reduce)
    given.update(size=None if target == EDGE else counts[target], dtype=dtype, names="")
    given.update(rank=fuzzer.pick(None, -1, 1, 2) if target == EDGE else None)
    given.update(with_arg=reduce in (MIN, MAX) and fuzzer.flag())
    return {name: given.get(name) for name in list(tables.ARGUMENTS["edge_product"])[:-1]}


def _options(given):
    def has(*names):
        return any(given[name] is not None for name in names)

    target, reduce, is_csr = given["target"], given["reduce"], given["is_csr"]
    need.that(given["factor_by"] in range(4) and target in range(3) and given["dtype"] in range(4))
    need.that(reduce in ((MIN, MAX) if given["with_arg"] else (SUM, MEAN, MIN, MAX)))
    need.that((target == ROW or reduce in (SUM, MEAN)) and has(*PARTS) and isinstance(given["names"], str))
    need.that(not given["subtract"] if has("negative_slope") else not has(*GATES))
    need.that(isinstance(given["negative_slope"], (float, type(None))))
    need.that(not given["ignore_negative"] if is_csr else not has("perm", *TRANSPOSED))
    need.that(not has("rank") or (target == EDGE and isinstance(given["rank"], int)))
    need.that(target != EDGE if has("size") else target == EDGE or (target == ROW and is_csr))


def _operands(given, counts):
    """Returns the features, and fills in `counts`."""
    sides = dict(zip(("factor", *PARTS, *GATES, "winners"), (given["factor_by"], *range(3), *range(3), ROW)))
    operands = [(sides[name], given[name]) for name in sides if given[name] is not None]
    floats = [name for name in FLOATS if (name == "float64") == (given["dtype"] == FLOAT64)]
    for name in sides:
        if given[name] is not None:
            need.tensor(given[name], INDEX_DTYPES if name == "winners" else floats)
    side, leading = min(operands, key=lambda pair: (2, -pair[1].ndim) if pair[0] == EDGE else (pair[0] == SHARED, 0))
    features = leading.shape if side == SHARED else leading.shape[1:]
    need.that(features or not (given["rank"] == -1 or given["by_root"]))
    for side, array in operands:
        if side == SHARED:
            need.that(array.shape == features)
            continue
        need.that(array.ndim > 0 and counts.setdefault(side, len(array)) == len(array))
        need.that(array.shape[1:] == (features[: array.ndim - 1] if side == EDGE else features))
    return features


def _values(given, counts):
    rows, columns, edges = given["rows"], given["columns"], counts[EDGE]
    transposed, cols = [given[name] for name in TRANSPOSED], counts.get(COLUMN, 2**63 - 1)
    if not given["is_csr"]:
        kept = (rows >= 0) & (columns >= 0) if given["ignore_negative"] else slice(None)
        need.within(rows[kept].astype(np.int64), counts.get(ROW, 2**63 - 1))
        return need.within(columns[kept].astype(np.int64), cols)
    need.offsets(rows, edges)
    if given["perm"] is not None:
        need.vectors(given["perm"])
        need.that(sorted(given["perm"]) == list(range(edges)))
    first = transposed[0]
    need.transposed(transposed, counts.get(COLUMN, np.size(first) - 1), edges)
    need.within(columns[rows[0] : rows[-1]].astype(np.int64), cols)
    is_read = first is not None and given["target"] == COLUMN
    if is_read and any((a != b).any() for a, b in zip(transposed, reference.csr_transpose(rows, columns, cols))):
        raise need.Either  # it is refused only where it is read
    return None


def verdict(**given):
    _options(given)
    need.vectors(given["rows"], given["columns"])
    counts, target, rank = {EDGE: len(given["columns"])}, given["target"], given["rank"]
    if given["is_csr"]:
        counts[ROW] = len(given["rows"]) - 1
    need.that(counts[ROW] >= 0 if given["is_csr"] else len(given["rows"]) == counts[EDGE])
    if given["size"] is not None:
        need.that(counts.setdefault(target, need.size(given["size"])) == given["size"])
    features = _operands(given, counts)
    need.that(given["reduce"] != MEAN or ROW in counts)
    need.that(rank in (None, -1, *range(1, len(features) + 2)))
    _values(given, counts)
    return (counts[target], *features)[:rank]
