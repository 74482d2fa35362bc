edge_index_to_csr:
  op_yaml: edge_index_to_csr_op.yaml
  py_method: edge_index_to_csr
  Ascend: pyboost
  CPU: pyboost
  GPU: py_method
  interface: tensor, function
