index_size:
  description: |
    The length that an index implies, as an int64 scalar: its largest entry for CSR, its largest entry + 1 (saturating)
    otherwise, and never below 0. The primitive that uses the index checks its entries.
  serves: [coalesce_edges, gather_csr, ptr2ind, scatter, scatter_add, scatter_log_softmax, scatter_logsumexp,
           scatter_max, scatter_mean, scatter_min, scatter_mul, scatter_softmax, scatter_std, scatter_sum,
           segment_add_coo, segment_coo, segment_max_coo, segment_mean_coo, segment_min_coo, segment_mul_coo,
           segment_sum_coo, spmm_coo, tensor_product_coo]
  args:
    index:
      dtype: tensor
    layout:
      dtype: int
      enum: Layout
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: False
  class:
    name: GnnIndexSize
  dispatch:
    enable: True
    Ascend: IndexSizeAscend
