"""From logs of launches to a row of figures."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import stock
from .graphs import HEADS, PRODUCTS, WIDTHS, nequip_paths
from .prices import Chip, price
from .stock import Launch


def launches_of(chip: Chip, log: list[dict[str, Any]]) -> list[Launch]:
    """A stock operator among ours is charged its bytes, or its multiply-adds."""
    launches = []
    for call in log:
        if "launches" in call:
            launches += [launch | {"kernel": f"{call['name']} {launch['kernel']}"} for launch in call["launches"]]
        else:
            launch = stock.element_wise(chip, call["name"], call["bytes"] / 2, call["bytes"] / 2)
            if call["name"].startswith("aclnnGroupedMatmul"):
                left, right = call["shapes"][:2]
                launch["cores"] = [work | {"multiply_adds": left[0] * left[1] * right[-1]} for work in launch["cores"]]
            launches.append(launch)
    return launches


def stock_launches(chip: Chip, layer: str, edge_index: np.ndarray, nodes: int) -> list[Launch]:
    if layer in ("GCN", "GAT"):
        edge_index = np.hstack([edge_index, np.tile(np.arange(nodes), (2, 1))])
    step = stock.Step(chip, edge_index, nodes)
    if layer in PRODUCTS:
        step.product(nequip_paths(), PRODUCTS[layer][1])
    else:
        {"GCN": step.gcn, "GraphSAGE": step.sage, "GAT": lambda widths: step.gat(widths, HEADS)}[layer](WIDTHS)
    return step.launches


def total(launches: list[Launch], *counters: str) -> int:
    return round(sum(work.get(name, 0) for launch in launches for work in launch["cores"] for name in counters))


def figures(chip: Chip, launches: list[Launch]) -> dict[str, int]:
    prices = [price(chip, launch["cores"]) for launch in launches]
    calls = (counts[0] for launch in launches for work in launch["cores"] for counts in work["vector"].values())
    return {
        "cycles": round(sum(each.cycles for each in prices)),
        "pessimistic_cycles": round(sum(each.pessimistic for each in prices)),
        "launches": len(launches),
        "scalar_reads": total(launches, "global_reads"),
        "most_scalar_reads": max(total([launch], "global_reads") for launch in launches),
        "misses": total(launches, "misses"),
        "copies": total(launches, "copies_in", "copies_out"),
        "vector_calls": round(sum(calls)),
    }
