"""Results as Markdown tables."""

import math
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Row, best, geometric_mean, our_forms
from benchmarks.section import Section, Tables, Verdict
from benchmarks.sections import SECTIONS

# The "machine", and the rows of the "sections" by name.
Results = dict[str, Any]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "-" if math.isnan(value) else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def _table(rows: list[Row]) -> str:
    titles = list(dict.fromkeys(title for row in rows for title in row))
    head, *body = (
        f"| {' | '.join(_text(row.get(t, '-')) for t in titles)} |" for row in [dict(zip(titles, titles)), *rows]
    )
    return "\n".join([*([head, "|---" * len(titles) + "|", *body] if rows else ["None."]), ""])


def progress(section: Section, row: Row, every_form: bool) -> str:
    lines = [f"{row['name']}: {'; '.join(f'{title} {_text(cell)}' for title, cell in section.cells(row).items())}"]
    for name, times in row["times"].items() if every_form else ():
        lines.append(f"    {name:48}" + (times.get("failure") or f"{1e3 * times['best']:8.3f} ms x{times['rounds']}"))
    return "\n".join(lines)


def tables_of(results: Results, every_case: bool = False) -> dict[str, str]:
    """By title: the tables of the docs or, with `every_case`, a line for each case."""
    tables: Tables = {}
    for name, rows in results["sections"].items():
        section = SECTIONS[name]
        if section.summary and not every_case:
            tables |= section.summary(rows)
        else:
            tables[section.title] = [{"case": row["name"], **section.cells(row)} for row in rows]
    return {title: _table(rows) for title, rows in (tables | {"Machine": [results["machine"]]}).items()}


def markdown(results: Results, every_case: bool = False) -> str:
    return "\n".join(f"## {title}\n\n{table}" for title, table in tables_of(results, every_case).items())


def verdicts(results: Results) -> Iterator[Verdict]:
    for name, rows in results["sections"].items():
        yield from SECTIONS[name].targets(rows)


def change(before: Results, after: Results) -> str:
    """Our own times in two runs, with the one that has slowed most first."""
    old = {(section, row["name"]): row for section, rows in before["sections"].items() for row in rows}
    lines = []
    for section, rows in after["sections"].items():
        for row in rows:
            earlier = old.get((section, row["name"]), {"times": {}})
            for form in sorted(set(our_forms(row)) & set(our_forms(earlier))):
                times = {"before, ms": 1e3 * best(earlier, form), "after, ms": 1e3 * best(row, form)}
                ratio = best(row, form) / best(earlier, form)
                lines.append({"section": section, "case": row["name"], "form": form, **times, "ratio": ratio})
    mean = {"section": "**geometric mean**", "ratio": geometric_mean(line["ratio"] for line in lines)}
    return "## Before and after\n\n" + _table([*sorted(lines, key=lambda line: -line["ratio"]), mean])
