# Described in kernel/common/ops/add_sample.h.
add_sample:
  args:
    src1:
      dtype: tensor
    src2:
      dtype: tensor
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
  class:
    name: GnnAddSample
  dispatch:
    enable: True
    Ascend: AddSampleAscend
