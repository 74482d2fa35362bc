pick:
  op_yaml: pick_op.yaml
  py_method: pick
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
