spspmm_csr:
  op_yaml: spspmm_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
