// How the edges of one row are drawn. It is integer code that CPU and AscendC kernels share, so both draw the same.
#pragma once

#include <cstdint>

#include "kernel/common/array.h"
#include "kernel/common/drawing/random.h"

namespace gnn {

constexpr int64_t kTakeAll = -1;
// Counts stop here, far past any memory, so that the sum of two cannot overflow.
constexpr int64_t kMostSamples = (int64_t{1} << 62) - 1;

GNN_SHARED inline int64_t AddCounts(int64_t a, int64_t b) { return a + b < kMostSamples ? a + b : kMostSamples; }

// How many edges a row gives, of which `available` may be drawn.
GNN_SHARED inline int64_t SampleCount(int64_t available, int64_t fanout, bool replace) {
  if (fanout == kTakeAll || available == 0 || (!replace && available < fanout)) return available;
  return fanout < kMostSamples ? fanout : kMostSamples;
}

// Floyd's algorithm, for so few that a search of the earlier ones beats a table.
constexpr int32_t kFewSamples = 32;

template <class Sink>
GNN_SHARED inline void ChooseFew(Random &random, int64_t first, int64_t length, int64_t count, Sink &sink) {
  int64_t chosen[kFewSamples];
  for (int64_t i = 0; i < count; ++i) {
    const int64_t top = length - count + i, drawn = random.Below(top + 1);
    bool is_taken = false;
    for (int64_t earlier = 0; earlier < i; ++earlier) is_taken |= chosen[earlier] == drawn;
    chosen[i] = is_taken ? top : drawn;
    sink.Put(first + chosen[i]);
  }
}

// Gives `sink` `count` distinct positions of [first, first + length), every subset being equally likely. It needs no
// memory that grows with either: a range is halved, and its samples dealt to the halves, until they are few.
template <class Sink>
GNN_SHARED inline void ChooseEvenly(Random &random, int64_t first, int64_t length, int64_t count, Sink &sink) {
  struct Half {
    int64_t length, count;
  } later[64];
  for (int32_t waiting = 0;;) {
    while (count > kFewSamples && count < length) {
      int64_t in_left = 0;
      for (int64_t dealt = 0; dealt < count; ++dealt) in_left += random.Below(length - dealt) < length / 2 - in_left;
      later[waiting++] = {length - length / 2, count - in_left};
      length /= 2;
      count = in_left;
    }
    if (count < length) {
      ChooseFew(random, first, length, count, sink);
    } else {
      for (int64_t i = 0; i < length; ++i) sink.Put(first + i);
    }
    if (waiting-- == 0) return;
    first += length;
    length = later[waiting].length;
    count = later[waiting].count;
  }
}

// The position of the highest set bit, or 0.
GNN_SHARED inline int32_t HighestBit(uint64_t bits) {
  int32_t position = 0;
  for (int32_t step = 32; step > 0; step /= 2) position += (bits >> position >> step) != 0 ? step : 0;
  return position;
}

// mantissa * 2^exponent, where the mantissa is 0 or has bit 31 as its highest.
struct Magnitude {
  uint64_t mantissa;
  int64_t exponent;
};

GNN_SHARED inline Magnitude MagnitudeOf(uint64_t bits, int64_t exponent) {
  const int32_t highest = HighestBit(bits);
  return {bits << (63 - highest) >> 32, exponent + highest - 31};
}

// Reads weights from their bits: an NPU's scalar unit has no arithmetic for most floats.
struct WeightFormat {
  int32_t fraction_bits, exponent_bits;

  GNN_SHARED inline uint64_t Sign() const { return uint64_t{1} << (fraction_bits + exponent_bits); }
  GNN_SHARED inline uint64_t Infinity() const { return Sign() - (uint64_t{1} << fraction_bits); }
  GNN_SHARED inline bool IsZero(uint64_t bits) const { return (bits & (Sign() - 1)) == 0; }
  // Finite, and not below 0.
  GNN_SHARED inline bool IsValid(uint64_t bits) const { return bits < Infinity() || IsZero(bits); }
  // Without its sign. The exponent of 0 is below any other's.
  GNN_SHARED inline Magnitude Decode(uint64_t bits) const {
    const uint64_t one = uint64_t{1} << fraction_bits, fraction = bits & (one - 1);
    const auto field = static_cast<int64_t>((bits & (Sign() - 1)) >> fraction_bits);
    const int64_t bias = (int64_t{1} << (exponent_bits - 1)) - 1;
    if (field == 0) return MagnitudeOf(fraction, (fraction != 0 ? 1 : 0) - bias - fraction_bits);
    return {(one | fraction) << (63 - fraction_bits) >> 32, field - bias - 31};
  }
};

constexpr WeightFormat FormatOf(DType dtype) {
  if (dtype == DType::kFloat16) return {10, 5};
  if (dtype == DType::kBFloat16) return {7, 8};
  return dtype == DType::kFloat32 ? WeightFormat{23, 8} : WeightFormat{52, 11};
}

// An exponential variate times 2^56, by von Neumann's method (1951): a fraction is kept if the falling run that it
// starts has an odd length, and each one that is not adds 1.
GNN_SHARED inline uint64_t Exponential(Random &random) {
  for (uint64_t whole = 0;; ++whole) {
    const uint64_t fraction = random.Next();
    bool is_odd = true;
    for (uint64_t last = fraction, next = random.Next(); next < last; last = next, next = random.Next()) {
      is_odd = !is_odd;
    }
    if (is_odd) return whole << 56 | fraction >> 8 | 1;
  }
}

// Drawing by weight without replacement is a race (Efraimidis and Spirakis, 2006): each edge finishes at an exponential
// variate over its weight, and the first to finish are the sample. This number is ordered as that time is.
GNN_SHARED inline int64_t FinishTime(Random random, const Magnitude &weight) {
  const Magnitude distance = MagnitudeOf(Exponential(random), 0);
  const uint64_t quotient = (distance.mantissa << 32) / weight.mantissa, is_long = quotient >> 32;
  const int64_t exponent = distance.exponent - weight.exponent + static_cast<int64_t>(is_long);
  return exponent * (int64_t{1} << 32) + static_cast<int64_t>(quotient >> is_long);
}

constexpr int64_t kLatestFinish = int64_t{1} << 45;
constexpr int64_t kNeverFinishes = kLatestFinish + 1;

// With replacement, an edge holds this many tickets, and each draw takes one. `top` is the row's largest exponent.
// The tickets of `length` edges sum to under 2^56.
GNN_SHARED inline int64_t Tickets(const Magnitude &weight, int64_t top, int64_t length) {
  const int64_t shift = top - weight.exponent + HighestBit(static_cast<uint64_t>(length)) + 1;
  return weight.mantissa == 0 || shift > 55 ? 0 : static_cast<int64_t>(weight.mantissa << 24 >> shift);
}

}  // namespace gnn
