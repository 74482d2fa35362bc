"""A program whose own attributes have this package's names. With the argument "import", it imports the package."""

import collections
import sys
import types

import mindspore as ms

if "import" in sys.argv:
    import ms_ops_gnn  # noqa: F401

Pair = collections.namedtuple("Pair", "ind2ptr ptr2ind")
PAIR, SPACE = Pair(2, 3), types.SimpleNamespace(segment_csr=5)
X = ms.Tensor([1.0, 2.0])


@ms.jit_class
class Config:
    def __init__(self):
        self.coalesce_edges = True

    def gather_csr(self, x, factor=1):
        return x * factor


class Owner(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.spmm_csr = ms.nn.ReLU()


class Subclass(ms.Tensor):
    def sddmm_csr(self):
        return 7


config, owner, special, marked = Config(), Owner(), Subclass([1.0]), ms.Tensor([1.0])
marked.coo_to_csr = 11


def assigned(x):
    config.coalesce_edges = False
    return x if config.coalesce_edges else -x


def formatted(x):
    return f"{config.coalesce_edges}"


def fields(x):
    return x * PAIR.ind2ptr + Pair(4, 5).ptr2ind + SPACE.segment_csr


def methods(x):
    return config.gather_csr(x, factor=2), config.gather_csr(x, factor=3), owner.spmm_csr(-x)


def of_a_subclass(x):
    return x * special.sddmm_csr()


def of_one_tensor(x):
    return x * marked.coo_to_csr


for function in assigned, formatted, fields, methods, of_a_subclass, of_one_tensor:
    try:
        print(function.__name__, repr(ms.jit(function)(X)).replace("\n", " "))
    except (AttributeError, RuntimeError, TypeError):
        print(function.__name__, "raises")
print(marked.coo_to_csr, special.sddmm_csr())
