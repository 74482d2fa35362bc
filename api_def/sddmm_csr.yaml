sddmm_csr:
  op_yaml: sddmm_op.yaml
  py_method: sddmm
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
