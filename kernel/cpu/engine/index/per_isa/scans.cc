#include "kernel/cpu/engine/index/scans.h"

#include <limits>

#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Negative unless 0 <= value <= highest. An OR of many of these vectorises on every instruction set.
template <class I>
GNN_INLINE I Outside(I value, I highest) {
  return value | (highest - value);
}

template <class I>
I Saturate(int64_t value) {
  return static_cast<I>(value < std::numeric_limits<I>::max() ? value : std::numeric_limits<I>::max());
}

bool WidenIndex(const Indices &index, int64_t highest, int64_t first, int64_t length, int64_t *out) {
  return index.Visit([=, step = index.step](const auto *values) {
    using I = std::decay_t<decltype(*values)>;
    const I limit = Saturate<I>(highest);
    I faults = 0;
    const auto read = [&](int64_t i, I value) GNN_LAMBDA { out[i] = value, faults |= Outside(value, limit); };
    if (step == 1) {
      for (int64_t i = 0; i < length; ++i) read(i, values[first + i]);
    } else {
      for (int64_t i = 0; i < length; ++i) read(i, values[(first + i) * step]);
    }
    return faults >= 0;
  });
}

bool PadIndex(int64_t size, int64_t length, int64_t *values) {
  int64_t faults = 0;
  for (int64_t i = 0; i < length; ++i) {
    const int64_t value = values[i];
    faults |= ~value & (size - 1 - value);
    values[i] = value < 0 ? size : value;
  }
  return faults >= 0;
}

int64_t MaxOfIndex(const Indices &index, int64_t begin, int64_t end) {
  return index.Visit([=](const auto *values) -> int64_t {
    auto best = values[begin];
    for (int64_t i = begin; i < end; ++i) best = values[i] > best ? values[i] : best;
    return best;
  });
}

int64_t FindFault(const Indices &index, int64_t highest, bool sorted, int64_t begin, int64_t end) {
  return index.Visit([=](const auto *values) {
    using I = std::decay_t<decltype(*values)>;
    const I limit = Saturate<I>(highest), order = sorted ? -1 : 0;
    const auto fault = [=](int64_t i, I previous) {
      return Outside(values[i], limit) | ((values[i] - previous) & order);
    };
    I faults = fault(begin, begin > 0 ? values[begin - 1] : 0);
    for (int64_t i = begin + 1; i < end; ++i) faults |= fault(i, values[i - 1]);
    if (faults >= 0) return end;
    int64_t i = begin;
    while (i + 1 < end && fault(i, i > 0 ? values[i - 1] : 0) >= 0) ++i;
    return i;
  });
}

template <bool kByColumn, class Other, class Number>
Checksum HashEdges(const uint32_t *own, const Other *others, Number number_of, int64_t count) {
  uint32_t sum = 0;
  decltype(*others | number_of(0)) bits = 0;
  for (int64_t i = 0; i < count; ++i) {
    const auto other = static_cast<uint32_t>(others[i]);
    const uint32_t row = kByColumn ? other : own[i], column = kByColumn ? own[i] : other;
    uint32_t hash = row * 0x9e3779b1 + column * 0x85ebca6b + static_cast<uint32_t>(number_of(i));
    hash = (hash ^ hash >> 15) * 0xc2b2ae35;
    sum += hash ^ hash >> 13;
    bits |= others[i] | number_of(i);
  }
  return {sum, int64_t{bits} >> 32 != 0};
}

Checksum HashPart(const uint32_t *own, const Indices &others, const Indices *order, int64_t first, int64_t count) {
  return others.Visit([=](const auto *other) {
    const auto position = [=](int64_t i) { return static_cast<uint32_t>(first) + static_cast<uint32_t>(i); };
    if (order == nullptr) return HashEdges<false>(own, other + first, position, count);
    return order->Visit([=](const auto *edges) {
      return HashEdges<true>(own, other + first, [=](int64_t i) { return edges[first + i]; }, count);
    });
  });
}

}  // namespace

GNN_CPU_KERNEL(FindScans, op) { *op.out = {WidenIndex, PadIndex, MaxOfIndex, FindFault, HashPart}; }

}  // namespace gnn::cpu::GNN_ISA
