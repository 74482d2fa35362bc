radius_graph_pbc:
  op_yaml: cell_search_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
