# Described in kernel/common/ops/coo_to_csr.h.
coo_to_csr:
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
    indices:
      dtype: tensor
    perm:
      dtype: tensor
  class:
    name: GnnCooToCsr
  dispatch:
    enable: True
    Ascend: CooToCsrAscend
