coalesce_edges:
  op_yaml: edge_rank_op.yaml
  py_method: edge_rank
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
