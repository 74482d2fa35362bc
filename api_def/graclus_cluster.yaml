graclus_cluster:
  op_yaml: graclus_cluster_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
