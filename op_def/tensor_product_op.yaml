tensor_product:
  description: |
    Chosen partial derivatives of a form that is linear in each of x [N, X], y [E, Y], weight [E, W] and grad [size, O]:

      sum of  grad[row[e], o + u*K + k] * weight[e, w + u] * C[i, j, k] * x[col[e], a + u*I + i] * y[e, b + j]

    over the edges e, the paths, and a path's u < U, i < I, j < J and k < K. `paths` holds (a, I, b, J, o, K, U) for one
    path after another. w is the sum of the earlier U, W that of all, and O the largest o + U*K. `coefficients` joins
    the paths' C. There is at least one path, U is at least 1, and I, J and K are from 1 to 32. The columns of two paths
    may overlap in any way.

    Edges come in any order. With ignore_negative an edge that has a negative end is left out, unchecked and unread.

    `out` is the derivative by grad, which is the tensor product itself, and x_grad, y_grad and weight_grad are those by
    the other three, which need `grad`. Each has its operand's shape, and 0 where no path or edge reaches; it does not
    depend on that operand's values, nor on which others are chosen. A result that is not chosen has the shape [0].

    The four operands share a dtype, which is the results'. `coefficients` is float64 if they are, and else float32.
  serves: [tensor_product_coo]
  args:
    x:
      dtype: tensor
    y:
      dtype: tensor
    weight:
      dtype: tensor
    grad:
      dtype: tensor
      default: None
    row:
      dtype: tensor
    col:
      dtype: tensor
    coefficients:
      dtype: tensor
    paths:
      dtype: tuple[int]
    size:
      dtype: int
      type_cast: tensor
    ignore_negative:
      dtype: bool
    with_out:
      dtype: bool
    with_x_grad:
      dtype: bool
    with_y_grad:
      dtype: bool
    with_weight_grad:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
    x_grad:
      dtype: tensor
      differentiable: True
    y_grad:
      dtype: tensor
      differentiable: True
    weight_grad:
      dtype: tensor
      differentiable: True
  class:
    name: GnnTensorProduct
  dispatch:
    enable: True
    Ascend: TensorProductAscend
