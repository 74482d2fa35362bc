// Element-wise work on float, int32 and int64 tensors in UB. The 910B has no 64-bit vector arithmetic and loops.
// Counts are positive, and operands either coincide or are disjoint.
#pragma once

#include "kernel/ascend/device/instructions.h"

namespace gnn::ascend {

constexpr float kInfinity = __builtin_inff();
constexpr float kLowestFloat = -__FLT_MAX__;

template <class T>
constexpr bool kIsScalar = sizeof(T) == sizeof(int64_t) && !kIs950;

// The integer type of T's size, which holds positions beside values.
template <class T>
struct WordOf {
  using Type = int32_t;
};
template <>
struct WordOf<int64_t> {
  using Type = int64_t;
};
template <class T>
using Word = typename WordOf<T>::Type;

template <class T>
constexpr T kHighest = sizeof(T) == sizeof(int64_t) ? static_cast<T>(INT64_MAX) : static_cast<T>(INT32_MAX);
template <>
inline constexpr float kHighest<float> = kInfinity;
template <class T>
constexpr T kLowest = -kHighest<T> - 1;

template <class U, class T>
GNN_INLINE LocalTensor<U> As(const LocalTensor<T> &tensor) {
  return tensor.template ReinterpretCast<U>();
}

// Rows of a tile. Vector instructions run over the padding between them, and scalar loops, which iterate over an
// Extent, skip it.
struct Extent {
  int32_t rows, width, pitch;

  struct Iterator {
    int32_t row_start, column, width, pitch;

    GNN_INLINE int32_t operator*() const { return row_start + column; }
    GNN_INLINE bool operator!=(const Iterator &end) const { return row_start != end.row_start; }
    GNN_INLINE void operator++() {
      if (++column < width) return;
      column = 0;
      row_start += pitch;
    }
  };

  GNN_INLINE static Extent Flat(int32_t count) { return {1, count, count}; }
  GNN_INLINE int32_t Count() const { return rows * pitch; }
  GNN_INLINE Iterator begin() const { return {0, 0, width, pitch}; }
  GNN_INLINE Iterator end() const { return {Count(), 0, width, pitch}; }
};

// Orders the scalar reads and writes of UB in its scope against vector instructions.
struct ScalarScope {
  GNN_INLINE ScalarScope() { Sync<HardEvent::V_S>(); }
  GNN_INLINE ~ScalarScope() { Sync<HardEvent::S_V>(); }
};

// Bit for bit. The bytes must make whole 32-bit words.
template <class T>
GNN_INLINE void Copy(const LocalTensor<T> &to, const LocalTensor<T> &from, int32_t count) {
  vec::CopyWords(As<int32_t>(to), As<int32_t>(from), static_cast<int32_t>(count * sizeof(T) / 4));
}

template <class T>
GNN_INLINE void Fill(const LocalTensor<T> &to, T value, int32_t count) {
  if constexpr (kIsScalar<T>) {
    if (value == 0) return Fill(As<int32_t>(to), int32_t{0}, 2 * count);
    const ScalarScope scalar;
    for (int32_t i = 0; i < count; ++i) to.SetValue(i, value);
  } else {
    vec::Duplicate(to, value, count);
  }
}

enum class Binary { kAdd, kMul, kMin, kMax };

// Integers wrap, and a NaN wins kMin and kMax.
template <class T>
GNN_INLINE void Apply(Binary op, const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<T> &b,
                      const Extent &extent) {
  if constexpr (kIsScalar<T>) {
    const ScalarScope scalar;
    for (const int32_t i : extent) {
      const int64_t x = a.GetValue(i), y = b.GetValue(i);
      const uint64_t u = x, v = y;
      if (op == Binary::kAdd || op == Binary::kMul) {
        to.SetValue(i, static_cast<int64_t>(op == Binary::kAdd ? u + v : u * v));
      } else {
        to.SetValue(i, op == Binary::kMin ? Least(x, y) : Greatest(x, y));
      }
    }
  } else if (op == Binary::kAdd) {
    vec::Add(to, a, b, extent.Count());
  } else if (op == Binary::kMul) {
    vec::Mul(to, a, b, extent.Count());
  } else if (op == Binary::kMin) {
    vec::Min(to, a, b, extent.Count());
  } else {
    vec::Max(to, a, b, extent.Count());
  }
}

// Whether one strided call for each 64 columns takes fewer calls than doubling or halving the rows would.
GNN_INLINE bool SuitsStrides(int32_t rows, int32_t words) {
  return rows > 2 && words <= 8 * vec::kRepeatLanes && rows > 1 << (words - 1) / vec::kRepeatLanes;
}

// Reduces `rows` rows of 32-bit elements, at most 255 and `pitch` apart, into `total`, in order.
template <class T>
GNN_INLINE void Accumulate(Binary op, const LocalTensor<T> &total, const LocalTensor<T> &first, const Extent &extent) {
  const vec::Strides fixed{1, 0}, moving{1, extent.pitch / vec::kBlockLanes};
  for (int32_t at = 0; at < extent.width; at += vec::kRepeatLanes) {
    const LocalTensor<T> to = total[at], from = first[at];
    const auto lanes = static_cast<int32_t>(Least(vec::kRepeatLanes, extent.width - at));
    if (op == Binary::kAdd) vec::AddStrided(to, fixed, from, moving, to, fixed, lanes, extent.rows);
    if (op == Binary::kMul) vec::MulStrided(to, fixed, from, moving, to, fixed, lanes, extent.rows);
    if (op == Binary::kMin) vec::MinStrided(to, fixed, from, moving, to, fixed, lanes, extent.rows);
    if (op == Binary::kMax) vec::MaxStrided(to, fixed, from, moving, to, fixed, lanes, extent.rows);
  }
}

// Reduces the rows into the first, and leaves the others changed.
template <class T>
__aicore__ inline void Collapse(Binary op, const LocalTensor<T> &tile, const Extent &extent) {
  if constexpr (sizeof(T) == sizeof(int32_t)) {
    if (SuitsStrides(extent.rows, extent.pitch)) {
      return Accumulate(op, tile, tile[extent.pitch], {extent.rows - 1, extent.width, extent.pitch});
    }
  }
  for (int32_t rows = extent.rows; rows > 1;) {
    const int32_t kept = (rows + 1) / 2;
    Apply(op, tile, tile, tile[kept * extent.pitch], {rows - kept, extent.width, extent.pitch});
    rows = kept;
  }
}

// Fills `rows` rows of `words` words, bit for bit. With a block stride of 0, each takes one block of `from` throughout.
GNN_INLINE void CopyStrided(const LocalTensor<int32_t> &to, const LocalTensor<int32_t> &from, vec::Strides of_from,
                            int32_t rows, int32_t words) {
  for (int32_t row = 0; row < rows; row += vec::kMostRepeats) {
    const auto repeats = static_cast<int32_t>(Least(vec::kMostRepeats, rows - row));
    for (int32_t at = 0; at < words; at += vec::kRepeatLanes) {
      const LocalTensor<int32_t> source = from[row * of_from.repeat * vec::kBlockLanes + at * of_from.block];
      vec::MaxStrided(to[row * words + at], {1, words / vec::kBlockLanes}, source, of_from, source, of_from,
                      static_cast<int32_t>(Least(vec::kRepeatLanes, words - at)), repeats);
    }
  }
}

// Copies the first row into the `rows` - 1 after it.
template <class T>
GNN_INLINE void Replicate(const LocalTensor<T> &tile, int32_t rows, int32_t pitch) {
  const auto words = static_cast<int32_t>(pitch * sizeof(T) / sizeof(int32_t));
  if (SuitsStrides(rows, words))
    return CopyStrided(As<int32_t>(tile)[words], As<int32_t>(tile), {1, 0}, rows - 1, words);
  for (int32_t done = 1; done < rows; done *= 2) {
    Copy(tile[done * pitch], tile, static_cast<int32_t>(Least(done, rows - done)) * pitch);
  }
}

// Fills row i of `to` with values[i]. The pitch is whole blocks, and at most 255 of them. It changes `blocks`, and up
// to seven blocks past the end of that or of `to`.
template <class T>
GNN_INLINE void Broadcast(const LocalTensor<T> &to, const LocalTensor<T> &values, const LocalTensor<T> &blocks,
                          int32_t rows, int32_t pitch) {
  if (pitch == vec::kBlockLanes) return vec::FillBlocks(to, values, rows);
  vec::FillBlocks(blocks, values, rows);
  CopyStrided(As<int32_t>(to), As<int32_t>(blocks), {0, 1}, rows, pitch);
}

// Adds the sum of each of the tile's rows to an element of `sums`, changing `spare`.
GNN_INLINE void AddRowSums(const LocalTensor<float> &sums, const LocalTensor<float> &tile,
                           const LocalTensor<float> &spare, const Extent &extent) {
  if (extent.width == vec::kBlockLanes && extent.pitch == vec::kBlockLanes) {
    vec::SumBlocks(spare, tile, {1, 8}, vec::kRepeatLanes, Align(extent.rows, 8) / 8);
    return vec::Add(sums, sums, spare, extent.rows);
  }
  for (int32_t at = 0; at < extent.width; at += vec::kRepeatLanes) {
    vec::SumRows(spare, tile[at], extent.rows, static_cast<int32_t>(Least(vec::kRepeatLanes, extent.width - at)),
                 extent.pitch);
    vec::Add(sums, sums, spare, extent.rows);
  }
}

// z = z > 0 ? z : slope * z, changing `spare`.
GNN_INLINE void LeakyRelu(const LocalTensor<float> &z, float slope, const LocalTensor<float> &spare, int32_t count) {
  vec::Mins(spare, z, 0.0f, count);
  vec::Muls(spare, spare, slope, count);
  vec::Maxs(z, z, 0.0f, count);
  vec::Add(z, z, spare, count);
}

}  // namespace gnn::ascend
