spspmm_grad:
  description: |
    The gradient of Spspmm for values_a or, with of_b, for values_b. `other` is the other matrix's values, and
    (indptr_c, indices_c, grad) is Spspmm's result with the gradient in place of its values. An entry outside its
    matrix's offsets gets 0.
  serves: [spspmm_csr]
  args:
    indptr_a:
      dtype: tensor
    indices_a:
      dtype: tensor
    indptr_b:
      dtype: tensor
    indices_b:
      dtype: tensor
    other:
      dtype: tensor
    indptr_c:
      dtype: tensor
    indices_c:
      dtype: tensor
    grad:
      dtype: tensor
    num_cols:
      dtype: int
      type_cast: tensor
    of_b:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnSpspmmGrad
  dispatch:
    enable: True
    Ascend: SpspmmGradAscend
