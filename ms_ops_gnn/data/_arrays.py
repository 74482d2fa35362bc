"""Checks of the arrays that describe one large graph. `name` is the argument as the caller wrote it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

Tables = dict[str, np.ndarray]


def to_array(caller: str, name: str, values: Any) -> np.ndarray:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{caller}: {name} is not an array: {error}") from None


def to_edges(caller: str, name: str, edge_index: Any, sources: int, targets: int) -> np.ndarray:
    """As int32 if it is that, and otherwise as int64."""
    if isinstance(edge_index, tuple) and edge_index and np.asarray(edge_index[0]).dtype.kind == "U":
        raise TypeError(f"{caller}: {name} takes no edge type, but has {edge_index[0]}. Write the [2, edges] alone")
    edges = to_array(caller, name, edge_index)
    if edges.ndim != 2 or len(edges) != 2:
        given = "a dict" if isinstance(edge_index, Mapping) else edges.shape
        raise ValueError(
            f"{caller}: {name} must have shape [2, edges], a row of sources and one of targets, not {given}"
        )
    if edges.dtype.kind not in "iu" and edges.size:
        raise TypeError(f"{caller}: {name} must hold integers, not {edges.dtype}")
    for end, count in enumerate((sources, targets)):
        for at in np.flatnonzero((edges[end] < 0) | (edges[end] >= count))[:1]:
            raise ValueError(f"{caller}: {name}[{end}, {at}] = {edges[end, at]} is out of range for {count} nodes")
    return edges if edges.dtype == np.int32 else edges.astype(np.int64, copy=False)


def to_nodes(caller: str, name: str, given: Any, count: int, may_repeat: bool) -> np.ndarray:
    """From a list of nodes, a mask of them, or None for all."""
    if given is None:
        return np.arange(count)
    nodes = to_array(caller, name, given)
    if nodes.ndim != 1 or (nodes.dtype == bool and len(nodes) != count):
        raise ValueError(f"{caller}: {name} must be 1-D, or a mask of {count} nodes, not of shape {nodes.shape}")
    if nodes.dtype == bool:
        return np.flatnonzero(nodes)
    if nodes.dtype.kind not in "iu" and len(nodes):
        raise TypeError(f"{caller}: {name} must hold integers or booleans, not {nodes.dtype}")
    for at in np.flatnonzero((nodes < 0) | (nodes >= count))[:1]:
        raise ValueError(f"{caller}: {name}[{at}] = {nodes[at]} is out of range for {count} nodes")
    if not may_repeat:
        is_repeat = np.ones(len(nodes), bool)
        is_repeat[np.unique(nodes, return_index=True)[1]] = False
        for at in np.flatnonzero(is_repeat)[:1]:
            raise ValueError(f"{caller}: {name}[{at}] = {nodes[at]} repeats an earlier entry")
    return nodes.astype(np.int64)


def to_table(caller: str, name: str, given: Any, count: int, unit: str) -> np.ndarray:
    """Numbers, with a row for each of `count` units."""
    values = to_array(caller, name, given)
    if values.dtype.kind in "OSU":
        raise TypeError(f"{caller}: {name} must hold numbers, not {values.dtype}")
    if values.shape[:1] != (count,):
        raise ValueError(f"{caller}: {name} has shape {values.shape}, but there are {count} {unit}s")
    return values


def to_tables(caller: str, name: str, given: Any, count: int, unit: str) -> Tables:
    if given is not None and not isinstance(given, Mapping):
        raise TypeError(f"{caller}: {name} must be a dict of arrays, not {type(given).__name__}")
    return {key: to_table(caller, f"{name}[{key!r}]", values, count, unit) for key, values in (given or {}).items()}


def _to_vector(caller: str, name: str, given: Any, count: int, unit: str) -> np.ndarray:
    values = to_array(caller, name, given)
    if values.shape != (count,):
        raise ValueError(f"{caller}: {name} must have shape ({count},), one for each {unit}, not {values.shape}")
    return values


def to_weights(caller: str, name: str, given: Any, count: int) -> np.ndarray:
    """The kernel would check them too, but quote their places in the sorted graph."""
    weight = _to_vector(caller, name, given, count, "edge")
    if "float" not in weight.dtype.name:
        raise TypeError(f"{caller}: {name} must hold floats, not {weight.dtype}")
    for at in np.flatnonzero(~np.isfinite(weight) | (weight < 0))[:1]:
        raise ValueError(f"{caller}: {name}[{at}] = {weight[at]} must be finite and not negative")
    return weight


def to_times(caller: str, name: str, given: Any, count: int, unit: str) -> np.ndarray:
    time = _to_vector(caller, name, given, count, unit)
    if time.dtype.kind not in "iuf":
        advice = '. Write .astype("datetime64[us]").astype("int64")' if time.dtype.kind == "M" else ""
        raise TypeError(f"{caller}: {name} must hold integers or floats, not {time.dtype}{advice}")
    for at in np.flatnonzero(time != time)[:1]:
        raise ValueError(f"{caller}: {name}[{at}] is NaN, which is neither before nor after any time")
    return time
