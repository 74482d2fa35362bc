"""Reads a `TensorProduct` of e3nn or of MindScience by its attributes, so that neither is imported."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_ops_gnn.nn._irreps import Instruction, Product, parse
from ms_ops_gnn.utils._coupling import coupling

_CALLER = "TensorProductConv.from_e3"


def _of_mindscience(tp: Any) -> tuple[list[tuple[Any, ...]], str | None]:
    keys = ("indice_one", "indice_two", "i_out", "mode", "has_weight", "path_weight")
    remedy = None if tp.weight_mode == "custom" else "weight_mode='custom'"
    return [tuple(instruction[key] for key in keys) for instruction in tp.instr], remedy


def _of_e3nn(tp: Any) -> tuple[list[tuple[Any, ...]], str | None]:
    remedy = "shared_weights=False and internal_weights=False" if tp.shared_weights else None
    return [tuple(instruction)[:6] for instruction in tp.instructions], remedy


def _sign(tp: Any, degrees: tuple[int, int, int]) -> float:
    """Some couplings of e3nn had the other sign before its version 0.5. A product keeps those that it uses."""
    ending = "._w3j_{}_{}_{}".format(*degrees)
    for name, table in () if hasattr(tp, "instr") else tp.named_buffers():
        if name.endswith(ending):
            return float(np.sign(np.vdot(table.tolist(), coupling(*degrees))))
    return 1.0


def read(tp: Any) -> Product:
    """Both libraries keep each path's whole normalisation in its `path_weight`."""
    if not (hasattr(tp, "irreps_in2") and (hasattr(tp, "instr") or hasattr(tp, "shared_weights"))):
        raise TypeError(f"{_CALLER}: tp must be a TensorProduct of e3nn or MindScience, not {type(tp).__name__}")
    listed, remedy = _of_mindscience(tp) if hasattr(tp, "instr") else _of_e3nn(tp)
    nodes, edges, out = (parse(_CALLER, name, getattr(tp, name)) for name in ("irreps_in1", "irreps_in2", "irreps_out"))
    instructions = []
    for number, (i, j, k, mode, has_weight, scale) in enumerate(listed):
        if mode != "uvu":
            raise ValueError(
                f"{_CALLER}: instruction {number} has mode {mode!r}, but the layer keeps a node's channels apart and "
                "gives them all the same edge features, which is 'uvu'. Mix channels by a linear map after it"
            )
        if not has_weight:
            raise ValueError(f"{_CALLER}: instruction {number} has no weight, but the layer weighs every path")
        if nodes[i].channels and edges[j].channels:
            sign = _sign(tp, (nodes[i].degree, edges[j].degree, out[k].degree))
            instructions.append(Instruction(i, j, k, sign * float(scale)))
    if remedy is not None:
        raise ValueError(f"{_CALLER}: tp shares its weights, but the layer takes each edge's. Build tp with {remedy}")
    if not instructions:
        raise ValueError(f"{_CALLER}: tp has no path")
    return Product(nodes, edges, out, instructions)
