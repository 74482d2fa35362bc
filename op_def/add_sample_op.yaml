add_sample:
  description: |
    out = src1 + src2, for equal shapes and dtypes. Integers wrap.
  serves: [add_sample]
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
      differentiable: True
  class:
    name: GnnAddSample
  dispatch:
    enable: True
    Ascend: AddSampleAscend
