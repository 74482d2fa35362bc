"""HeteroConv against its layers in NumPy."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import Tensor
from passing.small import EDGES, Plain, W, normal, reduced
from support import assert_close, raises, to_tensors

from ms_ops_gnn import nn

CITES, WRITES, BY = ("paper", "cites", "paper"), ("author", "writes", "paper"), ("paper", "by", "author")
X = {"paper": normal(5, 3), "author": normal(6, 3)}
EDGE_INDEX = {CITES: EDGES, WRITES: EDGES[:, 2:] + [[1], [0]], BY: EDGES[:, :4] + [[0], [3]]}


class Weighted(Plain):
    def construct(self, x, edge_index, w=None):
        return self.propagate(edge_index, x=x, w=w)

    def message(self, x_j, w):
        return x_j if w is None else w.view(-1, 1) * x_j


def make(aggr="sum"):
    return nn.HeteroConv({CITES: Weighted(), WRITES: nn.SAGEConv(3, 3), BY: nn.SAGEConv((3, 3), 2)}, aggr)


def parts(conv, w=W):
    def sage(key):
        p = {name.split(">.")[1]: each.asnumpy() for name, each in conv.parameters_and_names() if key[1] in name}
        mean = reduced(X[key[0]][EDGE_INDEX[key][0]], EDGE_INDEX[key][1], len(X[key[2]]), np.mean)
        return mean @ p["lin_l.weight"].T + p["lin_l.bias"] + X[key[2]] @ p["lin_r.weight"].T

    return {"paper": [reduced(w[:, None] * X["paper"][EDGES[0]], EDGES[1], 5), sage(WRITES)], "author": [sage(BY)]}


@pytest.mark.parametrize("aggr", ["sum", "mean", "min", "max", "mul", "cat", None])
def test_each_way_to_combine(aggr):
    conv = make(aggr)
    function = {"cat": np.hstack, None: lambda each: np.stack(each, 1), "mul": lambda each: np.prod(each, 0)}.get(aggr)
    given, weights = (to_tensors(X), to_tensors(EDGE_INDEX)), {CITES: Tensor(W)}
    for out in conv(*given, weights), conv(*given, w_dict=weights):
        assert list(out) == ["paper", "author"]
        for key, each in parts(conv).items():
            assert_close(out[key].asnumpy(), function(each) if function else getattr(np, aggr)(each, 0))


class Model(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = make()

    def construct(self, paper, author, cites, writes, by, w):
        writes = nn.Graph(writes, (author.shape[0], paper.shape[0]), ignore_negative=True)
        edges = {CITES: cites, WRITES: writes, "paper__by__author": by}
        out = self.conv({"paper": paper, "author": author}, edges, w_dict={CITES: w})
        return (out["paper"] * out["paper"]).sum() + out["author"].sum()


GIVEN = (*X.values(), EDGES, np.pad(EDGE_INDEX[WRITES], ((0, 0), (0, 1)), constant_values=-1), EDGE_INDEX[BY], W)


def expected_loss(conv):
    found = parts(conv)
    return (sum(found["paper"]) ** 2).sum() + found["author"][0].sum()


def test_a_compiled_gradient_is_the_eager_one():
    model = Model()
    differentiate = ms.value_and_grad(model, (0, 1, 5), model.trainable_params())

    def step(*given):
        return differentiate(*given)

    loss, gradients = ms.jit(step)(*to_tensors(GIVEN))
    assert_close(loss.asnumpy(), expected_loss(model.conv))
    for one, other in zip(sum(gradients, ()), sum(differentiate(*to_tensors(GIVEN))[1], ())):
        assert other.asnumpy().any()
        assert_close(one.asnumpy(), other.asnumpy())


def test_a_checkpoint_and_an_export_with_open_shapes(graph_mode, tmp_path):
    model, other = Model(), Model()
    assert model.trainable_params()[0].name == "conv.convs.<author___writes___paper>.lin_l.weight"
    ms.save_checkpoint(model, str(tmp_path / "model.ckpt"))
    assert ms.load_param_into_net(other, ms.load_checkpoint(str(tmp_path / "model.ckpt"))) == ([], [])
    shapes = [(None, 3)] * 2 + [(2, None)] * 3 + [(None,)]
    open_inputs = [Tensor(shape=shape, dtype=each.dtype) for shape, each in zip(shapes, to_tensors(GIVEN))]
    ms.export(other, *open_inputs, file_name=str(tmp_path / "model"), file_format="MINDIR")
    loaded = ms.nn.GraphCell(ms.load(str(tmp_path / "model.mindir")))
    assert_close(loaded(*to_tensors(GIVEN)).asnumpy(), expected_loss(model.conv))


@pytest.mark.parametrize("wrap", [ms.mutable, dict])
def test_a_dict_carries_a_gradient_into_compiled_code(wrap):
    conv, edges = nn.HeteroConv({CITES: Weighted()}), ms.mutable({"paper__cites__paper": Tensor(EDGES)})

    @ms.jit
    def total(x_dict, edge_index_dict):
        return conv(x_dict, edge_index_dict)["paper"].sum()

    gradient = ms.grad(lambda x: total(wrap({"paper": x}), edges))(Tensor(X["paper"]))
    assert_close(gradient.asnumpy(), np.bincount(EDGES[0])[:, None] * np.ones(3))


def test_a_type_that_one_side_lacks_is_left_out():
    conv, x, edges = make(), to_tensors(X), to_tensors(EDGE_INDEX)
    assert list(conv(x, {BY: edges[BY]})) == ["author"]
    assert list(nn.HeteroConv({BY: conv.convs[BY]})(x, edges)) == ["author"]


def test_reset_parameters_draws_again():
    conv = make()
    before = [each.asnumpy().copy() for each in conv.trainable_params()]
    conv.reset_parameters()
    assert all((each.asnumpy() != old).all() for each, old in zip(conv.trainable_params(), before))


def call(conv, x=X, edges=EDGE_INDEX, **kwargs):
    return conv(to_tensors(x), to_tensors(edges), **kwargs)


ERRORS = [
    (lambda: nn.HeteroConv({WRITES: nn.GATConv(3, 3)}), ValueError, "'writes'", "add_self_loops=False"),
    (lambda: nn.HeteroConv({WRITES: nn.GCNConv(3, 3)}), ValueError, "GCNConv", "self-loops"),
    (lambda: call(make(), edges={BY: nn.Graph(Tensor(EDGES), (5, 6), None, True)}), ValueError, "add_self_loops"),
    (lambda: nn.HeteroConv({"cites": Weighted()}), TypeError, "'cites'", "(source, relation, target)"),
    (lambda: make("median"), ValueError, "'median'"),
    (lambda: call(make(), edges={("paper", "cite", "paper"): EDGES}), ValueError, "unknown type", "'cite'"),
    (lambda: call(make(), {"papers": X["paper"], "author": X["author"]}), ValueError, "'papers'", "needs 'paper'"),
    (lambda: call(make(), w={CITES: W}), ValueError, "w_dict"),
    (lambda: call(make(), X["paper"]), TypeError, "must be dicts"),
    (lambda: call(nn.HeteroConv({CITES: Weighted(), WRITES: nn.SAGEConv(3, 2)})), ValueError, "(5, 2)", "'cat'"),
]


@pytest.mark.parametrize("error", ERRORS, ids=lambda error: error[2])
def test_bad_input(error):
    with raises(error[1], "HeteroConv", *error[2:]):
        error[0]()
