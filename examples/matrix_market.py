"""Reads a Matrix Market file as an adjacency matrix."""

from __future__ import annotations

import io
import re
from pathlib import Path

import scipy.io
import scipy.sparse

from examples.table import GraphFileError


def is_matrix_market(path: Path, text: str) -> bool:
    return ".mtx" in path.suffixes or "%matrixmarket" in text.lstrip()[:20].lower()


def read_matrix(path: Path, text: str) -> tuple[list[tuple[int, int]], range]:
    """The (row, column) of each non-zero, and all the nodes. Both count from 1, as the file does."""
    if found := re.search(r"(?m)^[^%\n]*,.*", text):  # SciPy would read 0,5 as 0.
        raise GraphFileError(f"{path}: {found[0][:60]!r} has a comma; the format takes spaces and decimal points")
    try:
        matrix = scipy.sparse.coo_matrix(scipy.io.mmread(io.BytesIO(f"{text.strip()}\n".encode(errors="replace"))))
    except (ValueError, OverflowError, MemoryError) as error:
        raise GraphFileError(f"{path}: cannot read it as a Matrix Market file: {error}") from None
    rows, columns = matrix.shape
    if rows != columns:
        raise GraphFileError(
            f"{path}: its {rows} rows and {columns} columns are two sets of nodes; the examples need a square matrix"
        )
    pairs = [(int(row) + 1, int(column) + 1) for row, column in zip(*matrix.nonzero())]
    if not pairs:
        raise GraphFileError(f"{path}: the matrix has no non-zero entry, so the graph has no edge")
    return pairs, range(1, rows + 1)
