import numpy as np
from fuzz_oracle import Either, _need, _offsets, _size, _tensor, _transposed, _within
from support import FLOATS, INDEX_DTYPES, reference

from ms_ops_gnn._enums import COLUMN, EDGE, FLOAT64, MAX, MEAN, MIN, ROW, SHARED, SUM
from ms_ops_gnn._generated import tables

PARTS = ("by_row", "by_column", "by_edge")
GATES = ("gate_row", "gate_column", "gate_edge")
TRANSPOSED = ("t_indptr", "t_indices", "t_perm")


def _edges(fuzzer):
    rows, cols, edges, graph, transposed = fuzzer._graph()
    if fuzzer.pick(False, True):
        perm = fuzzer.pick(None, fuzzer.rng.permutation(edges))
        given = {"rows": graph["indptr"], "columns": graph["indices"], "perm": perm, **transposed}
        return (rows, cols, edges), {**given, "is_csr": True, "ignore_negative": False}
    is_padded, row = fuzzer.pick(False, True), fuzzer.index(edges, rows + 1)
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
    given.update(factor_by=factor_by, subtract=slope is None and fuzzer.pick(False, True), negative_slope=slope)
    given.update(scale=fuzzer.pick(1.0, -1.0), by_root=fuzzer.pick(False, False, True), target=target, reduce=reduce)
    given.update(size=None if target == EDGE else counts[target], dtype=dtype, names="")
    given.update(rank=fuzzer.pick(None, -1, 1, 2) if target == EDGE else None)
    given.update(with_arg=reduce in (MIN, MAX) and fuzzer.pick(False, True))
    return {name: given.get(name) for name in list(tables.ARGUMENTS["edge_product"])[:-1]}


def _options(given):
    def has(*names):
        return any(given[name] is not None for name in names)

    target, reduce, is_csr = given["target"], given["reduce"], given["is_csr"]
    _need(given["factor_by"] in range(4) and target in range(3) and given["dtype"] in range(4))
    _need(reduce in ((MIN, MAX) if given["with_arg"] else (SUM, MEAN, MIN, MAX)))
    _need((target == ROW or reduce in (SUM, MEAN)) and has(*PARTS) and isinstance(given["names"], str))
    _need(not given["subtract"] if has("negative_slope") else not has(*GATES))
    _need(isinstance(given["negative_slope"], (float, type(None))))
    _need(not given["ignore_negative"] if is_csr else not has("perm", *TRANSPOSED))
    _need(not has("rank") or (target == EDGE and isinstance(given["rank"], int)))
    _need(target != EDGE if has("size") else target == EDGE or (target == ROW and is_csr))


def _operands(given, counts):
    """Returns the features, and fills in `counts`."""
    sides = dict(zip(("factor", *PARTS, *GATES, "winners"), (given["factor_by"], *range(3), *range(3), ROW)))
    operands = [(sides[name], given[name]) for name in sides if given[name] is not None]
    floats = [name for name in FLOATS if (name == "float64") == (given["dtype"] == FLOAT64)]
    for name in sides:
        if given[name] is not None:
            _tensor(given[name], INDEX_DTYPES if name == "winners" else floats)
    side, leading = min(operands, key=lambda pair: (2, -pair[1].ndim) if pair[0] == EDGE else (pair[0] == SHARED, 0))
    features = leading.shape if side == SHARED else leading.shape[1:]
    _need(features or not (given["rank"] == -1 or given["by_root"]))
    for side, array in operands:
        if side == SHARED:
            _need(array.shape == features)
            continue
        _need(array.ndim > 0 and counts.setdefault(side, len(array)) == len(array))
        _need(array.shape[1:] == (features[: array.ndim - 1] if side == EDGE else features))
    return features


def _values(given, counts):
    rows, columns, edges = given["rows"], given["columns"], counts[EDGE]
    transposed, cols = [given[name] for name in TRANSPOSED], counts.get(COLUMN, 2**63 - 1)
    if not given["is_csr"]:
        kept = (rows >= 0) & (columns >= 0) if given["ignore_negative"] else slice(None)
        _within(rows[kept].astype(np.int64), counts.get(ROW, 2**63 - 1))
        return _within(columns[kept].astype(np.int64), cols)
    _offsets(rows, edges)
    if given["perm"] is not None:
        _tensor(given["perm"], INDEX_DTYPES, [1])
        _need(sorted(given["perm"]) == list(range(edges)))
    first = transposed[0]
    _transposed(transposed, counts.get(COLUMN, np.size(first) - 1), edges)
    _within(columns[rows[0] : rows[-1]].astype(np.int64), cols)
    is_read = first is not None and given["target"] == COLUMN
    if is_read and any((a != b).any() for a, b in zip(transposed, reference.csr_transpose(rows, columns, cols))):
        raise Either  # it is refused only where it is read
    return None


def verdict(**given):
    _options(given)
    _tensor(given["rows"], INDEX_DTYPES, [1])
    _tensor(given["columns"], INDEX_DTYPES, [1])
    counts, target, rank = {EDGE: len(given["columns"])}, given["target"], given["rank"]
    if given["is_csr"]:
        counts[ROW] = len(given["rows"]) - 1
    _need(counts[ROW] >= 0 if given["is_csr"] else len(given["rows"]) == counts[EDGE])
    if given["size"] is not None:
        _need(counts.setdefault(target, _size(given["size"])) == given["size"])
    features = _operands(given, counts)
    _need(given["reduce"] != MEAN or ROW in counts)
    _need(rank in (None, -1, *range(1, len(features) + 2)))
    _values(given, counts)
    return (counts[target], *features)[:rank]
