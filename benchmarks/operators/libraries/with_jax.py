"""JAX, compiled ahead of the first call."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental import sparse

from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.libraries._composed import Blocks
from benchmarks.operators.problem import NEGATIVE_SLOPE, Problem

jax.config.update("jax_platforms", "cpu")


def _segments(problem: Problem, index: Any, col: Any, indptr: Any) -> Callable[..., Any]:
    is_sorted = not problem.case.unsorted
    options: dict[str, Any] = {"indices_are_sorted": is_sorted, "mode": "promise_in_bounds"}

    def total(src: Any) -> Any:
        return jax.ops.segment_sum(src, index, problem.graph.nodes, **options)

    def mean(src: Any) -> Any:
        count = jnp.diff(indptr) if is_sorted else total(jnp.ones_like(index))
        return total(src) / count.clip(1).astype(src.dtype).reshape(-1, *[1] * (src.ndim - 1))

    return Blocks(
        sum=total,
        mean=mean,
        max=lambda src: jax.ops.segment_max(src, index, problem.graph.nodes, **options),
        spread=lambda src: src.at[index].get(**options),
        neighbours=lambda x: x.at[col].get(mode="promise_in_bounds"),
        exp=jnp.exp,
        leaky_relu=lambda x: jax.nn.leaky_relu(x, NEGATIVE_SLOPE),
        detach=jax.lax.stop_gradient,
    ).compose(problem.case)


def _product(problem: Problem, index: Any, col: Any, indptr: Any) -> Callable[..., Any]:
    def product(x: Any, weight: Any = None) -> Any:
        values = jnp.ones(len(col), x.dtype) if weight is None else weight
        return sparse.BCSR((values, col, indptr), shape=(problem.graph.nodes,) * 2) @ x

    return product


def _runner(problem: Problem, build: Callable[..., Callable[..., Any]]) -> Run:
    case, graph = problem.case, problem.graph

    def step(structure: list[Any], floats: list[Any], cotangent: Any) -> tuple[Any, Any]:
        function = build(problem, *structure)
        if not case.backward:
            return [function(*floats)], None
        out, pullback = jax.vjp(function, *floats)
        return pullback(cotangent), out  # XLA would drop a forward pass whose output is not returned.

    arguments = (
        [jnp.array(array) for array in (problem.index, problem.neighbour, graph.indptr)],
        [jnp.array(array, case.dtype) for array in problem.floats()],
        jnp.array(problem.cotangent(), case.dtype) if case.backward else None,
    )
    compiled = jax.jit(step).lower(*jax.block_until_ready(arguments)).compile()
    return lambda: jax.block_until_ready(compiled(*arguments))[0]


def forms(problem: Problem) -> Forms:
    case = problem.case
    if case.family == "matmul":
        return {}
    found: Forms = {"JAX jit": lambda: _runner(problem, _segments)}
    if case.family == "spmm" and case.reduce == "sum" and case.dtype == "float32" and not case.unsorted:
        found["JAX BCSR"] = lambda: _runner(problem, _product)
    return found
