"""Random arguments for each primitive, in op_def order: valid ones, then damaged."""

import numpy as np
from support import DTYPES, FLOATS, INDEX_DTYPES, array, reference

from ms_ops_gnn._enums import (
    COO,
    CSR,
    EDGE_DOT,
    LOGSUMEXP,
    MAX,
    MEAN,
    MIN,
    PADDED_SCATTER,
    SCATTER,
    STD,
    STD_BIASED,
    SUM,
)
from ms_ops_gnn._generated import tables

# As sizes, these are either invalid or far past any memory, so that no case fills it.
EXTREMES = [-(2**31), 2**40, 2**40 + 1, 2**62, 2**63 - 1, -(2**63)]


class Fuzzer:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def length(self):
        return self.pick(0, 1, 1, 2, 2, 3, 3, 4, 5, 17)

    def shape(self, lowest, highest):
        return tuple(self.length() for _ in range(self.rng.integers(lowest, highest + 1)))

    def data(self, shape, dtype):
        return array(self.rng.integers(0, 4, shape), dtype)

    def index(self, shape, size, ordered=False):
        values = self.rng.integers(0, size, shape)
        return (np.sort(values) if ordered else np.asarray(values)).astype(self.pick(*INDEX_DTYPES))

    def padded(self, index, size):
        """With some entries made padding: all of them, if there is nothing to name."""
        share = self.pick(0, 0.3, 0.3, 1) if size else 1
        padding = self.pick(-1, -1, -7, np.iinfo(index.dtype).min)
        return np.where(self.rng.random(index.shape) < share, padding, index).astype(index.dtype)

    def _segments(self):
        """The index arguments, and the shapes with a row per position and per segment."""
        layout, before, after = self.pick(CSR, COO, SCATTER, PADDED_SCATTER), self.shape(0, 2), self.shape(0, 2)
        length, segments = self.length(), self.length()
        segments = segments if layout in (CSR, PADDED_SCATTER) else max(segments, min(length, 1))
        rows, batch = (*before, length, *after), tuple(self.pick(n, 1) for n in before)
        if layout == CSR:
            index = self.index((*batch, segments + 1), length + 1, ordered=True)
        elif layout == COO:
            index = self.index((*batch, length), max(segments, 1), ordered=True)
        else:
            full = (*batch, length, *(self.pick(n, 1) for n in after))
            index = self.index(self.pick((length,), full, full[: len(before) + 1]), max(segments, 1))
        if layout == PADDED_SCATTER:
            index = self.padded(index, segments)
        dim = 0 if layout in (CSR, COO) else self.pick(len(before), len(before) - len(rows))
        along = {"layout": layout, "dim": dim, "size": None if layout == CSR else segments}
        return index, along, rows, (*before, segments, *after)

    def _graph(self):
        rows, cols, edges = self.length(), self.length() + 1, self.length()
        graph = {"indptr": self.index(rows + 1, edges + 1, ordered=True), "indices": self.index(edges, cols)}
        transposed = self.pick((None,) * 3, reference.csr_transpose(*graph.values(), cols))
        return rows, cols, edges, graph, dict(zip(("t_indptr", "t_indices", "t_perm"), transposed))

    def add_sample(self):
        shape, dtype = self.shape(0, 3), self.pick(*DTYPES)
        return {"src1": self.data(shape, dtype), "src2": self.data(shape, dtype)}

    def index_size(self):
        return {"index": self.index(self.shape(1, 3), 9), "layout": self.pick(CSR, COO, SCATTER, PADDED_SCATTER)}

    def segment_reduce(self):
        (index, along, rows, reduced), dtype, reduce = self._segments(), self.pick(*DTYPES), self.pick(*range(5))
        start = self.pick(None, self.data(reduced, dtype))
        options = {"reduce": reduce, "with_arg": reduce in (MIN, MAX) and self.pick(False, True)}
        return {"src": self.data(rows, dtype), "index": index, "optional_out": start, **along, **options}

    def segment_gather(self):
        (index, along, rows, reduced), dtype = self._segments(), self.pick(*DTYPES)
        length = rows[index.ndim - 1 if along["layout"] in (CSR, COO) else along["dim"]]
        along["size"] = length if along["layout"] == CSR else self.pick(None, length)
        arg = self.pick(None, self.index(reduced, length + 1).astype(index.dtype))
        mean = arg is None and dtype in FLOATS and self.pick(False, True)
        return {"src": self.data(reduced, dtype), "index": index, "arg": arg, **along, "mean": mean}

    def segment_statistic(self):
        index, along, rows, _ = self._segments()
        return {"src": self.data(rows, self.pick(*FLOATS)), "index": index, **along, "kind": self.pick(*range(6))}

    def segment_statistic_grad(self):
        (index, along, rows, reduced), dtype, kind = self._segments(), self.pick(*FLOATS), self.pick(*range(5))
        grad = self.data(reduced if kind in (LOGSUMEXP, STD, STD_BIASED) else rows, dtype)
        return {"grad": grad, "saved": self.data(rows, dtype), "index": index, **along, "kind": kind}

    def spmm(self):
        (rows, cols, edges, graph, transposed), features, dtype = self._graph(), self.shape(1, 2), self.pick(*FLOATS)
        weight = self.pick(None, *(self.data((edges, *features[:axes]), dtype) for axes in range(3)))
        reduce, to = self.pick((SUM, None), (MEAN, None), (MIN, None), (MAX, None), (SUM, cols), (MEAN, cols))
        options = {"transpose_to": to, "reduce": reduce, "with_arg": reduce in (MIN, MAX) and self.pick(False, True)}
        x = self.data((cols if to is None else rows, *features), dtype)
        return {"x": x, **graph, "weight": weight, **transposed, **options}

    def sddmm(self):
        (rows, cols, edges, graph, transposed), op, dtype = self._graph(), self.pick(*range(6)), self.pick(*FLOATS)
        features = self.shape(int(op == EDGE_DOT), 2)
        scale = self.pick(None, self.data((edges, *(features[:-1] if op == EDGE_DOT else features)), dtype))
        a, b = self.data((rows, *features), dtype), self.data((cols, *features), dtype)
        return {"a": a, "b": b, **graph, "edge_scale": scale, **transposed, "op": op, "negative_slope": 0.2}

    def gat_attention(self):
        (rows, cols, edges, graph, transposed), heads, dtype = self._graph(), self.length(), self.pick(*FLOATS)
        shapes = {"x": (cols, heads, self.length()), "score_src": (cols, heads), "score_dst": (rows, heads)}
        floats = {key: self.data(shape, dtype) for key, shape in shapes.items()}
        scale = self.pick(None, self.data((edges, heads), dtype))
        return {**floats, **graph, "edge_scale": scale, **transposed, "negative_slope": 0.2}

    def coo_to_csr(self):
        rows, edges = self.length() + 1, self.length()
        col = self.pick(None, self.index(edges, 9))
        return {"row": self.index(edges, rows, ordered=col is None), "col": col, "num_rows": rows}

    def csr_transpose(self):
        _, cols, _, graph, _ = self._graph()
        return {**graph, "num_cols": cols}

    def edge_rank(self):
        edges = self.length()
        return {"row": self.index(edges, 5), "col": self.index(edges, 5)}

    def sample_neighbors(self):
        rows, _, edges, graph, _ = self._graph()
        nodes, seed = self.index(self.length() * (rows > 0), max(rows, 1)), self.index(self.pick((), 1), 99)
        weight = self.pick(None, array(self.rng.integers(self.pick(-1, 0, 0, 0), 4, edges), self.pick(*FLOATS)))
        options = {"fanout": self.pick(-1, 0, 1, 3, 40), "replace": self.pick(False, True)}
        return {
            **graph,
            "nodes": nodes,
            "seed": seed,
            "weight": weight,
            **options,
            "size": self.pick(None, None, 9, 99),
        }

    def _damage_array(self, value):
        how = self.pick("entry", "entry", "entry", "length", "length", "rank", "dtype", "kind")
        if how == "entry" and value.size and value.dtype.name in INDEX_DTYPES:
            value, top, at = value.copy(), int(value.max()), self.rng.integers(value.size)
            entry = self.pick(-1, 0, top + 1, top + 2, int(value.flat[at]) - 1, self.pick(*EXTREMES))
            value.flat[at] = min(max(entry, np.iinfo(value.dtype).min), np.iinfo(value.dtype).max)
            return value
        if how == "dtype":
            return array(self.rng.integers(0, 2, value.shape), self.pick(*DTYPES, "bool", "uint32", "complex64"))
        if how == "kind":
            return self.pick(None, None, [1], 3, 0.5, "text")
        shape = list(value.shape)
        if how == "rank" or not shape:
            shape = self.pick(shape[1:], shape[:-1], [1, *shape], [*shape, 1], [*shape, 2])
        else:
            axis = self.rng.integers(len(shape))
            shape[axis] = self.pick(0, 1, shape[axis] + 1, max(shape[axis] - 1, 0))
        return np.resize(value, shape) if value.dtype.name in INDEX_DTYPES else self.data(shape, value.dtype.name)

    def _damage(self, dtype, value):
        if isinstance(value, np.ndarray):
            return self._damage_array(value)
        if dtype == "bool":
            return not value
        if dtype == "float":
            return self.pick(0.0, -1.0, float("nan"), float("inf"))
        if dtype == "int":
            near = value if isinstance(value, int) and abs(value) < 99 else 0
            return self.pick(-1, 0, near - 1, near + 1, self.pick(*range(-5, 8)), self.pick(*EXTREMES), None, "text")
        return self.data(self.shape(0, 2), self.pick("float32", "int64"))

    def case(self, primitive, draw=None):
        arguments = draw(self) if draw else getattr(self, primitive)()
        for _ in range(self.pick(0, 1, 1, 1, 2, 3)):
            key = self.pick(*arguments)
            arguments[key] = self._damage(tables.ARGUMENTS[primitive][key], arguments[key])
        return arguments
