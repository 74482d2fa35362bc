"""Reads edge lists and label files. Where a file could mean two things, it stops and names the line."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Union

from examples.matrix_market import is_matrix_market, read_matrix
from examples.table import GraphFileError, Row, read_rows, read_text

Node = Union[int, str]
_SOURCES = r"(source|src|from|start|head)(node)?(id)?|(node|id|vertex|v)[1a]"
_TARGETS = r"(target|dst|dest|destination|to|end|tail)(node)?(id)?|(node|id|vertex|v)[2b]"
_NODES, _LABELS = r"(node|vertex|paper)(id)?|id", r"(label|class|category|group|target|y)(id)?"
_NUMBER = re.compile(r"[+-]?\d+([.,]\d*)*([eE][+-]?\d{1,3})?")
_MISSING = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "-")
# A KONECT file starts with its format: bipartite, symmetric, or asym, which is an ordinary edge list.
_KONECT = re.compile(r"\s*%\s*(bip|sym)\b")


class Edges(list[tuple[Node, Node]]):
    """(source, target) pairs. `nodes` are those that the file declares, with or without an edge."""

    def __init__(self, pairs: Iterable[tuple[Node, Node]], nodes: range = range(0)) -> None:
        super().__init__(pairs)
        self.nodes = nodes


def _is_number(field: str) -> bool:
    return field.isdecimal() or bool(_NUMBER.fullmatch(field))


def _whole_number(field: str) -> int | None:
    """Also 3.0 and NumPy's 3.000000e+00, but not 3.000 or a spreadsheet's rounded 1.23E+11."""
    if field.isdecimal():
        return int(field)
    if not re.fullmatch(r"\+?\d+(\.0{0,2}|\.0{4,}|\.\d+[eE]\+?\d\d)?", field):
        return None
    value = Decimal(field)
    return int(value) if value == int(value) and int(value.as_tuple().exponent) <= 0 else None


def _named_columns(row: Row, patterns: tuple[str, str]) -> list[int] | None:
    names = [re.sub(r"[\W_]", "", field.lower()) for field in row.fields]
    found = [[i for i, name in enumerate(names) if re.fullmatch(pattern, name)] for pattern in patterns]
    return [found[0][0], found[1][0]] if all(len(places) == 1 for places in found) else None


def _starts_with_header(path: Path, rows: list[Row], node_columns: int) -> bool:
    """For a first row whose words are not the usual column names."""
    first = rows[0].fields[:node_columns]
    rest = {field for row in rows[1:] for field in row.fields[:2]}
    if any(map(_is_number, first)) and all(first):
        return False
    if 2 * sum(_is_number(row.fields[0]) for row in rows[1:]) > len(rows) - 1:
        return True
    if rest.intersection(rows[0].fields[:2]):
        return False
    raise GraphFileError(
        f"{path}, line {rows[0].line}: {rows[0].fields[:6]} could be column names or data. "
        "Say which with --header yes or --header no"
    )


def _two_columns(path: Path, text: str, patterns: tuple[str, str], node_columns: int, header: bool | None) -> list[Row]:
    """The data rows, cut down to the columns named by `patterns`, or else to the first two."""
    rows = read_rows(path, text)
    columns = None if header is False else _named_columns(rows[0], patterns)
    if header is None:
        header = columns is not None or _starts_with_header(path, rows, node_columns)
    first, body = rows[0], rows[header:]
    if not body:
        raise GraphFileError(f"{path}: it has column names on line {first.line}, but no data")
    if columns is None:
        start = int(header and not first.fields[0])  # pandas writes its row numbers under an empty name.
        numbered = any(all(row.fields[0] == str(i) for i, row in enumerate(body, base)) for base in (0, 1))
        if len(first.fields) > start + 2 and (node_columns == 1 or (numbered and not start and len(body) > 2)):
            wanted = "'source' and 'target'" if node_columns == 2 else "'node' and 'label'"
            raise GraphFileError(
                f"{path}, line {first.line}: cannot tell which two of the columns {first.fields[:6]} to use. "
                f"Name them {wanted} in a header"
            )
        columns = [start, start + 1]
    picked = [Row(row.line, [row.fields[i] if i < len(row.fields) else "" for i in columns]) for row in body]
    for row in picked:
        if header and set(row.fields) <= set(first.fields) and not any(map(_is_number, row.fields)):
            raise GraphFileError(f"{path}, line {row.line}: the column names appear again; remove that line")
        if any(field in _MISSING for field in row.fields):
            raise GraphFileError(f"{path}, line {row.line}: a value is missing in {row.fields}")
    return picked


def _nodes(path: Path, rows: list[Row], column: int) -> list[Node]:
    """A column holds names, or whole numbers throughout: a stray word among numbers is a fault, not a node."""
    fields = [row.fields[column] for row in rows]
    if 2 * sum(map(_is_number, fields)) < len(fields):
        return [int(field) if re.fullmatch(r"0|[1-9][0-9]*", field) else field for field in fields]
    nodes: list[Node] = []
    for row, field in zip(rows, fields):
        if (number := _whole_number(field)) is None:
            raise GraphFileError(
                f"{path}, line {row.line}: {field!r} is not a node number. "
                "Write it as plain digits or, if the line is a note, put # in front of it"
            )
        nodes.append(number)
    return nodes


def read_edges(path: Path, header: bool | None = None) -> Edges:
    """Each line's (source, target), and its reverse if the file says that it is symmetric. Weights are ignored."""
    text = read_text(path)
    if is_matrix_market(path, text):
        return Edges(*read_matrix(path, text))
    konect = _KONECT.match(text)
    if konect and konect[1] == "bip":
        raise GraphFileError(f"{path}: '% bip' says that its columns are two sets of nodes; the examples take one set")
    rows = _two_columns(path, text, (_SOURCES, _TARGETS), 2, header)
    pairs = list(zip(_nodes(path, rows, 0), _nodes(path, rows, 1)))
    return Edges(pairs + [(target, source) for source, target in pairs] if konect else pairs)


def read_labels(path: Path, header: bool | None = None) -> dict[Node, str]:
    """Each node's label."""
    rows, labels = _two_columns(path, read_text(path), (_NODES, _LABELS), 1, header), dict[Node, str]()
    for row, node in zip(rows, _nodes(path, rows, 0)):
        if labels.setdefault(node, row.fields[1]) != row.fields[1]:
            raise GraphFileError(f"{path}, line {row.line}: node {node} already has the label {labels[node]!r}")
    return labels
