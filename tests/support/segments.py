"""What the ops over segments share: where each segment is, random layouts, and which layouts are valid."""

import numpy as np

from ms_ops_gnn._enums import COO, CSR, PADDED_SCATTER, SCATTER
from support import INDEX_DTYPES, need, widen

OUTSIDE = -1  # the segment of a position that indptr does not cover


def resized(shape, axis, length):
    return (*shape[:axis], length, *shape[axis + 1 :])


def _implied_size(index):
    return int(index.max(initial=-1)) + 1


def expand(indptr, length):
    """The segment of each position."""
    index = np.full((*indptr.shape[:-1], length), OUTSIDE)
    for batch in np.ndindex(indptr.shape[:-1]):
        offsets = indptr[batch]
        index[batch][offsets[0] : offsets[-1]] = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    return index


class Segments:
    """The segments of an array of `shape` along `axis`. `index` names the segment of each position."""

    def __init__(self, shape, index, axis, count):
        self.axis, self.count, self.shape = axis % len(shape), count, tuple(shape)
        self.reduced_shape = resized(shape, self.axis, count)
        leading = self.axis if index.ndim == 1 else 0
        index = index.reshape((1,) * leading + index.shape + (1,) * (len(shape) - leading - index.ndim))
        self.index = np.broadcast_to(index, resized(index.shape, self.axis, shape[self.axis]))

    def view(self, data):
        return np.moveaxis(data, self.axis, 0)

    def __iter__(self):
        """Yields (segment, positions, lane): the segment's rows of `data` are view(data)[positions, *lane]."""
        index = self.view(self.index)
        for coordinates in np.ndindex(index.shape[1:]):
            run = index[(slice(None), *coordinates)]
            lane = tuple(slice(None) if n == 1 else slice(c, c + 1) for c, n in zip(coordinates, index.shape[1:]))
            order = np.argsort(run, kind="stable")
            bounds = np.searchsorted(run[order], np.arange(self.count + 1))
            for segment in range(self.count):
                yield segment, order[bounds[segment] : bounds[segment + 1]], lane


def by_offsets(shape, indptr):
    axis = indptr.ndim - 1
    return Segments(shape, expand(indptr, shape[axis]), axis, indptr.shape[-1] - 1)


def by_index(shape, index, dim, optional_out, dim_size):
    if optional_out is not None:
        dim_size = optional_out.shape[dim]
    return Segments(shape, index, dim, _implied_size(index) if dim_size is None else dim_size)


def per_edge(data, index, indptr):
    """data[index] for the edges that indptr covers, and 0 for the others."""
    out = np.zeros((len(index), *data.shape[1:]))
    out[indptr[0] : indptr[-1]] = widen(data)[index[indptr[0] : indptr[-1]]]
    return out


def random_segments(fuzzer):
    """The index arguments, and the shapes with a row per position and per segment."""
    layout, before, after = fuzzer.pick(CSR, COO, SCATTER, PADDED_SCATTER), fuzzer.shape(0, 2), fuzzer.shape(0, 2)
    length, segments = fuzzer.length(), fuzzer.length()
    segments = segments if layout in (CSR, PADDED_SCATTER) else max(segments, min(length, 1))
    rows, batch = (*before, length, *after), tuple(fuzzer.pick(n, 1) for n in before)
    if layout == CSR:
        index = fuzzer.index((*batch, segments + 1), length + 1, ordered=True)
    elif layout == COO:
        index = fuzzer.index((*batch, length), max(segments, 1), ordered=True)
    else:
        full = (*batch, length, *(fuzzer.pick(n, 1) for n in after))
        index = fuzzer.index(fuzzer.pick((length,), full, full[: len(before) + 1]), max(segments, 1))
    if layout == PADDED_SCATTER:
        index = fuzzer.padded(index, segments)
    dim = 0 if layout in (CSR, COO) else fuzzer.pick(len(before), len(before) - len(rows))
    along = {"layout": layout, "dim": dim, "size": None if layout == CSR else segments}
    return index, along, rows, (*before, segments, *after)


def check_axis(data, index, layout, dim):
    need.tensor(index, INDEX_DTYPES, range(1, data.ndim + 1))
    need.that(layout in (CSR, COO, SCATTER, PADDED_SCATTER) and isinstance(dim, int))
    if layout in (CSR, COO):
        return index.ndim - 1
    need.that(-data.ndim <= dim < data.ndim)
    return dim % data.ndim


def check_groups(rows, index, layout, axis, segments):
    """`rows` is the shape with one row per position."""
    lengths = {axis: len(index)} if index.ndim == 1 else dict(enumerate(index.shape))
    for a, length in lengths.items():
        if a != axis or layout not in (CSR, COO):
            need.that(length in (1, rows[a]))
    if layout == CSR:
        need.that(index.shape[-1] == segments + 1)
        need.offsets(index, rows[axis])
        return
    need.within(index[index >= 0] if layout == PADDED_SCATTER else index, segments)
    if layout == COO:
        need.that(index.shape[-1] == rows[axis])
        need.ordered(index)


def reduced_shape(src, index, layout, dim, size):
    axis = check_axis(src, index, layout, dim)
    need.that(size is None or isinstance(size, int))
    segments = index.shape[-1] - 1 if layout == CSR else need.size(size)
    check_groups(src.shape, index, layout, axis, segments)
    return resized(src.shape, axis, segments)
