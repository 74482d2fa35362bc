spmm_csr:
  op_yaml: spmm_op.yaml
  py_method: spmm
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
