segment_topk_csr:
  op_yaml: segment_topk_op.yaml
  Ascend: pyboost
  CPU: pyboost
  GPU: host
  interface: tensor, function
