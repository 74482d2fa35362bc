"""What a primitive asks of its arguments. A verdict of tests/ops is written in these."""

import numpy as np

from support import FLOATS, INDEX_DTYPES


class Invalid(Exception):
    """The primitive must refuse the arguments."""


class Either(Exception):
    """The answer depends on memory, or is not promised."""


def that(condition):
    if not condition:
        raise Invalid


def tensor(value, dtypes, ranks=range(9)):
    that(isinstance(value, np.ndarray) and value.dtype.name in dtypes and value.ndim in ranks)


def like(value, other, *shapes):
    tensor(value, [other.dtype.name])
    that(value.shape in shapes)


def size(value):
    that(isinstance(value, int) and value >= 0)
    if value > 2**30:
        raise Either
    return value


def within(index, size):
    that(((index >= 0) & (index < size)).all())


def ordered(index):
    that((index[..., 1:] >= index[..., :-1]).all())


def offsets(indptr, length):
    that(indptr.shape[-1] > 0)
    within(indptr, length + 1)
    ordered(indptr)


def graph(indptr, indices, cols):
    vectors(indptr, indices)
    offsets(indptr, len(indices))
    within(indices[indptr[0] : indptr[-1]], cols)
    return len(indptr) - 1, len(indices)


def transposed(parts, cols, edges):
    if any(part is not None for part in parts):
        for part, length in zip(parts, (cols + 1, edges, edges)):
            tensor(part, INDEX_DTYPES)
            that(part.shape == (length,))


def vectors(*indices):
    for index in indices:
        tensor(index, INDEX_DTYPES, [1])


def seed(value):
    tensor(value, INDEX_DTYPES)
    that(value.size == 1)


def weights(value, edges):
    if value is not None:
        tensor(value, FLOATS)
        that(value.shape == edges.shape)


def batch(value, points, ignore_negative):
    """Returns which points are not padding."""
    if value is None:
        return np.ones(len(points), bool)
    vectors(value)
    that(len(value) == len(points) and (ignore_negative or (value >= 0).all()))
    ordered(value[value >= 0])
    return value >= 0


def room(count, length):
    """The length of a result of `count` entries, which is padded to `length` if that is given."""
    that(length is None or count <= size(length))
    return count if length is None else length
