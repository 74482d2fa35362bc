triplets:
  op_yaml: triplets_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
