// Stock operators that combine many elements into one.
#include <cmath>
#include <numeric>

#include "stock/aclnn.h"

namespace cann {

ACLNN(ReduceSum, Takes(kAny), Tensor self, Ints axes, bool, DType, Tensor out) {
  Reduce(out, self, axes, 0, [&](Number sum, Number x) { return Plus(out.dtype, sum, x); });
}
ACLNN(Mean, Takes(kNumbers), Tensor self, Ints axes, bool, DType, Tensor out) {
  Reduce(out, self, axes, self.Size() ? 0 : NAN,
         [&](Number sum, Number x) { return sum + x * out.Size() / self.Size(); });
}
ACLNN(Amax, Takes(kAny), Tensor self, Ints axes, bool, Tensor out) { Reduce(out, self, axes, -INFINITY, Larger); }
ACLNN(Amin, Takes(kAny), Tensor self, Ints axes, bool, Tensor out) { Reduce(out, self, axes, INFINITY, Smaller); }
ACLNN(Max, Takes(kAny), Tensor self, Tensor out) { Reduce(out, self, {}, -INFINITY, Larger); }
ACLNN(Min, Takes(kAny), Tensor self, Tensor out) { Reduce(out, self, {}, INFINITY, Smaller); }

ACLNN(Cumsum, Takes(kNumbers), Tensor self, int64_t axis, DType, Tensor out) {
  MapLines(out, self, axis, [&](Numbers &line) {
    std::partial_sum(line.begin(), line.end(), line.begin(), [&](Number a, Number b) { return Plus(out.dtype, a, b); });
  });
}

ACLNN(IndexAdd, Takes(kAny, kIndices, kAny), Tensor self, int64_t axis, Tensor index, Tensor source, Scalar alpha,
      Tensor out) {
  Copy(out, self);
  const Numbers positions = index.Read();
  for (size_t i = 0; i < positions.size(); ++i) {
    const Tensor slice = out.At(axis, positions[i]);
    Map(slice, slice, source.At(axis, i), [&](Number sum, Number x) { return sum + alpha * x; });
  }
}

void MultiplyMatrices(const Tensor &out, const Tensor &self, const Tensor &other) {
  Require(self.Rank() == 2 && other.Rank() == 2, kUnsupported, "the stand-in multiplies only matrices");
  const Numbers a = self.Read(), b = other.Permute({1, 0}).Read();
  const int64_t inner = self.Length(1);
  Numbers products;
  for (int64_t row = 0; row < self.Length(0); ++row) {
    for (int64_t column = 0; column < other.Length(1); ++column) {
      const auto first = a.begin() + row * inner;
      products.push_back(std::inner_product(first, first + inner, b.begin() + column * inner, Number{0}));
    }
  }
  out.Write(products);
}

ACLNN(Mm, Takes(kFloats), Tensor self, Tensor other, Tensor out, int8_t /*precision*/) {
  MultiplyMatrices(out, self, other);
}

ACLNN(Matmul, Takes(kFloats), Tensor self, Tensor other, Tensor out, int8_t precision) {
  if (out.Rank() <= 2) return AclnnMm::Compute(self, other, out, precision);
  const auto part = [&](const Tensor &x, int64_t i) { return x.Rank() < out.Rank() ? x : x.At(0, i % x.Length(0)); };
  for (int64_t i = 0; i < out.Length(0); ++i) Compute(part(self, i), part(other, i), out.At(0, i), precision);
}

ACLNN(LogSoftmax, Takes(kFloats | Only(kFloat64)), Tensor self, int64_t axis, Tensor out) {
  MapLines(out, self, axis, [](Numbers &line) {
    const Number largest = std::accumulate(line.begin(), line.end(), line.front(), Larger);
    Number total = 0;
    for (Number &x : line) total += std::exp(x -= largest);
    for (Number &x : line) x -= std::log(total);
  });
}

ACLNN(LogSoftmaxBackward, Takes(kFloats), Tensor grad, Tensor output, int64_t axis, Tensor out) {
  const Numbers logs = output.Last({axis}).Read();
  auto next = logs.begin();
  MapLines(out, grad, axis, [&](Numbers &line) {
    const Number total = std::accumulate(line.begin(), line.end(), Number{0});
    for (Number &slope : line) slope -= total * std::exp(*next++);
  });
}

}  // namespace cann
