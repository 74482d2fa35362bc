"""One module per library, imported only in that library's worker. Each has:

- `forms(problem)`: its ways of doing a case, by name, each as a function that builds a `Run`;
- `to_numpy(result, lanes)`, unless `select_lanes` will do: those lanes of one of a run's results, as float32.

A `Run` has its inputs ready-made, in the index type that suits its library, and returns when its results are in memory:
the output or, for a backward case, the gradient of each float input after a forward pass.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Run = Callable[[], Sequence[Any]]
Forms = dict[str, Callable[[], Run]]


def select_lanes(result: Any, lanes: list[int] | None) -> np.ndarray:
    array = np.asarray(result)
    return (array if lanes is None else array[:, lanes]).astype(np.float32)
