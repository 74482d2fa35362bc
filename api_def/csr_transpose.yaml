csr_transpose:
  op_yaml: csr_transpose_op.yaml
  py_method: csr_transpose
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
