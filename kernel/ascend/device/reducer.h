#pragma once

#include "kernel/ascend/device/tiles.h"
#include "kernel/ascend/device/units.h"
#include "kernel/ascend/stages/fold.h"

namespace gnn::ascend {

// The arithmetic of every FoldKind. The state of a reduction is one row in each of a few tiles, its planes:
//
//   sum, mean, mul, min, max   the value; for the mean of int64, the sums of the low and of the high halves
//   argmin, argmax             the value, its first position
//   expsum, logsumexp          the max, the sum of exp(x - max)
//   attention                  those two of the scores, the sum of exp(score - max) times the rows
//   moments, std               a unit (units.h) and, in it, a pivot, the mean of x - pivot and the sum of squares about
//                              the mean; the count
//
// An item is the state of a segment of one, so Merge serves items, a state carried between tiles and partial results
// alike. Merged states wait in a second set of tiles, so that Finish works on many segments at a time.
template <class T>
class Reducer {
 public:
  // `columns` follows the column tile being worked on. Its pitch stays the same.
  GNN_INLINE Reducer(const Fold &fold, int32_t planes, const Columns &columns, Tiles &tiles)
      : fold_(fold), kind_(fold.kind), planes_(planes), pitch_(columns.pitch), columns_(columns), tiles_(tiles) {}

  GNN_INLINE LocalTensor<T> Plane(int32_t plane, int32_t row) { return tiles_.Get<T>(plane)[row * pitch_]; }
  GNN_INLINE LocalTensor<T> Result(int32_t plane, int32_t row = 0) { return Plane(planes_ + plane, row); }
  GNN_INLINE LocalTensor<T> Spare() { return tiles_.Get<T>(2 * planes_); }
  GNN_INLINE bool HasArg() const { return kind_ == FoldKind::kArgMin || kind_ == FoldKind::kArgMax; }

  // Completes the states of items whose values are in plane 0. The caller supplies positions, and attention's rows.
  GNN_INLINE void Lift(int32_t row, int32_t rows) {
    const int32_t count = rows * pitch_;
    if (HasExp()) {
      Fill(Plane(1, row), T{1}, count);
    } else if (HasMoments()) {
      if constexpr (kSame<T, float>) LiftMoments(row, count);
    } else if constexpr (kSame<T, int64_t>) {
      if (kind_ == FoldKind::kMean && planes_ == 2) SplitHalves(Plane(0, row), Plane(1, row), Rows(rows));
    }
  }

  // Merges `rows` states into the first of them.
  __aicore__ inline void Merge(int32_t row, int32_t rows) {
    if constexpr (kSame<T, float>) {
      if (HasExp()) return MergeExp(row, rows);
      if (HasMoments()) return MergeMoments(row, rows);
    }
    if (HasArg()) return MergeArg(row, rows);
    for (int32_t plane = 0; plane < planes_; ++plane) Collapse(Op(), Plane(plane, row), Rows(rows));
  }

  // Copies a state to row 0.
  GNN_INLINE void Carry(int32_t row) {
    for (int32_t plane = 0; plane < planes_; ++plane) Copy(Plane(plane, 0), Plane(plane, row), pitch_);
  }

  // Makes the state at `row`, or that of an empty segment when `size` is 0, result number `result`.
  GNN_INLINE void Keep(int32_t result, int32_t row, int64_t size) {
    sizes_[result] = size;
    for (int32_t plane = 0; plane < planes_; ++plane) {
      if (size > 0) {
        Copy(Result(plane, result), Plane(plane, row), pitch_);
      } else if (plane == 1 && HasArg()) {
        Fill(As<Word<T>>(Result(plane, result)), NoPosition(), pitch_);
      } else {
        Fill(Result(plane, result), plane == 0 ? Empty() : T{0}, pitch_);
      }
    }
  }

  // Turns the first `results` results into the kind's outputs. The starting values, if any, are in Spare().
  __aicore__ inline void Finish(int32_t results) {
    if constexpr (kSame<T, int64_t>) {
      if (kind_ == FoldKind::kMean) return FinishIntegerMean(results);
    }
    if (fold_.start.bytes != 0) MergeStart(results);
    if constexpr (kSame<T, float>) FinishFloat(results);
  }

 private:
  static constexpr int64_t kHalf = int64_t{1} << 32;

  GNN_INLINE Extent Rows(int32_t rows) const { return {rows, columns_.width, pitch_}; }
  GNN_INLINE bool HasExp() const { return kind_ >= FoldKind::kExpSum && kind_ <= FoldKind::kAttention; }
  GNN_INLINE bool HasMoments() const { return kind_ >= FoldKind::kMoments; }
  GNN_INLINE Word<T> NoPosition() const { return static_cast<Word<T>>(fold_.segments.length); }

  GNN_INLINE Binary Op() const {
    if (kind_ == FoldKind::kMin || kind_ == FoldKind::kArgMin) return Binary::kMin;
    if (kind_ == FoldKind::kMax || kind_ == FoldKind::kArgMax || HasExp() || HasMoments()) return Binary::kMax;
    return kind_ == FoldKind::kMul ? Binary::kMul : Binary::kAdd;
  }

  // An empty segment is 0 or 1. With a starting value it must leave that unchanged, even a -0.0.
  GNN_INLINE T Empty() const {
    if (Op() == Binary::kMul) return 1;
    if (fold_.start.bytes == 0 && !HasExp()) return 0;
    if (Op() == Binary::kAdd) return -T{0};
    return Op() == Binary::kMin ? kHighest<T> : kLowest<T>;
  }

  // The extreme of plane 0 in each of `rows` rows of scratch tile 0.
  GNN_INLINE LocalTensor<T> Extreme(int32_t row, int32_t rows) {
    const LocalTensor<T> best = tiles_.Scratch<T>(0);
    Copy(best, Plane(0, row), rows * pitch_);
    Collapse(Op(), best, Rows(rows));
    Replicate(best, rows, pitch_);
    return best;
  }

  GNN_INLINE void MergeArg(int32_t row, int32_t rows) {
    if (rows == 1) return;
    const int32_t count = rows * pitch_;
    const LocalTensor<T> value = Plane(0, row), best = Extreme(row, rows);
    const LocalTensor<Word<T>> position = As<Word<T>>(Plane(1, row)), winner = tiles_.Scratch<Word<T>>(1);
    Fill(winner, kHighest<Word<T>>, count);
    tiles_.Choose(winner, value, best, position, winner, Rows(rows));
    // A NaN equals nothing, and wins.
    if constexpr (kSame<T, float>) tiles_.Choose(winner, value, value, winner, position, Rows(rows));
    Collapse(Binary::kMin, winner, Rows(rows));
    Copy(position, winner, pitch_);
    Copy(value, best, pitch_);
  }

  GNN_INLINE void MergeStart(int32_t results) {
    const LocalTensor<T> start = Spare(), value = Result(0);
    Apply(Op(), value, start, value, Rows(results));
    if (!HasArg()) return;
    const LocalTensor<Word<T>> position = As<Word<T>>(Result(1)), none = tiles_.Scratch<Word<T>>(0);
    Fill(none, NoPosition(), results * pitch_);
    tiles_.Choose(position, start, value, none, position, Rows(results));
    if constexpr (kSame<T, float>) tiles_.Choose(position, start, start, position, none, Rows(results));
  }

  GNN_INLINE void MergeExp(int32_t row, int32_t rows) {
    const int32_t count = rows * pitch_;
    const LocalTensor<T> top = Extreme(row, rows), scale = tiles_.Scratch<T>(1);
    // A finite top gives states of -inf the scale 0, where -inf - -inf would give NaN.
    vec::Maxs(scale, top, kLowestFloat, count);
    vec::Sub(scale, Plane(0, row), scale, count);
    vec::Exp(scale, scale, count);
    for (int32_t plane = 1; plane < planes_; ++plane) {
      vec::Mul(Plane(plane, row), Plane(plane, row), scale, count);
      Collapse(Binary::kAdd, Plane(plane, row), Rows(rows));
    }
    Copy(Plane(0, row), top, pitch_);
  }

  GNN_INLINE void LiftMoments(int32_t row, int32_t count) {
    const LocalTensor<T> unit = Plane(0, row), pivot = Plane(1, row), inverse = tiles_.Scratch<T>(0);
    Copy(pivot, unit, count);
    UnitOf(unit, pivot, count);
    InvertUnit(inverse, unit, count);
    vec::Mul(pivot, pivot, inverse, count);
    for (int32_t plane = 2; plane < planes_; ++plane) Fill(Plane(plane, row), plane == 4 ? 1.0f : 0.0f, count);
  }

  // Brings states of moments to the largest of their units.
  GNN_INLINE void ShareUnit(int32_t row, int32_t rows) {
    const int32_t count = rows * pitch_;
    const LocalTensor<T> top = Extreme(row, rows), ratio = tiles_.Scratch<T>(1);
    InvertUnit(ratio, top, count);
    vec::Mul(ratio, ratio, Plane(0, row), count);
    for (int32_t plane = 1; plane <= 3; ++plane) vec::Mul(Plane(plane, row), Plane(plane, row), ratio, count);
    vec::Mul(Plane(3, row), Plane(3, row), ratio, count);
    Copy(Plane(0, row), top, pitch_);
  }

  // Means are kept relative to a value of the segment, so a large mean cancels exactly.
  GNN_INLINE void MergeMoments(int32_t row, int32_t rows) {
    if (rows == 1) return;
    ShareUnit(row, rows);
    const int32_t count = rows * pitch_;
    const LocalTensor<T> pivot = Plane(1, row), mean = Plane(2, row), squares = Plane(3, row), size = Plane(4, row);
    const LocalTensor<T> common = tiles_.Scratch<T>(0), total = tiles_.Scratch<T>(1);
    Copy(common, pivot, pitch_);
    Replicate(common, rows, pitch_);
    vec::Sub(common, pivot, common, count);
    vec::Add(mean, mean, common, count);

    Copy(total, size, count);
    Collapse(Binary::kAdd, total, Rows(rows));
    vec::Mul(common, mean, size, count);
    Collapse(Binary::kAdd, common, Rows(rows));
    vec::Div(common, common, total, pitch_);
    Replicate(common, rows, pitch_);

    vec::Sub(mean, mean, common, count);
    vec::Mul(mean, mean, mean, count);
    vec::Mul(mean, mean, size, count);
    vec::Add(squares, squares, mean, count);
    Collapse(Binary::kAdd, squares, Rows(rows));
    Copy(mean, common, pitch_);
    Copy(size, total, pitch_);
  }

  GNN_INLINE void FinishFloat(int32_t results) {
    const int32_t count = results * pitch_;
    const LocalTensor<T> spare = Spare();
    if (kind_ == FoldKind::kMean) {
      for (int32_t i = 0; i < results; ++i) Fill(spare[i * pitch_], static_cast<T>(Greatest(sizes_[i], 1)), pitch_);
      vec::Div(Result(0), Result(0), spare, count);
    } else if (kind_ == FoldKind::kLogSumExp) {
      vec::Ln(spare, Result(1), count);
      vec::Add(spare, spare, Result(0), count);
      tiles_.Overrule(spare, Result(0), kInfinity, kInfinity, count);
      Copy(Result(0), spare, count);
    } else if (kind_ == FoldKind::kAttention) {
      vec::Div(spare, Result(2), Result(1), count);
      tiles_.Overrule(spare, Result(0), -kInfinity, 0.0f, count);
      Copy(Result(0), spare, count);
    } else if (HasMoments()) {
      vec::Adds(spare, Result(4), -fold_.correction, count);
      vec::Maxs(spare, spare, 1.0f, count);
      vec::Div(Result(3), Result(3), spare, count);
      vec::Sqrt(Result(3), Result(3), count);
      if (kind_ == FoldKind::kStd) return vec::Mul(Result(0), Result(0), Result(3), count);
      vec::Mul(Result(3), Result(3), spare, count);
      InvertUnit(Result(0), Result(0), count);
    }
  }

  GNN_INLINE static void SplitHalves(const LocalTensor<T> &low, const LocalTensor<T> &high, const Extent &extent) {
    const ScalarScope scalar;
    for (const int32_t i : extent) {
      const int64_t value = low.GetValue(i);
      low.SetValue(i, value & (kHalf - 1));
      high.SetValue(i, value >> 32);
    }
  }

  GNN_INLINE static int64_t FloorDiv(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
  }

  // Neither chip has a vector division that floors. int64 sums are divided half by half, so they never wrap.
  GNN_INLINE void FinishIntegerMean(int32_t results) {
    const LocalTensor<T> out = Result(0), highs = Result(planes_ - 1), starts = Spare();
    const ScalarScope scalar;
    for (const int32_t i : Rows(results)) {
      const int64_t size = Greatest(sizes_[i / pitch_], 1), start = fold_.start.bytes != 0 ? starts.GetValue(i) : 0;
      if (planes_ == 1) {
        out.SetValue(i, static_cast<int32_t>(FloorDiv(out.GetValue(i) + start, size)));
        continue;
      }
      const int64_t low = out.GetValue(i) + (start & (kHalf - 1));
      const int64_t high = highs.GetValue(i) + (start >> 32) + (low >> 32);
      const int64_t quotient = FloorDiv(high, size), rest = (high - quotient * size) * kHalf + (low & (kHalf - 1));
      out.SetValue(i, static_cast<int64_t>((static_cast<uint64_t>(quotient) << 32) + rest / size));
    }
  }

  const Fold &fold_;
  FoldKind kind_;
  int32_t planes_, pitch_;
  const Columns &columns_;
  Tiles &tiles_;
  int64_t sizes_[kMaxRows];
};

}  // namespace gnn::ascend
