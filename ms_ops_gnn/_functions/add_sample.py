from mindspore import Tensor

from .._generated import routes


def add_sample(src1: Tensor, src2: Tensor) -> Tensor:
    """Adds two tensors of the same shape and dtype. Integers wrap."""
    return routes.add_sample("add_sample", src1, src2)
