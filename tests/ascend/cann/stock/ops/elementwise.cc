// Stock operators that compute each element by itself.
#include <cmath>

#include "stock/aclnn.h"

namespace cann {

constexpr DTypes kReals = kFloats | Only(kFloat64);

#define UNARY(Name, documented, expression)                        \
  ACLNN(Name, documented, Tensor self, Tensor out) {               \
    Map(out, self, [](Number x) -> Number { return expression; }); \
  }

UNARY(Abs, Takes(kAny), std::abs(x))
UNARY(Exp, Takes(kReals | Only(kInt64, kBool), kReals), std::exp(x))
UNARY(Log, Takes(kAny, kReals), std::log(x))
UNARY(LogicalNot, Takes(kAny), !x)
UNARY(Neg, Takes(kReals | kIndices | Only(kInt8)), -x)
UNARY(Reciprocal, Takes(kAny, kReals), 1 / x)
UNARY(Relu, Takes(kFloats | kIndices | Only(kInt8)), Larger(x, 0))
UNARY(Rsqrt, Takes(kAny, kReals), 1 / std::sqrt(x))
UNARY(Sigmoid, Takes(kReals), 1 / (1 + std::exp(-x)))
UNARY(Sqrt, Takes(kAny, kReals), std::sqrt(x))
UNARY(Square, Takes(kFloats | kIndices), std::pow(x, 2))
UNARY(Tanh, Takes(kAny & ~Only(kFloat64), kFloats), std::tanh(x))

#define BINARY(Name, expression)                                                     \
  ACLNN(Name, Takes(kAny), Tensor self, Tensor other, Tensor out) {                  \
    Map(out, self, other, [&](Number x, Number y) -> Number { return expression; }); \
  }
// The same operator with a tensor and with a scalar.
#define BOTH(WithTensor, WithScalar, expression)                      \
  BINARY(WithTensor, expression)                                      \
  ACLNN(WithScalar, Takes(kAny), Tensor self, Scalar y, Tensor out) { \
    Map(out, self, [&](Number x) -> Number { return expression; });   \
  }

BINARY(FloorDivide, std::floor(x / y))
BINARY(LogicalAnd, x != 0 && y != 0)
BINARY(LogicalOr, x != 0 || y != 0)
BINARY(Maximum, Larger(x, y))
BINARY(Minimum, Smaller(x, y))
BOTH(Mul, Muls, Times(out.dtype, x, y))
BOTH(Div, Divs, x / y)
BOTH(PowTensorTensor, PowTensorScalar, std::pow(x, y))
BOTH(EqTensor, EqScalar, x == y)
BOTH(NeTensor, NeScalar, x != y)
BOTH(LtTensor, LtScalar, x < y)
BOTH(LeTensor, LeScalar, x <= y)
BOTH(GtTensor, GtScalar, x > y)
BOTH(GeTensor, GeScalar, x >= y)

ACLNN(Add, Takes(kAny), Tensor self, Tensor other, Scalar alpha, Tensor out) {
  Map(out, self, other, [&](Number x, Number y) { return x + alpha * y; });
}
ACLNN(Adds, Takes(kAny), Tensor self, Scalar other, Scalar alpha, Tensor out) {
  Map(out, self, [&](Number x) { return x + alpha * other; });
}
ACLNN(Sub, Takes(kAny), Tensor self, Tensor other, Scalar alpha, Tensor out) {
  AclnnAdd::Compute(self, other, -alpha, out);
}
ACLNN(Subs, Takes(kAny), Tensor self, Scalar other, Scalar alpha, Tensor out) {
  AclnnAdds::Compute(self, other, -alpha, out);
}
ACLNN(InplaceAdd, Takes(kAny), Tensor self, Tensor other, Scalar alpha) { AclnnAdd::Compute(self, other, alpha, self); }

ACLNN(ThresholdBackward, Takes(kFloats | Only(kInt8, kUInt8, kInt32) | On950(Only(kInt64))), Tensor grad, Tensor self,
      Scalar threshold, Tensor out) {
  Map(out, grad, self, [&](Number slope, Number x) { return x <= threshold ? 0 : slope; });
}

ACLNN(SigmoidBackward, Takes(kReals), Tensor grad, Tensor output, Tensor out) {
  Map(out, grad, output, [](Number slope, Number y) { return slope * y * (1 - y); });
}

ACLNN(RemainderTensorScalar, Takes(kIndices | Only(kFloat16, kFloat32, kFloat64)), Tensor self, Scalar y, Tensor out) {
  Map(out, self, [&](Number x) { return x - y * std::floor(x / y); });
}

ACLNN(SWhere, Takes(Only(kBool, kUInt8), kAny), Tensor condition, Tensor self, Tensor other, Tensor out) {
  const Numbers chosen = condition.Broadcast(out.shape).Read();
  auto next = chosen.begin();
  Map(out, self, other, [&](Number x, Number y) { return *next++ ? x : y; });
}

constexpr DTypes kMaskable = kFloats | kIndices | Only(kInt8, kBool);
ACLNN(InplaceMaskedFillTensor, Takes(kMaskable, Only(kBool), kMaskable), Tensor self, Tensor mask, Tensor value) {
  AclnnSWhere::Compute(mask, value, self, self);
}
ACLNN(InplaceMaskedFillScalar, Takes(kMaskable, Only(kBool)), Tensor self, Tensor mask, Scalar value) {
  Map(self, self, mask, [&](Number x, Number masked) { return masked ? value : x; });
}

}  // namespace cann
