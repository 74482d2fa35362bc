// The one random generator, in plain integer code that CPU and AscendC kernels share.
#pragma once

#include <cstdint>

// kernel/ascend/device/core.h makes this code device code, and so is included first there.
#ifndef GNN_SHARED
#define GNN_SHARED
#endif

namespace gnn {

// SplitMix64 (Steele, Lea and Flood, 2014): number n of a stream is a hash of its key and n. Each piece of work takes
// the stream of its own position, so what it draws does not depend on the thread or the core that does it.
class Random {
 public:
  GNN_SHARED inline Random(int64_t seed, int64_t stream)
      : state_(At(At(0, static_cast<uint64_t>(seed)), static_cast<uint64_t>(stream))) {}

  // A stream for one part of this stream's work.
  GNN_SHARED inline Random Part(int64_t part) const { return {static_cast<int64_t>(state_), part}; }

  GNN_SHARED inline uint64_t Next() { return Hash(state_ += kStep); }

  // From 0 to below `bound`, with a bias under bound / 2^64. The scalar unit of an NPU has no 128-bit product.
  GNN_SHARED inline int64_t Below(int64_t bound) {
    constexpr uint64_t kLow = 0xffffffff;
    const uint64_t a = Next(), b = static_cast<uint64_t>(bound);
    const uint64_t middle = (a >> 32) * (b & kLow) + ((a & kLow) * (b & kLow) >> 32);
    const uint64_t carry = (a & kLow) * (b >> 32) + (middle & kLow);
    return static_cast<int64_t>((a >> 32) * (b >> 32) + (middle >> 32) + (carry >> 32));
  }

 private:
  static constexpr uint64_t kStep = 0x9e3779b97f4a7c15;

  GNN_SHARED static inline uint64_t Hash(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }
  GNN_SHARED static inline uint64_t At(uint64_t key, uint64_t number) { return Hash(key + (number + 1) * kStep); }

  uint64_t state_;
};

}  // namespace gnn
