"""Splits a text file into rows of fields."""

from __future__ import annotations

import csv
import gzip
import re
import unicodedata
import zlib
from pathlib import Path

# A spreadsheet's #REF! or #N/A is a broken cell, not a comment.
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//|sep=.$)")
# An inline comment, or the attributes that networkx's write_edgelist appends.
_TRAILER = re.compile(r"\s+(#\s.*|\{.*\})$")

Rows = dict[int, list[str]]  # By the number of their line.


class GraphFileError(ValueError):
    """A file that cannot be used, or that could be read in two ways."""


def read_text(path: Path, encoding: str) -> str:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding=encoding) as file:
            # One spelling for each name, whichever way its accents and spaces were typed.
            return unicodedata.normalize("NFKC", file.read()).replace("\ufeff", "")
    except UnicodeError:
        raise GraphFileError(
            f"{path}: it is not {encoding} text. Give its --encoding, such as utf-16 or cp1252, or name it .gz or .npz"
        ) from None
    except (OSError, EOFError, LookupError, zlib.error) as error:
        raise GraphFileError(f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}") from None


def _split(line: str, delimiter: str) -> list[str]:
    line = " ".join(line.split()) if delimiter == " " else line
    return [field.strip() for field in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def read_rows(path: Path, text: str) -> tuple[Rows, Rows]:
    """The rows, which are equally long, and the comments that could be rows too, such as `#ai,robots`."""
    lines = {at: _TRAILER.sub("", line) for at, line in enumerate(text.split("\n"), 1) if line.strip(',;|"\t ')}
    data = {at: line for at, line in lines.items() if not _COMMENT.match(line)}
    if not data:
        raise GraphFileError(f"{path}: it has no data lines")
    first = min(data)
    try:
        delimiter = next((each for each in "\t;|," if len(_split(data[first], each)) > 1), " ")
        rows = {at: _split(line, delimiter) for at, line in data.items()}
        comments = {at: _split(line, delimiter) for at, line in lines.items() if re.match(r"\s*[#%/]+\w", line)}
    except csv.Error as error:
        raise GraphFileError(f"{path}: cannot read it as CSV: {error}") from None
    for at, row in rows.items():
        if "\0" in data[at]:
            raise GraphFileError(f"{path}, line {at}: it has a NUL byte. If it is text, give its --encoding")
        if len(row) != len(rows[first]) or len(row) < 2:
            raise GraphFileError(
                f"{path}, line {at}: found {len(row)} column(s), {row[:6]}, where each line needs as many as line "
                f"{first}, and at least two. If one of them is a title or a note, put # in front of it"
            )
    return rows, {at: row for at, row in comments.items() if at not in rows and len(row) == len(rows[first])}
