// The loops of a TensorProduct, over edges that share a row. The coefficients are applied once for all of them:
//
//   out[k] = sum C[i, j, k] * T[i, j],  where T[i, j] = sum over the edges of weight * x[i] * y[j]
//
// and the other derivatives read G[i, j] = sum C[i, j, k] * grad[k]. Channels are in the lanes throughout.
#pragma once

#include <vector>

#include "kernel/common/products/paths.h"
#include "kernel/cpu/engine/equivariant/turned.h"
#include "kernel/cpu/engine/rows/prefetch.h"

namespace gnn::cpu::GNN_ISA {

// The most edges of a row that the loops take together, and how many edges ahead their rows are prefetched.
// Prefetching the weights gains 1.12 on 128x0e+64x1o+32x2e, on Ice Lake.
constexpr int64_t kBatchEdges = 16, kEdgeLead = 12;
// A sum moves to doubles after so many edges.
constexpr int64_t kLongSumEdges = 256;
// The vectors of channels that fit the registers beside so many components of y.
constexpr int PieceVectors(Isa isa, int components) {
  return (isa == Isa::kAvx512 || isa == Isa::kNeon ? 4 : 2) / (components > 5 ? 2 : 1);
}

// One edge's rows. Those of x and x_grad are turned, and a vector may be read past the end of `weight`.
template <class A>
struct EdgeRows {
  const A *x, *y, *weight;
  // y_sums has a vector for each column of y, whose lanes are still to be added.
  A *x_grad, *y_sums, *weight_grad;
  // Those of an edge that comes later, to prefetch.
  const void *later_weight, *later_weight_grad;
};

// As many of a path's channels and of its components of y as the registers hold.
template <class A>
struct Piece {
  // A coefficient that is not 0, and where its k lies in a turned block.
  struct Term {
    int64_t offset;
    A value;
  };
  using Loop = void (*)(const Piece &, const EdgeRows<A> *first, const EdgeRows<A> *end, A *turned_row);

  // Where it starts in each row.
  int64_t x, y, weight, out;
  int64_t x_dim, pitch, channels;
  // Whether an earlier piece has the same weights.
  bool shares_weight;
  // The terms of the nth (i, j) are bounds[n] to bounds[n + 1].
  const Term *const *bounds;
  Loop add_out, add_grads, add_grads_with_y;
};

// GCC would otherwise keep `offset` plus each vector's distance in a register of its own, and run out of them.
template <class T>
GNN_INLINE T *At(T *row, int64_t offset) {
  row += offset;
  asm("" : "+r"(row));
  return row;
}

// For a vector with two uses, which GCC would load for each. Gain 1.29 on NequIP's gradients in the cache, on Ice Lake.
template <class V>
GNN_INLINE V LoadedOnce(V value) {
#if defined(__AVX512F__) || defined(GNN_ISA_AVX2)
  asm("" : "+v"(value));
#endif
  return value;
}

template <class A, int kJ, int kVectors>
struct PieceLoops {
  static constexpr int kCount = kLanes<A>, kLines = (kVectors * kVectorBytes + kCacheLine - 1) / kCacheLine;

  static void AddOut(const Piece<A> &piece, const EdgeRows<A> *first, const EdgeRows<A> *end, A *out) {
    const int64_t y = piece.y, weight = piece.weight, x_dim = piece.x_dim;
    for (int64_t i = 0, x = piece.x; i < x_dim; ++i, x += piece.pitch) {
      Vec<A> sums[kJ][kVectors];
      Unroll<kJ * kVectors>([&](auto n) GNN_LAMBDA { sums[n / kVectors][n % kVectors] = Vec<A>{}; });
      for (const EdgeRows<A> *edge = first; edge != end; ++edge) {
        for (int64_t line = i; line < kLines; line += x_dim)
          Prefetch<2>(edge->later_weight, weight * sizeof(A) + line * kCacheLine);
        const A *const weights = At(edge->weight, weight), *const own = At(edge->x, x), *const factors = At(edge->y, y);
        Vec<A> weighted[kVectors];
        Unroll<kVectors>([&](auto v) GNN_LAMBDA { weighted[v] = Load(weights + v * kCount) * Load(own + v * kCount); });
        Unroll<kJ>([&](auto j) GNN_LAMBDA {
          const Vec<A> factor = Splat(factors[j]);
          Unroll<kVectors>([&](auto v) GNN_LAMBDA { sums[j][v] += weighted[v] * factor; });
        });
      }
      const auto *const bounds = piece.bounds + i * kJ;
      A *const block = out + piece.out;
      Unroll<kJ>([&](auto j) GNN_LAMBDA {
        for (auto term = bounds[j], last = bounds[j + 1]; term != last; ++term) {
          A *const to = block + term->offset;
          const Vec<A> factor = Splat(term->value);
          Unroll<kVectors>([&](auto v)
                               GNN_LAMBDA { Store(to + v * kCount, Load(to + v * kCount) + sums[j][v] * factor); });
        }
      });
    }
  }

  template <bool kWithY>
  static void AddGrads(const Piece<A> &shared, const EdgeRows<A> *first, const EdgeRows<A> *end, A *grad) {
    const Piece<A> piece = shared;
    Vec<A> coupled[kMostComponents * kJ][kVectors];
    for (int64_t n = 0; n < piece.x_dim * kJ; ++n) {
      Vec<A> sums[kVectors] = {};
      for (auto term = piece.bounds[n]; term != piece.bounds[n + 1]; ++term) {
        Unroll<kVectors>(
            [&](auto v) GNN_LAMBDA { sums[v] += Load(grad + piece.out + term->offset + v * kCount) * term->value; });
      }
      Unroll<kVectors>([&](auto v) GNN_LAMBDA { coupled[n][v] = sums[v]; });
    }
    const bool is_short = kVectors == 1 && piece.channels < kCount;
    for (const EdgeRows<A> *edge = first; edge != end; ++edge) {
      Prefetch<2, kVectors * kVectorBytes>(edge->later_weight, piece.weight * sizeof(A));
      Prefetch<2, kVectors * kVectorBytes>(edge->later_weight_grad, piece.weight * sizeof(A));
      const A *const weight = At(edge->weight, piece.weight), *const factors = At(edge->y, piece.y);
      const A *x = edge->x + piece.x;
      A *x_grad = edge->x_grad + piece.x;
      A *const weight_grad = edge->weight_grad + piece.weight, *const y_sums = edge->y_sums + piece.y * kCount;
      Vec<A> weights[kVectors], by_weight[kVectors] = {}, y[kJ], by_y[kJ] = {};
      Unroll<kVectors>([&](auto v) GNN_LAMBDA { weights[v] = Load(weight + v * kCount); });
      if (is_short) weights[0] = Iota<Int<A>>() < static_cast<Int<A>>(piece.channels) ? weights[0] : Vec<A>{};
      Unroll<kJ>([&](auto j) GNN_LAMBDA { y[j] = Splat(factors[j]); });
      for (int64_t i = 0; i < piece.x_dim; ++i, x += piece.pitch, x_grad += piece.pitch) {
        Unroll<kVectors>([&](auto v) GNN_LAMBDA {
          const Vec<A> own = LoadedOnce(Load(x + v * kCount)), weighted = own * weights[v];
          Vec<A> pulled{};
          Unroll<kJ>([&](auto j) GNN_LAMBDA {
            const Vec<A> factor = kWithY ? LoadedOnce(coupled[i * kJ + j][v]) : coupled[i * kJ + j][v];
            pulled += factor * y[j];
            if constexpr (kWithY) by_y[j] += factor * weighted;
          });
          by_weight[v] += pulled * own;
          Store(x_grad + v * kCount, Load(x_grad + v * kCount) + pulled * weights[v]);
        });
      }
      if constexpr (kWithY) {
        Unroll<kJ>([&](auto j) GNN_LAMBDA { Store(y_sums + j * kCount, Load(y_sums + j * kCount) + by_y[j]); });
      }
      Unroll<kVectors>([&](auto v) GNN_LAMBDA {
        A *const to = weight_grad + v * kCount;
        if (piece.shares_weight) by_weight[v] += is_short ? LoadBefore(to, to + piece.channels) : Load(to);
        is_short ? StoreFirst(to, by_weight[v], piece.channels) : Store(to, by_weight[v]);
      });
    }
  }
};

// The paths, cut into pieces.
template <class A>
class Pieces {
 public:
  Pieces(const std::vector<Path> &paths, const A *coefficients, int64_t coefficient_count) {
    // Pieces point into these.
    terms_.reserve(coefficient_count), bounds_.reserve(2 * coefficient_count);
    for (const Path &path : paths) {
      Piece<A> piece{};
      piece.x = x.Add(path.x_start, path.x_dim, path.channels);
      piece.out = out.Add(path.out_start, path.out_dim, path.channels);
      piece.weight = path.weight_start, piece.x_dim = path.x_dim, piece.pitch = x.Pitch(path.channels);
      for (int64_t j = 0, count; j < path.y_dim; j += count) {
        count = std::min<int64_t>((path.y_dim - j - 1) / 2 * 2 + 1, kMostJ);
        piece.y = path.y_start + j, piece.shares_weight = j > 0;
        piece.bounds = ListTerms(path, coefficients + path.coefficient_start, j, count);
        Unroll<kMostJ / 2 + 1>([&](auto degree) {
          if (count == 2 * degree + 1)
            CutChannels<2 * degree + 1, PieceVectors(kIsa, 2 * degree + 1)>(piece, path.channels);
        });
      }
    }
  }
  Pieces(const Pieces &) = delete;

  TurnedLayout<A> x, out;
  std::vector<Piece<A>> list;

 private:
  using Term = typename Piece<A>::Term;
  static constexpr int kMostJ = 7;

  const Term *const *ListTerms(const Path &path, const A *coefficients, int64_t first_j, int64_t count) {
    const size_t first = bounds_.size();
    bounds_.push_back(terms_.data() + terms_.size());
    for (int64_t i = 0; i < path.x_dim; ++i) {
      for (int64_t j = first_j; j < first_j + count; ++j) {
        for (int64_t k = 0; k < path.out_dim; ++k) {
          const A value = coefficients[(i * path.y_dim + j) * path.out_dim + k];
          if (value != 0) terms_.push_back({k * x.Pitch(path.channels), value});
        }
        bounds_.push_back(terms_.data() + terms_.size());
      }
    }
    return &bounds_[first];
  }

  template <int kJ, int kVectors>
  void CutChannels(Piece<A> piece, int64_t channels) {
    using Loops = PieceLoops<A, kJ, kVectors>;
    constexpr int64_t kStep = kVectors * kLanes<A>;
    piece.add_out = Loops::AddOut;
    piece.add_grads = Loops::template AddGrads<false>, piece.add_grads_with_y = Loops::template AddGrads<true>;
    for (; channels >= (kVectors > 1 ? kStep : 1); channels -= kStep) {
      piece.channels = std::min(channels, kStep);
      list.push_back(piece);
      piece.x += kStep, piece.weight += kStep, piece.out += kStep;
    }
    if constexpr (kVectors > 1) CutChannels<kJ, std::is_same_v<A, float> ? kVectors / 2 : 1>(piece, channels);
  }

  std::vector<Term> terms_;
  std::vector<const Term *> bounds_;
};

}  // namespace gnn::cpu::GNN_ISA
