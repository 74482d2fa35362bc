// aclnnGroupedMatmulV4 on single tensors of floats, with the limits of its page in hicann/ops-transformer.
#include "stock/aclnn.h"

namespace cann {

// For the lists that only quantised products have.
constexpr DTypes kNull = 0;

// The page does not say what the sum over an empty group is, so that is left unwritten.
ACLNN(GroupedMatmulV4,
      Takes(kFloats, kFloats, kNull, kNull, kNull, kNull, kNull, kNull, Only(kInt64), kNull, kNull, kNull, kFloats),
      Tensors xs, Tensors weights, Tensors, Tensors, Tensors, Tensors, Tensors, Tensors, Tensor group_list, Tensors,
      Tensors, Tensors, int64_t split_item, int64_t group_type, int64_t group_list_type, int64_t activation,
      Tensors outs, Tensors, Tensors) {
  Require(xs.size() == 1 && weights.size() == 1 && outs.size() == 1 && split_item >= 2 && group_list_type == 0 &&
              activation == 0,
          kUnsupported, "the stand-in takes single tensors, and a list of ends");
  const Tensor &x = xs[0], &weight = weights[0], &out = outs[0];
  const bool by_rows = group_type == 0;
  Require(x.dtype == weight.dtype && x.dtype == out.dtype, kInvalidOperand, "the dtypes differ");
  Require((by_rows || group_type == 2) && x.Rank() == 2 && weight.Rank() == 2 + by_rows && out.Rank() == 3 - by_rows,
          kInvalidOperand, "the ranks do not fit groupType");
  Require(by_rows ? x.strides[1] == 1 : x.strides[0] == 1 && weight.strides[1] == 1, kInvalidOperand,
          "x must be transposed for groupType 2 alone, and weight then must not be");
  Require(std::max(x.Length(by_rows), weight.Length(weight.strides.back() == 1 ? -1 : -2)) < 65536, kInvalidOperand,
          "a last axis is too long");
  const Numbers ends = group_list.Read();
  Require(ends.size() <= 1024 && static_cast<int64_t>(ends.size()) == (by_rows ? weight : out).Length(0),
          kInvalidOperand, "the number of groups");
  int64_t begin = 0, group = 0;
  for (const int64_t end : ends) {
    Require(end >= begin && end <= x.Length(!by_rows), kInvalidOperand, "the list decreases, or passes the end of x");
    if (end > begin && by_rows)
      MultiplyMatrices(out.Narrow(0, begin, end - begin), x.Narrow(0, begin, end - begin), weight.At(0, group));
    if (end > begin && !by_rows)
      MultiplyMatrices(out.At(0, group), x.Narrow(1, begin, end - begin), weight.Narrow(0, begin, end - begin));
    begin = end, ++group;
  }
}

}  // namespace cann
