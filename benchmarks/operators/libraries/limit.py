"""The streaming limit: the time to read a case's inputs once and write its results once, in stream.cc's best way."""

import ctypes
import os
import shlex
import subprocess
import tempfile
import timeit
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.problem import Problem


@cache
def _kernels() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-std=c++17", "-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", "-Wno-psabi"]
        source, library = str(Path(__file__).with_name("stream.cc")), f"{folder}/stream.so"
        subprocess.run([*shlex.split(os.environ.get("CXX", "c++")), *flags, source, "-o", library], check=True)
        kernels = ctypes.CDLL(library)
    kernels.Stream.argtypes = [ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int]
    return kernels


def _runner(problem: Problem) -> Run:
    sizes = problem.traffic()
    buffers = [np.ones(size + 64, np.uint8) for size in sizes]  # Touched, or every page would be the same zero page.
    source, output = (buffer.ctypes.data + -buffer.ctypes.data % 64 for buffer in buffers)
    stream, count = _kernels().Stream, _kernels().CountVariants()
    variants = [partial(stream, source, sizes[0], output, sizes[1], variant) for variant in range(count)]
    best = min(variants, key=lambda variant: min(timeit.repeat(variant, number=1, repeat=5)))

    def run() -> list[np.ndarray]:
        best()
        return buffers[:0]  # No results, but naming the buffers keeps them alive.

    return run


def forms(problem: Problem) -> Forms:
    return {"limit": partial(_runner, problem)}
