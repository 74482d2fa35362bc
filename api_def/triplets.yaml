triplets:
  op_yaml: shifted_triplets_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
