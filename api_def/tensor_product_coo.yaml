tensor_product_coo:
  op_yaml: tensor_product_op.yaml
  py_method: tensor_product
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
