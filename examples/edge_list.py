"""Reads edge lists and label files. Where a file could mean two things, it stops and asks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple, Union

from examples.matrix_market import is_matrix_market, read_matrix
from examples.table import GraphFileError, Rows, read_rows, read_text

Node = Union[int, str]
_EDGE_NAMES = r"(source|src|from)(node)?(id)?|(node|id)1", r"(target|dst|to)(node)?(id)?|(node|id)2"
_LABEL_NAMES = r"node(id)?|id", r"label|class|target|y"
_NUMBER = re.compile(r"[+-]?\d+([.,]\d*)*([eE][+-]?\d{1,3})?")
_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]\d*|-?\d(\.\d+)?e-\d+")
_MISSING = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "-")


class Layout(NamedTuple):
    """What the user has said of a text file."""

    encoding: str = "utf-8"
    header: bool | None = None
    columns: Sequence[str] | None = None  # Two names, or two positions from 1.


def _whole_number(field: str) -> int | None:
    """Also 3.0 and NumPy's 3.000000e+00, but not 3.000 or a spreadsheet's rounded 1.23E+11."""
    if not re.fullmatch(r"\+?\d+(\.0{0,2}|\.0{4,}|\.\d+[eE]\+?\d\d)?", field):
        return None
    value = Decimal(field)
    return int(value) if value == int(value) and int(value.as_tuple().exponent) <= 0 else None


def _find(first: list[str], patterns: Sequence[str]) -> list[int] | None:
    names = [re.sub(r"[\W_]", "", field.lower()) for field in first]
    found = [[at for at, name in enumerate(names) if re.fullmatch(pattern, name)] for pattern in patterns]
    return [places[0] for places in found] if all(len(places) == 1 for places in found) else None


def _only_columns(rows: list[list[str]]) -> list[int] | None:
    """The first two, if each other one is empty or has a fraction, and the rows cannot be a matrix or an edge_index."""
    start = int(not rows[0][0] and len(rows[0]) > 2)  # pandas writes its row numbers under an empty name.
    others = [column for column in list(zip(*rows))[start + 2 :] if any(column)]
    is_weighted = all(any(_FRACTION.fullmatch(field) for field in column) for column in others)
    is_array = len(rows) in (2, 2 + len(others)) and all(_NUMBER.fullmatch(field) for row in rows for field in row)
    return [start, start + 1] if is_weighted and not is_array else None


def _has_header(first: list[str], rest: list[list[str]], line: int) -> bool | None:
    """None for pandas' `0,1`, for what could count the nodes and edges, and for names that occur nowhere else."""
    numbers, others = list(map(_whole_number, first)), {field for row in rest if row != first for field in row}
    if _NUMBER.fullmatch(first[0]):
        counts = any(e == len(rest) and (n or 0) >= len(others) for n, e in (numbers, numbers[::-1]))
        return None if counts or (line == 1 and first == ["0", "1"]) else False
    if rest and all(_NUMBER.fullmatch(row[0]) for row in rest) and not _NUMBER.fullmatch(first[1]):
        return True
    return False if others.intersection(first) else None


def _pairs(path: Path, text: str, layout: Layout, names: Sequence[str], option: str) -> tuple[Rows, Rows]:
    """The two columns of the data, and the comments that could be data."""
    rows, comments = read_rows(path, text)
    line, first = next(iter(rows.items()))
    columns, header = _find(first, names), layout.header
    header = True if columns or (not first[0] and len(first) > 2) else header
    if layout.columns and all(name in first and not name.isdecimal() for name in layout.columns):
        columns, header = [first.index(name) for name in layout.columns], True
    elif layout.columns:
        columns = [int(name) - 1 if name.isdecimal() else -1 for name in layout.columns]
    columns = columns or _only_columns(list(rows.values()))
    if not columns or len({*columns} & {*range(len(first))}) != 2:
        raise GraphFileError(
            f"{path}, line {line}: cannot tell which two of the columns {first[:6]} to use. Name or number them, as in "
            f"{option} 1 2. A line must be one record: save a matrix as .mtx, and a [2, E] edge_index as .npz"
        )
    pairs = {at: [row[column] for column in columns] for at, row in rows.items()}
    header = _has_header(pairs[line], list(pairs.values())[1:], line) if header is None else header
    if header is None:
        raise GraphFileError(
            f"{path}, line {line}: {first[:6]} could be column names, counts or data. "
            "Say which: --header yes skips it, and --header no reads it"
        )
    skipped = pairs.pop(line) if header else []
    if not pairs:
        raise GraphFileError(f"{path}: it has column names on line {line}, but no data")
    for at, pair in pairs.items():
        if not _NUMBER.fullmatch(pair[0]) and (pair == skipped or _find(pair, names)):
            raise GraphFileError(f"{path}, line {at}: {pair} are column names, which only the first line may have")
        if any(field in _MISSING for field in pair):
            raise GraphFileError(f"{path}, line {at}: a value is missing in {pair}")
    return pairs, comments


def _nodes(path: Path, pairs: Rows, comments: Rows, width: int) -> list[Node]:
    """The first `width` fields of each pair: names, or whole numbers throughout, since a stray word is a fault."""
    fields = [(at, field) for at, pair in pairs.items() for field in pair[:width]]
    if 2 * sum(bool(_NUMBER.fullmatch(field)) for _, field in fields) < len(fields):
        for at, row in comments.items():
            raise GraphFileError(f"{path}, line {at}: {row[0]!r} could be a node or a comment. Quote it, or remove it")
        return [int(field) if re.fullmatch(r"0|[1-9][0-9]*", field) else field for _, field in fields]
    nodes: list[Node] = []
    for at, field in fields:
        if (number := _whole_number(field)) is None:
            raise GraphFileError(
                f"{path}, line {at}: {field!r} is not a node number. "
                "Write it as plain digits or, if the line is a note, put # in front of it"
            )
        nodes.append(number)
    return nodes


def read_edges(path: Path, layout: Layout) -> tuple[Sequence[tuple[Node, Node]], range]:
    """Each (source, target), with its reverse if the file says that it is symmetric, and the nodes that it declares."""
    text = read_text(path, layout.encoding)
    if is_matrix_market(path, text):
        return read_matrix(path, text)
    if konect := re.match(r"\s*%\s*(bip|a?sym)\b", text):
        if konect[1] == "bip":
            raise GraphFileError(f"{path}: '% bip' says that it has two sets of nodes; the examples take one set")
        layout = layout._replace(header=False, columns=["1", "2"])
    nodes = _nodes(path, *_pairs(path, text, layout, _EDGE_NAMES, "--columns"), 2)
    edges = list(zip(nodes[::2], nodes[1::2]))
    return edges + [(target, source) for source, target in edges if konect and konect[1] == "sym"], range(0)


def read_labels(path: Path, layout: Layout) -> dict[Node, str]:
    """Each node's label."""
    pairs, comments = _pairs(path, read_text(path, layout.encoding), layout, _LABEL_NAMES, "--label-columns")
    labels: dict[Node, str] = {}
    for (at, (_, label)), node in zip(pairs.items(), _nodes(path, pairs, comments, 1)):
        if labels.setdefault(node, label) != label:
            raise GraphFileError(f"{path}, line {at}: node {node} already has the label {labels[node]!r}")
    return labels
