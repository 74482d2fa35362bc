"""Writes a run's tables and chart into the docs. The sentences around them are not touched."""

import re
from pathlib import Path

from benchmarks import report
from benchmarks.operators import chart

_TABLE = r"(?:\|.*\n)+"
# These have no heading of their own, and are known by their columns.
_ON_POINTS = ("Points", "Ten times the points")


def write(results: report.Results, folder: Path) -> None:
    for title, table in report.tables_of(results).items():
        page = folder / ("points.md" if title in _ON_POINTS else "performance.md")
        under_heading = rf"^#+ {re.escape(title)}\n(?:(?![#|]).*\n)*({_TABLE})"
        by_columns = rf"^({re.escape(table.splitlines()[0])}\n{_TABLE})"
        text = page.read_text()
        if place := re.search(by_columns if title in _ON_POINTS else under_heading, text, re.MULTILINE):
            page.write_text(text[: place.start(1)] + table + text[place.end(1) :])
        else:
            print(f"{page} has no table for {title}")
    chart.draw(results, folder / "performance.png")
