"""The figures that a row of results implies. A contender that failed has the time NaN."""

import math
from typing import Any

Row = dict[str, Any]
OURS = "ms_ops_gnn"
# Our entry in each section of whole steps.
OUR_STEP = {"compiled": f"{OURS} jit", "eager": f"{OURS} tuned", "block": f"{OURS} jit"}
FAMILIES = {
    "segment": "CSR reduce",
    "gather": "gather",
    "softmax": "CSR softmax",
    "scatter": "scatter",
    "spmm": "spmm",
    "sddmm": "sddmm",
    "attention": "attention",
}


def family(row: Row) -> str:
    return row["op"].partition("_")[0]


def best(row: Row, name: str = OURS) -> float:
    return row["times"].get(name, {}).get("best", math.nan)


def fastest_peer(row: Row, containing: str = "") -> tuple[str, float]:
    peers = [
        (name, times["best"])
        for name, times in row["times"].items()
        if "best" in times and containing in name and not name.startswith((OURS, "limit"))
    ]
    return min(peers, key=lambda peer: peer[1], default=("none", math.nan))


def our_fastest(row: Row) -> str:
    timed = [name for name, times in row["times"].items() if name.startswith(OURS) and "best" in times]
    return min(timed, key=lambda name: best(row, name), default=OURS)


def speedup(row: Row, containing: str = "", ours: str = OURS) -> float:
    return fastest_peer(row, containing)[1] / best(row, ours)


def compared(results: dict[str, Any]) -> list[Row]:
    """The grid's cases in which both ms_ops_gnn and a peer gave the right result."""
    return [row for row in results["sections"].get("grid", []) if not math.isnan(speedup(row))]


def share_of_limit(row: Row, name: str = OURS) -> float:
    return best(row, "limit") / best(row, name)


def geometric_mean(values: list[float]) -> float:
    """Of the values that are not NaN."""
    values = [value for value in values if not math.isnan(value)]
    return math.exp(sum(map(math.log, values)) / len(values)) if values else math.nan


def thread_gain(row: Row) -> float:
    return best(row, "1 thread") / best(row, "2 threads")


def memory_bound(row: Row) -> bool:
    """Whether two threads are above 85% of their limit, or would be at 1.7 times one thread's speed."""
    return max(share_of_limit(row, "2 threads"), 1.7 * share_of_limit(row, "1 thread")) > 0.85


def seconds_per_edge(row: Row) -> float:
    return best(row) / row["edges"]


def scratch_per_edge(row: Row) -> float:
    return max(row["peak_bytes"] - row["result_bytes"], 0) / row["edges"]


def share_of_edge_buffer(row: Row) -> float:
    """Peak growth, results included, over the size of one float32 [edges, features] tensor."""
    return row["peak_bytes"] / (4 * row["edges"] * row["width"])


def our_failures(row: Row) -> list[str]:
    """Sections that have no peers name their entries by thread count or dtype."""
    has_peers = any(name.startswith(OURS) for name in row["times"])
    return [
        f"{row['name']} ({name}): {times['failure']}"
        for name, times in row["times"].items()
        if "failure" in times and (name.startswith(OURS) or not has_peers)
    ]
