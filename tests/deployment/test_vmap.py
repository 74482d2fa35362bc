"""ms.vmap gives each example what the reference gives it alone, and runs each primitive once."""

import mindspore as ms
import numpy as np
import pytest
from programs import SAMPLE, SIZED, FloatProgram, groups
from support import assert_close, ints, raises, to_arrays, to_tensors
from support.calls import SAMPLES, STRUCTURE, Call, function_of, is_sized_by_data, make_call, with_sizes
from support.derivatives import assert_gradients_close, cotangent, expected_gradients
from support.graphs import compiled_nodes
from support.inputs import Inputs

import ms_ops_gnn

DEGREES = [(2, 0, 4, 1, 0), (0, 3, 1, 1, 2), (5, 0, 0, 0, 2)]


class Example(Inputs):
    def __init__(self, number, dtype, index_dtype):
        col = np.random.default_rng(number).integers(0, 4, sum(DEGREES[number]))
        super().__init__(dtype, index_dtype, DEGREES[number], width=2, col=col)
        self.number = number

    def values(self, seed, *shape):
        return super().values((self.number, seed), *shape)


def examples_of(labels, dtype="float32", index_dtype="int64", is_sized=True):
    def call_of(label, inputs):
        call = make_call(label, inputs)
        call = call.replace(seed=ints(inputs.number)) if "seed" in call.arguments else call
        return with_sizes(call, inputs) if is_sized and (is_sized_by_data(label) or label in STRUCTURE) else call

    examples = (Example(number, dtype, index_dtype) for number in range(len(DEGREES)))
    return [{label: call_of(label, inputs) for label in labels} for inputs in examples]


# The batch axis of an argument, or None.
def all_data(call, key):
    return 0 if key in call.floats else None


def first_data(call, key):
    return -1 if key == call.floats[0] else None


def last_data(call, key):
    return 1 if key == call.floats[-1] else None


def all_indices(call, key):
    return None if key in call.floats else 1


def everything(call, key):
    return 0


def all_but_the_graph(call, key):
    return None if key in ("indptr", "indices") and call.name != "csr_transpose" else 0


class Batch:
    """Stacks the examples' arguments where `axis_of` gives an axis. Elsewhere all take the first example's."""

    def __init__(self, examples, axis_of):
        first = examples[0]

        def shared(call):
            return {k: v for k, v in call.arguments.items() if isinstance(v, np.ndarray) and axis_of(call, k) is None}

        self.programs = [
            FloatProgram({label: call.replace(**shared(first[label])) for label, call in calls.items()})
            for calls in examples
        ]
        self.program = self.programs[0]
        self.axes = tuple(axis_of(first[label], key) if key else 0 for label, key in self.program.sources)
        self.arguments = [
            tensors[0] if axis is None else ms.Tensor(np.stack(to_arrays(tensors), axis))
            for axis, tensors in zip(self.axes, zip(*(program.arguments for program in self.programs)))
        ]

    def run(self, name):
        with compiled_nodes() as self.nodes:
            return to_arrays(ms.vmap(self.program.function(name), self.axes)(*self.arguments))

    def check_values(self, results):
        for number, program in enumerate(self.programs):
            program.check_values(of_example(results, number))

    def check_values_and_gradients(self):
        results, gradients = self.run("values_and_gradients")
        self.check_values(results)
        gradients = gradients if isinstance(gradients, tuple) else (gradients,)
        for number, program in enumerate(self.programs):
            program.check_gradients(of_example(gradients, number))


def of_example(batched, number):
    return tuple(of_example(part, number) for part in batched) if isinstance(batched, tuple) else batched[number]


LOOP = {"Unstack", "Stack", "PyExecute"}  # what MindSpore's own loop is made of
MIXTURES = [all_data, everything, first_data, last_data, all_indices]


def cases(samples):
    """`samples` has the labels to try with some of the mixtures."""
    pairs = [(mixture, labels) for mixture in MIXTURES for labels in groups(samples.get(mixture), SIZED) if labels]
    return pytest.mark.parametrize(("axis_of", "labels"), pairs, ids=lambda v: getattr(v, "__name__", None) or v[0])


@cases(
    {
        all_data: [label for label in SIZED if label in (*SAMPLE, "spmm_csr-max-heads")],
        everything: ["segment_mean_coo-start", "scatter_std", "spspmm_csr"],
    }
)
def test_vmap_of_grad(axis_of, labels):
    batch = Batch(examples_of(labels), axis_of)
    batch.check_values_and_gradients()
    assert any(node.startswith("Gnn") for node in batch.nodes)
    assert not LOOP & set(batch.nodes)


@cases(
    {
        first_data: ["segment_max_csr-start", "spmm_csr-max-heads"],
        last_data: ["spmm_csr-sum-weight", "gat_attention_csr-scaled"],
        all_indices: ["scatter_min-last_axis", "sddmm_csr-mul"],
    }
)
def test_some_arguments_shared_and_other_batch_axes(axis_of, labels):
    batch = Batch(examples_of(labels, index_dtype="int32"), axis_of)
    batch.check_values(batch.run("values"))


@cases({last_data: ["segment_max_csr-start", "spmm_csr-mean-heads"], everything: ["sddmm_csr-dot"]})
def test_grad_of_vmap(axis_of, labels):
    batch = Batch(examples_of(labels), axis_of)
    loss, axes, positions = batch.program.function("loss"), batch.axes, batch.program.positions

    def total(*arguments):
        return ms.vmap(loss, axes)(*arguments)[0].sum()

    actual = batch.program.split(to_arrays(ms.jit(ms.grad(total, positions))(*batch.arguments)))
    for label, call in batch.program.calls.items():
        calls = [program.calls[label] for program in batch.programs]
        expected = [
            np.sum(parts, 0) if axis_of(call, key) is None else np.stack(parts, axis_of(call, key))
            for key, parts in zip(call.floats, zip(*(expected_gradients(one, cotangent(one)) for one in calls)))
        ]
        assert_gradients_close(call, actual[label], expected)


@pytest.mark.parametrize("dtype", ["bfloat16", "int8"])
def test_other_dtypes(dtype):
    labels = ["segment_max_csr-start"] + (["spmm_csr-mean-heads"] if "float" in dtype else [])
    batch = Batch(examples_of(labels, dtype), lambda call, key: 1 if key in ("src", "weight") else None)
    batch.check_values(batch.run("values"))


def test_sizes_implied_by_a_shared_index():
    labels = ["scatter_max-arg", "segment_add_coo", "gather_csr", "coalesce_edges-weight"]
    batch = Batch(examples_of(labels, is_sized=False), all_data)
    batch.check_values(batch.run("values"))


@pytest.mark.parametrize(("axis_of", "index_dtype"), [(everything, "int32"), (all_but_the_graph, "int64")])
def test_every_op_with_no_gradient(axis_of, index_dtype):
    """Each example has a seed of its own."""
    labels = [label for label in SAMPLES if label in STRUCTURE] + ["ind2ptr", "ptr2ind-sized"]
    batch = Batch(examples_of(labels, index_dtype=index_dtype), axis_of)
    batch.check_values(batch.run("values"))


@pytest.mark.parametrize("axis_of", [everything, all_indices])
def test_segment_matmul_whose_three_forms_all_appear_in_its_gradient(axis_of):
    examples = examples_of(["segment_matmul"])
    examples[1]["segment_matmul"].arguments["indptr"] = ints([1, 3, 4, 5, 6, 6])
    batch = Batch(examples, axis_of)
    batch.check_values_and_gradients()
    assert not LOOP & set(batch.nodes)


def takes_a_size(label):
    return "size" in with_sizes(make_call(label), Inputs()).arguments.keys() - make_call(label).arguments.keys()


@pytest.mark.parametrize("label", list(filter(takes_a_size, SAMPLES)))
def test_a_result_that_the_kernel_sizes_needs_a_size(label):
    with raises(ValueError, function_of(label), "under vmap it needs size"):
        Batch(examples_of([label], is_sized=False)[:1] * 2, everything).run("values")


def test_padded_graphs():
    """Edges outside indptr may hold anything."""
    examples = examples_of(["spmm_csr-max-weight", "gat_attention_csr"])
    for calls, (start, end) in zip(examples, [(0, 4), (2, 7), (3, 3)]):
        for label, call in calls.items():
            indices = call.arguments["indices"].copy()
            indices[:start], indices[end:] = -1, 99
            calls[label] = call.replace(indptr=call.arguments["indptr"].clip(start, end), indices=indices)
    Batch(examples, everything).check_values_and_gradients()


def test_an_element_wise_index_and_a_batched_indptr():
    rng = np.random.default_rng(0)
    examples = [
        {
            "scatter": Call("scatter_max", {"src": src, "index": rng.integers(0, 2, (2, 3)), "dim": -2, "dim_size": 2}),
            "csr": Call("segment_mean_csr", {"src": src, "indptr": np.sort(rng.integers(0, 4, (2, 3)))}),
        }
        for src in rng.random((2, 2, 3, 2), np.float32)
    ]
    for axis_of in (all_data, everything):
        batch = Batch(examples, axis_of)
        batch.check_values(batch.run("values"))


def test_nested_vmaps_and_a_transposed_graph():
    calls = [example["spmm_csr-sum-weight"] for example in examples_of(["spmm_csr-sum-weight"])]
    stacked = {key: np.stack([call.arguments[key] for call in calls]) for key in ("x", "indptr", "indices", "weight")}

    def layer(x, indptr, indices, weight):
        transposed = ms_ops_gnn.csr_transpose(indptr, indices, x.shape[0])
        return ms_ops_gnn.spmm_csr(x, indptr, indices, weight, transposed=transposed)

    over_graphs = ms.vmap(layer, (None, 0, 0, 0))
    out = to_arrays(ms.vmap(over_graphs, (0, None, None, None))(*to_tensors(stacked).values()))
    assert_close(out, [[call.replace(x=x).expected() for call in calls] for x in stacked["x"]])


def run_mapped(calls):
    """For input that the reference refuses too. Every argument is batched."""
    arrays = [np.stack(values) for values in zip(*(call.arguments.values() for call in calls))]
    return to_arrays(ms.vmap(getattr(ms_ops_gnn, calls[0].name))(*to_tensors(tuple(arrays))))


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("scatter_add", "needs dim_size"),
        ("gather_csr", "needs output_size"),
        ("coalesce_edges-weight", "cannot be batched"),
    ],
)
def test_results_of_different_lengths_are_refused(label, words):
    with raises(ValueError, function_of(label), words):
        run_mapped([example[label] for example in examples_of([label], is_sized=False)])


# A graph that has raised cannot be run again, so the dtypes differ.
@pytest.mark.parametrize(("key", "value", "dtype"), [("indices", 4, "int32"), ("indptr", 8, "int64")])
def test_an_index_cannot_reach_into_the_next_example(key, value, dtype):
    calls = [example["spmm_csr-sum"] for example in examples_of(["spmm_csr-sum"], index_dtype=dtype)]
    calls[0].arguments[key][-1] = value
    for call in calls:
        del call.arguments["reduce"]
    with raises((ValueError, RuntimeError), "spmm_csr", f"= {value} "):
        run_mapped(calls)
