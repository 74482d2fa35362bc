fps:
  op_yaml: fps_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
