segment_reduce:
  description: |
    Reduces each segment of src to one row, starting from optional_out when it is given.
    The number of segments comes from indptr for CSR, and otherwise from optional_out or `size`. `dim` is read by
    scatters only. With with_arg (min and max only), arg holds each winner's position, or the axis length; otherwise it
    is empty.
  serves: [coalesce_edges, dot_attention_csr, scatter, scatter_add, scatter_max, scatter_mean, scatter_min, scatter_mul,
           scatter_sum, segment_add_coo, segment_add_csr, segment_coo, segment_csr, segment_max_coo, segment_max_csr,
           segment_mean_coo, segment_mean_csr, segment_min_coo, segment_min_csr, segment_mul_coo, segment_mul_csr,
           segment_sum_coo, segment_sum_csr]
  grouped: True
  args:
    src:
      dtype: tensor
    index:
      dtype: tensor
    optional_out:
      dtype: tensor
      default: None
    layout:
      dtype: int
      enum: Layout
    dim:
      dtype: int
    size:
      dtype: int
      type_cast: tensor
      default: None
    reduce:
      dtype: int
      enum: Reduce
    with_arg:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
    arg:
      dtype: tensor
      differentiable: False
  class:
    name: GnnSegmentReduce
  dispatch:
    enable: True
    Ascend: SegmentReduceAscend
