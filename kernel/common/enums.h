// The enum arguments of the primitives. Exported MindIR stores these numbers: append, never renumber.
// ms_ops_gnn/_enums.py repeats them. The header is free of the STL so that device code can include it.
#pragma once

#include <cstdint>

namespace gnn {

// How an index assigns the positions of an axis to segments.
enum class Layout : int64_t {
  kCsr = 0,            // offsets along the index's last axis
  kCoo = 1,            // sorted segment numbers along the index's last axis
  kScatter = 2,        // segment numbers in any order, along `dim`
  kPaddedScatter = 3,  // the same, but a position with a negative number belongs to no segment
};

enum class Reduce : int64_t { kSum = 0, kMean = 1, kMul = 2, kMin = 3, kMax = 4 };

enum class Statistic : int64_t {
  kSoftmax = 0,
  kLogSoftmax = 1,
  kLogSumExp = 2,
  kStd = 3,         // divides by n - 1
  kStdBiased = 4,   // divides by n
  kProdOthers = 5,  // the product of the segment's other elements: the derivative of kMul
};

enum class EdgeOp : int64_t {
  kDot = 0,
  kAdd = 1,
  kSub = 2,
  kMul = 3,
  kLeakyAdd = 4,    // z > 0 ? z : slope * z, for z = a + b
  kLeakySlope = 5,  // its derivative, z > 0 ? 1 : slope
};

constexpr bool IsScatter(Layout layout) { return layout == Layout::kScatter || layout == Layout::kPaddedScatter; }

// What an array has one row for.
enum class Side : int64_t { kRow = 0, kColumn = 1, kEdge = 2, kShared = 3 };

// In the order of DType.
enum class FloatType : int64_t { kFloat32 = 0, kFloat16 = 1, kBFloat16 = 2, kFloat64 = 3 };

constexpr bool IsExtremum(Reduce reduce) { return reduce == Reduce::kMin || reduce == Reduce::kMax; }

// Whether the result has one row per segment, not one per position.
constexpr bool IsPerSegment(Statistic kind) {
  return kind == Statistic::kLogSumExp || kind == Statistic::kStd || kind == Statistic::kStdBiased;
}

}  // namespace gnn
