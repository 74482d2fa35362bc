"""Times our operators and training steps beside stock ones on the Ascend device, and prints Markdown tables."""

import argparse
import statistics
import time

import mindspore as ms
import numpy as np
import steps
import unit_costs
from mindspore import mint, ops

import ms_ops_gnn as gnn

WIDTH, HEADS = 64, 4


def cases(nodes, edges):
    """{name: (float arguments, ours, [the stock forms])} on a random graph."""
    rng = np.random.default_rng(0)
    sorted_rows = np.sort(np.r_[:nodes, rng.integers(0, nodes, edges - nodes)])
    indptr = ms.Tensor(np.searchsorted(sorted_rows, np.arange(nodes + 1)), ms.int32)
    row, shuffled = ms.Tensor(sorted_rows, ms.int32), ms.Tensor(rng.permutation(sorted_rows), ms.int32)
    col = ms.Tensor(rng.integers(0, nodes, edges), ms.int32)
    transposed = gnn.csr_transpose(indptr, col, nodes)

    def normal(*shape):
        return ms.Tensor(rng.standard_normal(shape, np.float32))

    def take(x, index):
        return mint.index_select(x, 0, index)

    def index_add(src, index):
        return mint.index_add(mint.zeros((nodes, *src.shape[1:]), dtype=src.dtype), 0, index, src)

    def segment_sum(src, index):
        return ops.unsorted_segment_sum(src, index, nodes)

    def softmax(src, total):
        powers = mint.exp(src - take(ops.unsorted_segment_max(ops.stop_gradient(src), row, nodes), row))
        return powers / take(total(powers, row), row)

    def attention(x, src, dst, total):
        score = take(src, col) + take(dst, row)
        return total(take(x, col) * softmax(mint.maximum(score, 0.2 * score), total).unsqueeze(-1), row)

    def with_each_sum(form):
        return [lambda *args, total=total: form(*args, total) for total in (index_add, segment_sum)]

    by_edge, by_node = normal(edges, WIDTH), normal(nodes, WIDTH)
    return {
        "segment_sum_csr": (
            [by_edge],
            lambda src: gnn.segment_sum_csr(src, indptr),
            with_each_sum(lambda src, total: total(src, row)),
        ),
        "segment_max_csr": (
            [by_edge],
            lambda src: gnn.segment_max_csr(src, indptr),
            [lambda src: ops.unsorted_segment_max(src, row, nodes)],
        ),
        "scatter_sum": (
            [by_edge],
            lambda src: gnn.scatter_sum(src, shuffled, dim_size=nodes),
            with_each_sum(lambda src, total: total(src, shuffled)),
        ),
        "gather_csr": ([by_node], lambda x: gnn.gather_csr(x, indptr, edges), [lambda x: take(x, row)]),
        "segment_softmax_csr": (
            [normal(edges, HEADS)],
            lambda src: gnn.segment_softmax_csr(src, indptr),
            with_each_sum(softmax),
        ),
        "spmm_csr": (
            [by_node],
            lambda x: gnn.spmm_csr(x, indptr, col, transposed=transposed),
            with_each_sum(lambda x, total: total(take(x, col), row)),
        ),
        "sddmm_csr": (
            [by_node, normal(nodes, WIDTH)],
            lambda a, b: gnn.sddmm_csr(a, b, indptr, col, transposed=transposed),
            [lambda a, b: mint.sum(take(a, row) * take(b, col), 1)],
        ),
        "gat_attention_csr": (
            [normal(nodes, HEADS, WIDTH // HEADS), normal(nodes, HEADS), normal(nodes, HEADS)],
            lambda x, src, dst: gnn.gat_attention_csr(x, src, dst, indptr, col, 0.2, transposed=transposed),
            with_each_sum(attention),
        ),
    }


def with_gradients(function, count):
    return ms.grad(lambda *args: mint.sum(mint.square(function(*args))), tuple(range(count)))


def measure(function, arguments, calls):
    """The first result, and the median milliseconds per call over three rounds."""
    result, rounds = function(*arguments), []
    result = (result[0] if isinstance(result, tuple) else result).asnumpy()
    for _ in range(3):
        start = time.perf_counter()
        for _ in range(calls):
            function(*arguments)
        ms.runtime.synchronize()
        rounds.append((time.perf_counter() - start) / calls * 1e3)
    return result, statistics.median(rounds)


def compare(forms, arguments, calls):
    """The table's last three cells. The first form is ours, and its failure is not caught."""
    result, ours = measure(forms[0], arguments, calls)
    times, trouble = [], ""
    for form in forms[1:]:
        try:
            other, milliseconds = measure(form, arguments, calls)
        except RuntimeError as error:
            trouble = f"failed: {str(error).strip().splitlines()[0]}"
            continue
        if np.allclose(other, result, 1e-3, 1e-3 * np.abs(result).max()):
            times.append(milliseconds)
        else:
            trouble = "gives other values"
    return f"{ours:.3f} | {min(times):.3f} | {min(times) / ours:.2f}" if times else f"{ours:.3f} | {trouble} | "


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--calls", type=int, default=20)
    options = parser.parse_args()
    nodes, edges = options.nodes, 10 * options.nodes
    ms.set_device("Ascend")
    print(f"| float32, eager, {nodes:,} nodes, {edges:,} edges | ours, ms | fastest stock form, ms | stock over ours |")
    print("|---|---|---|---|")
    for name, (arguments, ours, stock) in cases(nodes, edges).items():
        forms = [ours, *stock]
        print(f"| `{name}` | {compare(forms, arguments, options.calls)} |", flush=True)
        forms = [with_gradients(form, len(arguments)) for form in forms]
        print(f"| `{name}` and its gradient | {compare(forms, arguments, options.calls)} |", flush=True)

    edge_index, nodes = steps.graph(nodes)
    print(f"| two layers, {nodes:,} nodes, {edge_index.shape[1]:,} edges | ours, ms | stock, ms | stock over ours |")
    print("|---|---|---|---|")
    for name, forms in steps.forms(edge_index, nodes).items():
        print(f"| {name} | {compare(forms, (), options.calls)} |", flush=True)
    unit_costs.print_table(lambda call: measure(call, (), options.calls)[1] / 1e3, 40 * options.nodes)
    gnn.synchronize()


if __name__ == "__main__":
    main()
