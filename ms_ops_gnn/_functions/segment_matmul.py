from mindspore import Tensor

from .._generated import routes


def segment_matmul(x: Tensor, indptr: Tensor, weight: Tensor) -> Tensor:
    """Multiplies each segment's rows by its own matrix: x[indptr[i]:indptr[i + 1]] @ weight[i].

    `x` is [N, K] and `weight` [segments, K, M]. Rows outside `indptr` give 0.
    """
    return routes.segment_matmul("segment_matmul", x, indptr, weight)
