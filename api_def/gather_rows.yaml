gather_rows:
  op_yaml: segment_gather_op.yaml
  py_method: segment_gather
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
