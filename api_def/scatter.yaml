scatter:
  op_yaml: segment_reduce_op.yaml
  py_method: segment_reduce
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
  alias: gnn_scatter
