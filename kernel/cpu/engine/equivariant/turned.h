// A node's features lie channel by channel. The loops want them turned: component by component, with the channels in
// the lanes, and zeros up to a whole vector.
#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {

// Each distinct block has its own place in a turned row, so blocks may overlap in the plain one.
template <class A>
class TurnedLayout {
  static constexpr int kCount = kLanes<A>;

 public:
  // From one component of a block to the next.
  static int64_t Pitch(int64_t channels) { return (channels + kCount - 1) / kCount * kCount; }

  // Returns where the block starts in a turned row.
  int64_t Add(int64_t start, int64_t components, int64_t channels) {
    const auto [block, is_new] = blocks_.insert({{start, components, channels}, width_});
    if (is_new) width_ += components * Pitch(channels);
    return block->second;
  }
  int64_t width() const { return width_; }

  void Turn(const A *row, A *turned) const { Move<true>(row, turned); }
  // Adds to `row`.
  void TurnBack(const A *turned, A *row) const { Move<false>(turned, row); }

 private:
  template <bool kTurns>
  void Move(const A *source, A *target) const {
    for (const auto &[block, place] : blocks_) {
      const auto [start, components, channels] = block;
      const A *const from = source + (kTurns ? start : place);
      A *const to = target + (kTurns ? place : start);
      const int64_t pitch = Pitch(channels), whole = channels / kCount * kCount;
      int64_t done = 0;
      Unroll<4>([&, components = components](auto degree) GNN_LAMBDA {
        if (components == 2 * degree + 1) MoveVectors<kTurns, 2 * degree + 1>(from, to, done = whole, pitch);
      });
      for (int64_t i = 0; done < channels && i < components; ++i) {
        if constexpr (kTurns) {
          Store(to + (i + 1) * pitch - kCount, Vec<A>{});
          for (int64_t u = done; u < channels; ++u) to[i * pitch + u] = from[u * components + i];
        } else {
          for (int64_t u = done; u < channels; ++u) to[u * components + i] += from[i * pitch + u];
        }
      }
    }
  }

  // With an odd number of components, the channels of one lie in different lanes of the plain vectors. So a blend of
  // those and one shuffle collect them.
  template <bool kTurns, int kComponents>
  static void MoveVectors(const A *from, A *to, int64_t channels, int64_t pitch) {
    constexpr auto kLane = Iota<Int<A>>();
    for (int64_t u = 0; u < channels; u += kCount) {
      Vec<A> parts[kComponents];
      Unroll<kComponents>([&](auto i) GNN_LAMBDA {
        parts[i] = kTurns
                       ? Load(from + u * kComponents + i * kCount)
                       : Permute(Load(from + i * pitch + u), (kLane - i.value) * Inverse(kComponents) & (kCount - 1));
      });
      Unroll<kComponents>([&](auto i) GNN_LAMBDA {
        Vec<A> blend = parts[0];
        Unroll<kComponents - 1>([&](auto before) GNN_LAMBDA {
          constexpr int kPart = before + 1, kPlain = kTurns ? kPart : i.value, kComponent = kTurns ? i.value : kPart;
          blend = (kLane + kPlain * kCount) % kComponents == kComponent ? parts[kPart] : blend;
        });
        if constexpr (kTurns) {
          Store(to + i * pitch + u, Permute(blend, (kLane * kComponents + i.value) & (kCount - 1)));
        } else {
          A *const plain = to + u * kComponents + i * kCount;
          Store(plain, Load(plain) + blend);
        }
      });
    }
  }

  // Of an odd number, modulo 16.
  static constexpr int Inverse(int odd) { return odd * odd * odd; }

  // By (start, components, channels).
  std::map<std::array<int64_t, 3>, int64_t> blocks_;
  int64_t width_ = 0;
};

}  // namespace gnn::cpu::GNN_ISA
