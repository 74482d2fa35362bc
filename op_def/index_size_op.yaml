# Described in kernel/common/ops/index_size.h.
index_size:
  args:
    index:
      dtype: tensor
    layout:
      dtype: int
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
  class:
    name: GnnIndexSize
  dispatch:
    enable: True
    Ascend: IndexSizeAscend
