coo_to_csr:
  description: |
    Sorts edges by row, stably: indices = col[perm]. indptr and perm have row's dtype, indices has col's; col is not
    negative. Without col, row (which messages then call "index") must be sorted already, and indices and perm are
    empty.
  serves: [coo_to_csr, ind2ptr]
  args:
    row:
      dtype: tensor
    col:
      dtype: tensor
      default: None
    num_rows:
      dtype: int
      type_cast: tensor
    caller:
      dtype: str
  returns:
    indptr:
      dtype: tensor
      differentiable: False
    indices:
      dtype: tensor
      differentiable: False
    perm:
      dtype: tensor
      differentiable: False
  class:
    name: GnnCooToCsr
  dispatch:
    enable: True
    Ascend: CooToCsrAscend
