"""The project's speed and memory targets, judged on whichever cases a run measured."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchmarks import figures
from benchmarks.figures import OUR_STEP, Row, best


class Verdict(NamedTuple):
    target: str
    measured: str
    met: bool


def _each(target: str, values: dict[str, float], bound: float, at_most: bool = False) -> Iterator[Verdict]:
    """Holds every case to a bound, and reports the worst. A case with no peer to compare with (NaN) is left out."""
    values = {name: value for name, value in values.items() if not math.isnan(value)}
    if not values:
        return
    worst = (max if at_most else min)(values, key=values.__getitem__)
    misses = sum(value > bound if at_most else value < bound for value in values.values())
    detail = f" at worst ({worst}); {misses} of {len(values)} miss" if len(values) > 1 else ""
    yield Verdict(
        f"{target}: at {'most' if at_most else 'least'} {bound:g}", f"{values[worst]:.2f}{detail}", not misses
    )


def _grid(rows: list[Row], cache_bytes: int) -> Iterator[Verdict]:
    def named(*names: str) -> list[Row]:
        return [row for row in rows if row["name"].replace("/float32/int32", "").replace("/github", "") in names]

    def lead(chosen: list[Row], peer: str = "") -> dict[str, float]:
        return {row["name"]: figures.speedup(row, peer) for row in chosen}

    def limit(chosen: list[Row]) -> dict[str, float]:
        return {row["name"]: figures.share_of_limit(row) for row in chosen}

    leads = [value for value in lead(rows).values() if not math.isnan(value)]
    mean = {"": figures.geometric_mean(leads)}
    yield from _each(f"Speed over the fastest peer, geometric mean of {len(leads)} cases", mean, 2)
    yield from _each("Speed over the fastest peer, each case", lead(rows), 1)
    wide = [row for row in rows if row["op"].startswith("segment") and row["width"] >= 32 and not row["backward"]]
    large = [row for row in wide if row["bytes"] > cache_bytes]
    yield from _each("Share of the limit, CSR reductions of width 32 and over, beyond the cache", limit(large), 0.85)
    segments = named("segment_sum/w64/fwd", "segment_max/w64/fwd")
    yield from _each("GitHub, CSR sum and max, width 64, over torch.sparse.mm", lead(segments, "sparse.mm"), 1.2)
    yield from _each("GitHub, CSR sum and max, width 64, share of the limit", limit(segments), 0.8)
    scatters = named("scatter_sum/w64/fwd", "scatter_max/w64/fwd")
    yield from _each("GitHub, scatter sum and max, width 64, over the fastest peer", lead(scatters), 1.5)
    softmax, spmm, attention = named("softmax/w8/fwd"), named("spmm_sum/w64/fwd"), named("attention/w64/bwd")
    yield from _each("GitHub, CSR softmax, width 8, over torch_scatter", lead(softmax, "torch_scatter"), 8)
    yield from _each("GitHub, spmm sum, width 64, over torch.sparse.mm", lead(spmm, "sparse.mm"), 2)
    yield from _each("GitHub, attention with backward, over torch_scatter", lead(attention, "torch_scatter"), 5)


def _steps(sections: dict[str, list[Row]]) -> Iterator[Verdict]:
    def lead(section: str, peer: str, only: str = "") -> dict[str, float]:
        rows = [row for row in sections.get(section, []) if row["name"].startswith(only)]
        ours = OUR_STEP.get(section)
        return {row["name"]: figures.speedup(row, peer, ours or figures.our_fastest(row)) for row in rows}

    compiled = lead("compiled", "PyG")
    mean = {"": figures.geometric_mean(list(compiled.values()))}
    yield from _each("Compiled steps over PyG's best form, geometric mean", mean, 3)
    yield from _each("Compiled steps over PyG's best form, each", compiled, 1)
    yield from _each("Eager steps on Cora over PyG's best form, each", lead("eager", "PyG"), 1)
    yield from _each("The edge-MLP block over its stock version", lead("block", "MindSpore"), 1.5)
    yield from _each("gather_rows with its gradient over stock gather", lead("edges", "MindSpore", "gather_rows"), 4)
    yield from _each("segment_matmul over pyg-lib", lead("edges", "pyg-lib", "segment_matmul"), 1.2)


def judge(results: dict[str, Any]) -> Iterator[Verdict]:
    def rows(section: str) -> list[Row]:
        return results["sections"].get(section, [])

    yield from _steps(results["sections"])
    yield from _grid(rows("grid"), results["machine"]["cache_bytes"])
    gains = {row["name"]: figures.thread_gain(row) for row in rows("threads") if not figures.memory_bound(row)}
    yield from _each("2 threads over 1, where memory is not the bound", gains, 1.7)
    half = {
        row["name"].replace("float32", dtype): best(row, "float32") / best(row, dtype)
        for row in rows("half")
        for dtype in ("float16", "bfloat16")
    }
    yield from _each("Half precision's speed over float32's", half, 1)
    tiny = {row["name"]: 1 / figures.speedup(row) for row in rows("tiny")}
    yield from _each("A tiny eager call's cost over UnsortedSegmentMax's", tiny, 0.5, at_most=True)
    pairs = {row["name"]: row["sizes"] for row in rows("growth")}
    slowdown = {name: figures.seconds_per_edge(b) / figures.seconds_per_edge(a) for name, (a, b) in pairs.items()}
    yield from _each("Time per edge at ten times the edges, as a ratio", slowdown, 1.25, at_most=True)
    scratch = {name: figures.scratch_per_edge(b) - figures.scratch_per_edge(a) for name, (a, b) in pairs.items()}
    yield from _each("Extra scratch bytes per edge at ten times the edges", scratch, 1, at_most=True)
    memory = {row["name"]: figures.share_of_edge_buffer(row) for row in rows("memory")}
    yield from _each("Fused operators' peak memory over one [edges, features] buffer", memory, 0.25, at_most=True)
