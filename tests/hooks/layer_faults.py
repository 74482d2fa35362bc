"""Prints, as JSON, whether MindSpore alone gets right each kind of program that a hook of the layers is there for."""

import collections
import json

import mindspore as ms
from mindspore import Tensor, nn

X = Tensor([1.0, 2.0])


@ms.jit_class
class Box:
    def __init__(self, value):
        self.value = value


Record = collections.namedtuple("Record", "value")


class Reads(nn.Cell):
    def __init__(self):
        super().__init__()
        self.box = Box(X * 2)

    def construct(self, x, box=None):
        return x * (self.box if box is None else box).value * (3 if self.training else 1)


def built_inside(x):
    return Record(x * 2).value


def graph():
    return ms.jit(ms.grad(built_inside))(X).tolist() == [2, 2]


def outcome_after(change):
    net = Reads()

    @ms.jit
    def compiled(x):
        return net(x)

    compiled(X)
    change(net)
    return compiled(X).tolist() == net(X).tolist()


def replace(net):
    net.box = Box(X * 5)


def gradient_through(call):
    return ms.grad(lambda value: call(X * 1, Box(value * 1)))(X * 2).tolist() == [1, 2]


def names():
    model = nn.Cell()
    model.one, model.other = nn.CellList(), nn.CellList()
    model.one.append(nn.Dense(1, 1))
    model.other.append(nn.Dense(1, 1))
    return len({parameter.name for parameter in model.trainable_params()}) == 4


outcomes = {
    "control": gradient_through(Reads()) and outcome_after(lambda net: None),
    "graph": graph(),
    "guards: a replaced Graph": outcome_after(replace),
    "guards: the training mode": outcome_after(nn.Cell.set_train),
    "learned_graph: jit": gradient_through(ms.jit(Reads())),
    "learned_graph: recompute": gradient_through(lambda *given: ms.recompute(Reads(), *given)),
    "names": names(),
}
print(json.dumps(outcomes))
