"""Splits a text file into rows of fields, however it was saved."""

from __future__ import annotations

import codecs
import csv
import gzip
import re
import unicodedata
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

# None is any run of white space. Earlier ones win, so that a decimal comma or a name with spaces splits nothing.
_DELIMITERS = ("\t", ";", "|", ",", None)
# A spreadsheet's #REF! or #N/A is a broken cell, not a comment.
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//|sep=.$)")
# An inline comment, or the attributes that networkx's write_edgelist appends.
_TRAILER = re.compile(r"\s+(#\s.*|\{.*\})$")
_SAMPLE_LINES = 200


class GraphFileError(ValueError):
    """A file that cannot be used, or that could be read in two ways."""


class Row(NamedTuple):
    line: int
    fields: list[str]


def _decode(path: Path) -> str:
    try:
        data = path.read_bytes()
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return data.decode("utf-32" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16")
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise GraphFileError(f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}") from None
    if b"\0" in data:
        raise GraphFileError(f"{path}: this is not a text file; give an .npz file, or an edge list as CSV or text")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="surrogateescape")  # What Excel writes in Western locales.


def read_text(path: Path) -> str:
    # One spelling for each name, whichever way its accents and spaces were typed.
    text = unicodedata.normalize("NFKC", _decode(path)).replace("\ufeff", "").rstrip("\x1a")
    return re.sub(r"\r\n?", "\n", text)


def _split(text: str, delimiter: str | None) -> list[str]:
    if '"' in text:
        text = text if delimiter else text.replace("\t", " ").strip()
        fields = next(csv.reader([text], delimiter=delimiter or " ", skipinitialspace=True))
    else:
        fields = text.split(delimiter)
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _delimiter(path: Path, lines: list[tuple[int, str]]) -> str | None:
    """The first that splits most lines. Numbers between spaces, as in `1 2 0,5` or `1\t\t2`, mean white space."""

    def mostly(holds: list[bool]) -> bool:
        return 2 * sum(holds) > len(holds)

    if mostly([bool(re.fullmatch(r"\s*\d+\s+\d+(\s+[^\s;|,]\S*)?\s*", text)) for _, text in lines]):
        # Single tabs are kept as such, because a header's names may hold spaces and a cell may be empty.
        return "\t" if all("\t" in text.strip() and "\t\t" not in text.strip() for _, text in lines) else None
    for delimiter in _DELIMITERS:
        if mostly([len(_split(text, delimiter)) > 1 for _, text in lines]):
            return delimiter
    number, text = next(line for line in lines if len(line[1].split()) < 2)
    raise GraphFileError(f"{path}, line {number}: expected two columns, but found {text[:60]!r}")


def read_rows(path: Path, text: str) -> list[Row]:
    """Every row of read_text's result that is not blank or a comment, without trailing empty fields."""
    lines = [
        (number, _TRAILER.sub("", line))
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip().strip(',;|"\t ') and not _COMMENT.match(line)
    ]
    if not lines:
        raise GraphFileError(f"{path}: it has no data lines")
    try:
        delimiter = _delimiter(path, lines[:_SAMPLE_LINES])
        rows = [Row(number, _split(line, delimiter)) for number, line in lines]
    except csv.Error as error:
        raise GraphFileError(f"{path}: cannot read it as CSV: {error}") from None
    usual = Counter(len(row.fields) for row in rows).most_common(1)[0][0]
    for row in rows:
        # Between real delimiters, the last cells of a wide table may be empty. Between spaces, nothing shows which.
        fits = len(row.fields) == usual or (delimiter is not None and len(row.fields) <= len(rows[0].fields))
        if len(row.fields) < 2 or not fits:
            raise GraphFileError(
                f"{path}, line {row.line}: found {len(row.fields)} column(s) where most lines have {usual}: "
                f"{row.fields[:6]}. If it is a title or a note, put # in front of it"
            )
        if _COMMENT.match(row.fields[1]):
            raise GraphFileError(
                f"{path}, line {row.line}: {row.fields[1]!r} starts like a comment, so lines that begin with such a "
                "name cannot be told from comments. Rename those nodes"
            )
    return rows
