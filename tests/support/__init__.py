"""Calls the package with NumPy arrays, and compares what comes back."""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest

import ms_ops_gnn
from support import reference

BFLOAT16 = ms.Tensor(np.zeros(1, np.float32), ms.bfloat16).asnumpy().dtype
_SKIPPED = os.environ.get("MS_OPS_GNN_TEST_SKIP_DTYPES", "").split(",")


def available(*dtypes):
    return [dtype for dtype in dtypes if dtype not in _SKIPPED]


FLOATS = available("float32", "float16", "bfloat16", "float64")
HALVES = available("float16", "bfloat16")
INTEGERS = available("int8", "uint8", "int16", "int32", "int64")
DTYPES = FLOATS + INTEGERS
INDEX_DTYPES = ["int32", "int64"]
REDUCTIONS = ["sum", "mean", "mul", "min", "max"]

# Relative to the element: one rounding to the dtype. Relative to the largest element: the accumulator's error.
_ROUNDING = {"float32": 1e-5, "float16": 2**-10, "bfloat16": 2**-7, "float64": 1e-12}
_ACCUMULATION = {"float32": 1e-5, "float16": 1e-5, "bfloat16": 1e-5, "float64": 1e-12}


def array(values, dtype="float32"):
    with np.errstate(over="ignore", invalid="ignore"):
        return np.array(values, np.float64).astype(BFLOAT16) if dtype == "bfloat16" else np.array(values, dtype)


def ints(values):
    return np.array(values, np.int64)


def widen(data):
    return data if data.dtype.kind in "iu" else data.astype(np.float64)


def padded(values, size, fill=-1):
    """With its last axis filled up to `size`, if that is given."""
    missing = 0 if size is None else size - values.shape[-1]
    return np.concatenate([values, np.full((*values.shape[:-1], missing), fill, values.dtype)], -1)


def bits_of(number):
    """A double, as the primitives take it."""
    return int(np.float64(number).view(np.int64))


def is_float(value):
    return isinstance(value, np.ndarray) and value.dtype.name in _ROUNDING


def to_tensors(value):
    if isinstance(value, tuple):
        return tuple(map(to_tensors, value))
    if isinstance(value, dict):
        return {key: to_tensors(item) for key, item in value.items()}
    return ms.Tensor(value) if isinstance(value, np.ndarray) else value


def to_arrays(value):
    if isinstance(value, tuple):
        return tuple(map(to_arrays, value))
    return None if value is None else np.array(value.asnumpy())


def run(name, *args, **kwargs):
    """Calls a public function and reads its result, which is when some devices report an error."""
    return to_arrays(getattr(ms_ops_gnn, name)(*to_tensors(args), **to_tensors(kwargs)))


def assert_equal(actual, expected, dtype=None):
    """`expected` is an array or a list, whose NaNs and infinities must be met too."""
    assert dtype is None or actual.dtype.name == dtype
    if is_float(actual):
        actual, expected = actual.astype(np.float64), array(expected, actual.dtype.name).astype(np.float64)
    np.testing.assert_array_equal(actual, np.array(expected, actual.dtype), strict=True)


def assert_close(actual, expected, dtype="float32", label=""):
    """Floats must have `dtype` and be right to its precision. Integers must be equal, dtype included."""
    if isinstance(expected, tuple):
        assert isinstance(actual, tuple) and len(actual) == len(expected), label
        for one, other in zip(actual, expected):
            assert_close(one, other, dtype, label)
    elif expected is None:
        assert actual is None, label
    elif isinstance(expected, np.ndarray) and not is_float(expected):
        np.testing.assert_array_equal(actual, expected, label, strict=True)
    else:
        expected = array(expected, dtype).astype(np.float64)
        assert (actual.dtype.name, actual.shape) == (dtype, expected.shape), label
        atol = _ACCUMULATION[dtype] * np.abs(expected[np.isfinite(expected)]).max(initial=1)
        np.testing.assert_allclose(actual.astype(np.float64), expected, _ROUNDING[dtype], atol, err_msg=label)


def bits(value):
    if isinstance(value, tuple):
        return tuple(map(bits, value))
    return None if value is None else (value.dtype.name, value.shape, value.tobytes())


def at_any_thread_count(function, counts=(1, 3)):
    """Its result, which must have the same bits at each."""
    before, results = ms_ops_gnn.get_num_threads(), []
    try:
        for count in counts:
            ms_ops_gnn.set_num_threads(count)
            assert ms_ops_gnn.get_num_threads() == count
            results.append(function())
    finally:
        ms_ops_gnn.set_num_threads(before)
    assert len(set(map(bits, results))) == 1
    return results[0]


def check(name, *args, **kwargs):
    """Compares a call with the reference."""
    dtype = next((value.dtype.name for value in (*args, *kwargs.values()) if is_float(value)), None)
    assert_close(run(name, *args, **kwargs), getattr(reference, name)(*args, **kwargs), dtype, name)


@contextlib.contextmanager
def raises(kind, name, *parts):
    """Expects an error with a line that starts with the function's name and holds each of `parts`."""
    with pytest.raises(kind) as error:
        yield
    _, found, rest = str(error.value).partition(f"{name}: ")
    assert found and all(part in rest.splitlines()[0] for part in parts), str(error.value)


def run_python(*arguments, timeout=300, **environment):
    """Runs Python in a new process that sees the same package and test modules, and returns what it printed."""
    paths = [
        str(Path(__file__).parents[1]),
        str(Path(ms_ops_gnn.__file__).parents[1]),
        os.environ.get("PYTHONPATH", ""),
    ]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths)), **environment}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=timeout, check=False)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    # MindSpore echoes this setting, which the stand-in for Ascend needs.
    return re.sub(r"\[MS_ALLOC_CONF\].*\n", "", done.stdout)
