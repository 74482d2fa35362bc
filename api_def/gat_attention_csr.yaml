gat_attention_csr:
  op_yaml: gat_attention_op.yaml
  py_method: gat_attention
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
