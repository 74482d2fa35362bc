segment_matmul:
  op_yaml: segment_matmul_op.yaml
  py_method: segment_matmul
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
