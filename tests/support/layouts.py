"""Puts one list of values through each of the three index layouts."""

import numpy as np

from support import array, ints
from support.calls import Call

LAYOUTS = ["csr", "coo", "scatter"]
STATISTIC_LAYOUTS = ["csr", "scatter"]
# Along the segment, a vector's tail, and whole vectors with a tail.
WIDTHS = [1, 3, 37]


def one_segment(layout, kind, values, dtype="float32", width=1, start=None, **options):
    """A call whose only segment holds `values` in each of `width` columns."""
    arguments = {"src": columns(values, width, dtype)}
    if layout == "csr":
        arguments["indptr"] = ints([0, len(values)])
    else:
        arguments |= {"index": np.zeros(len(values), np.int64), "dim_size": 1}
    if start is not None:
        arguments["optional_out"] = columns([start], width, dtype)
    name = f"scatter_{kind}" if layout == "scatter" else f"segment_{kind}_{layout}"
    return Call(name, arguments | options)


def columns(values, width, dtype="float32"):
    return np.repeat(array(values, dtype)[:, None], width, axis=1)
