"""The sections that time an operator beside its peers."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from benchmarks import machine
from benchmarks.figures import LIMIT, OURS, Row, beside_peer, best, fastest_peer, geometric_mean, speedup
from benchmarks.operators import cases
from benchmarks.operators.cases import Case
from benchmarks.operators.contenders import MODULES, contender, problem_of
from benchmarks.race import Arena
from benchmarks.section import Section, Tables, Verdict, each, overall

# Each family's title, and the peers that are usually fastest.
FAMILIES = {
    "segment": ("CSR reduce", "sparse.mm|embedding_bag|SciPy|JAX"),
    "gather": ("gather", "MindSpore|index_select|JAX"),
    "softmax": ("CSR softmax", "torch_scatter CSR|JAX"),
    "scatter": ("scatter", "gather/scatter|SciPy|JAX"),
    "spmm": ("spmm", "sparse.mm|embedding_bag|SciPy"),
    "sddmm": ("sddmm", "sampled_addmm|JAX"),
    "attention": ("attention", "JAX|torch_scatter CSR"),
}


def share_of_limit(row: Row, name: str = OURS) -> float:
    return best(row, LIMIT) / best(row, name)


def compared(rows: list[Row]) -> list[Row]:
    """The cases in which both ms_ops_gnn and a peer gave the right result."""
    return [row for row in rows if not math.isnan(speedup(row))]


def _grid(arena: Arena, case: Case) -> Row:
    only = f"{OURS}|{LIMIT}|{FAMILIES[case.family][1]}" if arena.quick else ""
    times = arena.race(contender(arena, case, library, only=only) for library in MODULES)
    is_large = sum(problem_of(arena.source, case).traffic()) > machine.cache_bytes()
    return {**asdict(case), "family": case.family, "beyond_cache": is_large, "times": times}


def _grid_cells(row: Row) -> Row:
    return beside_peer(row) | {"limit, ms": 1e3 * best(row, LIMIT), "% of limit": 100 * share_of_limit(row)}


def _family(name: str, rows: list[Row]) -> Row:
    leads = list(map(speedup, rows))
    spread = {"geometric mean": geometric_mean(leads), "range": f"{min(leads):.2f} to {max(leads):.2f}"}
    return {"family": name, "cases": len(leads), **spread, "losses": sum(lead < 1 for lead in leads)}


def _grid_summary(rows: list[Row]) -> Tables:
    rows = compared(rows)
    groups = {title: [row for row in rows if row["family"] == key] for key, (title, _) in FAMILIES.items()}
    return {
        "Speed over the fastest peer": [_family(*group) for group in (groups | {"**all**": rows}).items() if group[1]],
        "Where it loses": [{"case": row["name"], **beside_peer(row)} for row in rows if speedup(row) < 1],
    }


def _grid_targets(rows: list[Row]) -> Iterator[Verdict]:
    def on_github(*names: str) -> list[Row]:
        return [row for row in rows if row["name"].replace("/float32/int32", "").replace("/github", "") in names]

    yield from overall("Speed over the fastest peer", rows, 2, 1)
    wide = [row for row in rows if row["family"] == "segment" and row["width"] >= 32 and not row["backward"]]
    large = [row for row in wide if row["beyond_cache"]]
    yield from each(
        "Share of the limit, CSR reductions of width 32 and over, beyond the cache", large, share_of_limit, 0.85
    )
    segments = on_github("segment_sum/w64/fwd", "segment_max/w64/fwd")
    yield from each("GitHub, CSR sum and max, width 64, share of the limit", segments, share_of_limit, 0.8)
    for title, chosen, peer, bound in [
        ("CSR sum and max, width 64", segments, "sparse.mm", 1.2),
        ("scatter sum and max, width 64", on_github("scatter_sum/w64/fwd", "scatter_max/w64/fwd"), "", 1.5),
        ("CSR softmax, width 8", on_github("softmax/w8/fwd"), "torch_scatter", 8),
        ("spmm sum, width 64", on_github("spmm_sum/w64/fwd"), "sparse.mm", 2),
        ("attention with backward", on_github("attention/w64/bwd"), "torch_scatter", 5),
    ]:
        yield from each(
            f"GitHub, {title}, over {peer or 'the fastest peer'}", chosen, partial(speedup, containing=peer), bound
        )


def _edges(arena: Arena, case: Case) -> Row:
    contenders = (contender(arena, case, library) for library in MODULES if library != LIMIT)
    return {"op": case.op, "times": arena.race(contenders, each_peer=True)}


def _edges_cells(row: Row) -> Row:
    stock = 1e3 * best(row, fastest_peer(row, "MindSpore"))
    return beside_peer(row) | {"stock, ms": stock, "over stock": speedup(row, "MindSpore")}


def _edges_targets(rows: list[Row]) -> Iterator[Verdict]:
    for op, peer, bound in ("gather_rows", "MindSpore", 4), ("segment_matmul", "pyg-lib", 1.2):
        chosen = [row for row in rows if row["op"] == op]
        yield from each(f"{op} over {peer}", chosen, partial(speedup, containing=peer), bound)


def _tiny(arena: Arena, case: Case) -> Row:
    return {"times": arena.race(contender(arena, case, library) for library in (OURS, "MindSpore"))}


def _tiny_targets(rows: list[Row]) -> Iterator[Verdict]:
    return each("A tiny eager call's speed over UnsortedSegmentMax's", rows, speedup, 2)


GRID = Section("Every case", cases.GRID, _grid, _grid_cells, _grid_targets, _grid_summary)
EDGES = Section("Edge lists and relations", cases.EDGES, _edges, _edges_cells, _edges_targets)
TINY = Section("A tiny call", [cases.TINY], _tiny, beside_peer, _tiny_targets)
