coo_to_csr:
  op_yaml: coo_to_csr_op.yaml
  py_method: coo_to_csr
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
