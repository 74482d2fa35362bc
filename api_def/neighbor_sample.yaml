neighbor_sample:
  op_yaml: selective_sample_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
