grid_cluster:
  op_yaml: grid_cluster_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
