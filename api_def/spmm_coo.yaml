spmm_coo:
  op_yaml: edge_product_op.yaml
  py_method: edge_product
  Ascend: py_method
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
