add_sample:
  op_yaml: add_sample_op.yaml
  py_method: add_sample
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
