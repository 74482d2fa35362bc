sample_neighbors_csr:
  op_yaml: sample_neighbors_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
