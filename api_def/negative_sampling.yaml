negative_sampling:
  op_yaml: negative_sampling_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
