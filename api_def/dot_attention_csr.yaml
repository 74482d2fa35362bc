dot_attention_csr:
  op_yaml: edge_product_op.yaml
  py_method: edge_product
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
