neighbor_sample:
  op_yaml: neighbor_sample_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
