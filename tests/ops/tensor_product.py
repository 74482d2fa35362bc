import numpy as np
from support import FLOATS, need, widen
from support.inputs import named


def each_path(paths, coefficients):
    """Its columns of x, y, weight and the result, and its C."""
    w = c = 0
    for a, i, b, j, o, k, u in paths:
        columns = slice(a, a + u * i), slice(b, b + j), slice(w, w + u), slice(o, o + u * k)
        yield columns, widen(coefficients[c : c + i * j * k]).reshape(i, j, k)
        w, c = w + u, c + i * j * k


def widths_of(paths):
    """The fewest columns of x and y, those of weight and the result, and the number of coefficients."""
    a, i, b, j, o, k, u = np.array(paths, object).T
    return max(a + u * i), max(b + j), sum(u), max(o + u * k), sum(i * j * k)


def tensor_product_coo(x, y, weight, row, col, paths, coefficients, dim_size=None, ignore_negative=False):
    out = np.zeros((row.max(initial=-1) + 1 if dim_size is None else int(dim_size), widths_of(paths)[3]))
    kept = (row >= 0) & (col >= 0)
    x, y, weight = widen(x)[col[kept]], widen(y[kept]), widen(weight[kept])
    for (of_x, of_y, of_weight, of_out), c in each_path(paths, coefficients):
        scale = weight[:, of_weight, None]
        terms = scale * x[:, of_x].reshape(*scale.shape[:2], len(c)) @ np.einsum("ijk,ej->eik", c, y[:, of_y])
        np.add.at(out[:, of_out], row[kept], terms.reshape(len(x), of_out.stop - of_out.start))
    return out


# Two paths add into one block, the channels differ, and no path reaches column 2 of x or column 3 of the result.
PATHS = ((0, 1, 0, 3, 0, 3, 1), (3, 3, 1, 1, 0, 3, 1), (0, 1, 1, 2, 4, 1, 2))
FLOAT_ONLY = {
    "tensor_product_coo": {
        **named(
            x=lambda inputs: inputs.values(17, inputs.cols, 6), y=lambda inputs: inputs.values(18, inputs.edges, 3)
        ),
        **named(weight=lambda inputs: inputs.values(19, inputs.edges, 4), row="padded_row", col="col"),
        "paths": PATHS,
        **named(coefficients=lambda inputs: np.cos(np.arange(20, dtype=np.float32)), dim_size="rows"),
        "ignore_negative": True,
    }
}
FLAGS = ("with_out", "with_x_grad", "with_y_grad", "with_weight_grad")


def arguments(fuzzer):
    def path():
        starts, dims = ([fuzzer.pick(*choices) for _ in range(3)] for choices in ((0, 0, 1, 5), (1, 1, 2, 3, 5, 9)))
        return (*(field for pair in zip(starts, dims) for field in pair), fuzzer.pick(1, 2, 16, 19))

    paths, dtype, is_padded = [path() for _ in range(fuzzer.pick(1, 2, 3))], fuzzer.pick(*FLOATS), fuzzer.flag()
    rows, cols, edges = fuzzer.length() + 1, fuzzer.length() + 1, fuzzer.length()
    x_width, y_width, weights, width, count = widths_of(paths)
    row, flat = fuzzer.index(edges, rows), [field for path in paths for field in path]
    if fuzzer.pick(False, False, False, True):
        flat[fuzzer.rng.integers(len(flat))] = fuzzer.pick(-1, 0, 1, 4, 33, 2**62, 2**63 - 1)
    return {
        "x": fuzzer.data((cols, x_width + fuzzer.flag()), dtype),
        "y": fuzzer.data((edges, y_width + fuzzer.flag()), dtype),
        "weight": fuzzer.data((edges, weights), dtype),
        "grad": fuzzer.pick(None, *[fuzzer.data((rows, width), dtype)] * 7),
        "row": fuzzer.padded(row, 1) if is_padded else row,
        "col": fuzzer.index(edges, cols),
        "coefficients": fuzzer.data(count, "float64" if dtype == "float64" else "float32"),
        "paths": tuple(flat),
        "size": rows,
        "ignore_negative": is_padded,
        **{flag: fuzzer.flag() for flag in FLAGS},
    }


def verdict(x, y, weight, grad, row, col, coefficients, paths, size, ignore_negative, **flags):
    need.tensor(x, FLOATS, [2])
    need.tensor(y, [x.dtype.name], [2])
    need.tensor(coefficients, ["float64" if x.dtype == np.float64 else "float32"], [1])
    need.vectors(row, col)
    need.that(isinstance(paths, tuple) and len(row) == len(col) == len(y))
    paths = [paths[start : start + 7] for start in range(0, len(paths), 7)]
    for a, i, b, j, o, k, u in paths:
        need.that(min(a, b, o) >= 0 and 1 <= min(i, j, k) <= max(i, j, k) <= 32 and u >= 1 and o <= 2**40)
    x_width, y_width, weights, width, count = widths_of(paths)
    need.that(x_width <= x.shape[1] and y_width <= y.shape[1] and count == len(coefficients))
    need.like(weight, x, (len(row), weights))
    need.size(size)
    if grad is None:
        need.that(not any(flags[flag] for flag in FLAGS[1:]))
    else:
        need.like(grad, x, (size, width))
    kept = (row >= 0) & (col >= 0) if ignore_negative else slice(None)
    need.within(row[kept], size)
    need.within(col[kept], len(x))
    return (size, width) if flags["with_out"] else (0,)
