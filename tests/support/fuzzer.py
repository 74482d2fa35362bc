"""Random arguments for a primitive: valid ones, then damaged."""

import numpy as np

from ms_ops_gnn._generated import tables
from support import DTYPES, INDEX_DTYPES, array, reference

# As sizes, these are either invalid or far past any memory, so that no case fills it.
EXTREMES = [-(2**31), 2**40, 2**40 + 1, 2**62, 2**63 - 1, -(2**63)]


class Fuzzer:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def flag(self):
        return self.pick(False, True)

    def length(self):
        return self.pick(0, 1, 1, 2, 2, 3, 3, 4, 5, 17)

    def shape(self, lowest, highest):
        return tuple(self.length() for _ in range(self.rng.integers(lowest, highest + 1)))

    def data(self, shape, dtype):
        return array(self.rng.integers(0, 4, shape), dtype)

    def index(self, shape, size, ordered=False):
        values = self.rng.integers(0, size, shape)
        return (np.sort(values) if ordered else np.asarray(values)).astype(self.pick(*INDEX_DTYPES))

    def seed(self):
        return self.index(self.pick((), 1), 99)

    def padded(self, index, size):
        """With some entries made padding: all of them, if there is nothing to name."""
        share = self.pick(0, 0.3, 0.3, 1) if size else 1
        padding = self.pick(-1, -1, -7, np.iinfo(index.dtype).min)
        return np.where(self.rng.random(index.shape) < share, padding, index).astype(index.dtype)

    def graph(self):
        rows, cols, edges = self.length(), self.length() + 1, self.length()
        graph = {"indptr": self.index(rows + 1, edges + 1, ordered=True), "indices": self.index(edges, cols)}
        transposed = self.pick((None,) * 3, reference.csr_transpose(*graph.values(), cols))
        return rows, cols, edges, graph, dict(zip(("t_indptr", "t_indices", "t_perm"), transposed))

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

    def case(self, primitive, draw):
        arguments = draw(self)
        for _ in range(self.pick(0, 1, 1, 1, 2, 3)):
            key = self.pick(*arguments)
            arguments[key] = self._damage(tables.ARGUMENTS[primitive][key], arguments[key])
        return arguments
