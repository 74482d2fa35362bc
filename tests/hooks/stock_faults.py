"""Prints, as JSON, whether MindSpore gets right each program that a hook is there for.

With the argument "hooked" it imports the package, and makes its first call as late as a program can.
"""

import contextlib
import gc
import json
import random
import sys

import mindspore as ms
from mindspore import Tensor, nn, ops

IS_HOOKED = "hooked" in sys.argv
if IS_HOOKED:
    import ms_ops_gnn

X = Tensor([1.0, 2.0])


class Scale(nn.Cell):
    def __init__(self):
        super().__init__()
        self.weight = ms.Parameter(X * 1, "weight")

    def construct(self, x):
        return x * self.weight


def view_history():
    def loss(x):
        slope = ms.grad(lambda x: ((x * ops.ones(2)).reshape(2, 1) ** 3).sum())(x)
        return ms_ops_gnn.segment_sum_csr(slope, Tensor([0, 2])) if IS_HOOKED else slope

    return ms.grad(loss)(X).tolist() == [6, 12]


def split():
    weights = Tensor([[1.0, 2.0], [3.0, 4.0]])
    gradient = ms.grad(lambda x: ms.mint.split(x, (2, 1))[0].T * weights)(ops.ones((3, 2)))
    return gradient.tolist() == [[1, 3], [2, 4], [0, 0]]


def unstack():
    slope = ms.grad(lambda x: ops.unstack(x)[1] ** 3)
    second = ms.grad(lambda x: slope(x) * Tensor([[1.0], [10.0], [100.0]]))
    with contextlib.suppress(RuntimeError):  # some shapes raise, and others give a wrong value
        return second(Tensor([[1.0], [2.0], [3.0]])).tolist() == [[0], [120], [0]]
    return False


SCALE = Scale()
compiled_scale = ms.jit(SCALE)


def fresh_weights():
    SCALE.weight.set_data(Tensor([5.0, 6.0]))
    return compiled_scale(X).tolist() == [5, 12]


def leaves():
    if IS_HOOKED:
        from ms_ops_gnn.nn import SAGEConv

        SAGEConv(1, 1)
    by_name, first = ms.jit(square_of_paper), ms.jit(square_of_first)
    calls = (lambda x: by_name({"paper": x}), lambda x: first((x, x)), lambda x: first((x, None)))
    right = [ms.grad(call)(X * 1).tolist() == [2, 4] for call in calls]
    return all(right) if IS_HOOKED else any(right)


def square_of_paper(x_dict):
    return x_dict["paper"] ** 2


def square_of_first(pair):
    return pair[0] ** 2


class Sampled(nn.Cell):
    def construct(self, x):
        # A draw that is not MindSpore's, as ours are not.
        return x * float((ms_ops_gnn._tensors._seeds.draws().next() if IS_HOOKED else random.getrandbits(64)) % 2**24)


def replay():
    value, gradient = ms.value_and_grad(lambda x: ms.recompute(Sampled(), x))(Tensor([1.0]))
    return value.tolist() == gradient.tolist()


def doubled(x, *others):
    return x * 2


def tripled(x):
    return x * 3


def trace():
    traced = ms.jit(doubled, capture_mode="trace")
    for _ in range(2):
        given = [Tensor([1.0]) for _ in range(100)]
        traced(*given)
    addresses = set(map(id, given))
    del given
    gc.collect()
    reborn = next(each for each in [Tensor([1.0, 2.0]) for _ in range(5000)] if id(each) in addresses)
    return ms.jit(tripled, capture_mode="bytecode")(reborn).tolist() == [3, 6]


def cast():
    net = Scale().to_float(ms.float16)
    with contextlib.suppress(TypeError):
        net()
    return (net.weight * 1).dtype == ms.float32


def tape():
    with contextlib.suppress(ZeroDivisionError):
        ms.grad(lambda x: 1 / 0)(X)
    return not sys.modules[ms.jit.__module__]._pynative_executor.grad_flag()


compiled_scale(X)
CHECKS = view_history, split, unstack, fresh_weights, leaves, replay, trace, cast, tape
print(json.dumps({check.__name__: check() for check in CHECKS}))
