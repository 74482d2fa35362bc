scatter_softmax:
  op_yaml: segment_statistic_op.yaml
  py_method: segment_statistic
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
  alias: gnn_scatter_softmax
