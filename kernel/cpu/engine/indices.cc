#include "kernel/cpu/engine/indices.h"

#include <algorithm>
#include <atomic>
#include <limits>

#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Sets `shared` to `value` if `better` prefers it.
template <class Better>
void Improve(std::atomic<int64_t> &shared, int64_t value, Better better) {
  for (int64_t seen = shared.load(); better(value, seen) && !shared.compare_exchange_weak(seen, value);) {
  }
}

// Negative unless 0 <= value <= highest. An OR of many of these vectorises on every instruction set.
template <class I>
GNN_INLINE I Outside(I value, I highest) {
  return value | (highest - value);
}

template <class I>
I Saturate(int64_t value) {
  return static_cast<I>(std::min<int64_t>(value, std::numeric_limits<I>::max()));
}

}  // namespace

Indices::Indices(const Array &array, const std::string &caller, const char *name) : Indices(array) {
  source = &array, this->caller = &caller, this->name = name;
}

Indices Indices::Slice(int64_t offset, int64_t length, int64_t stride) const {
  Indices slice = *this;
  if (length > 0) slice.data = Visit([&](auto *values) -> void * { return values + offset * step; });
  slice.count = length, slice.step = stride * step;
  return slice;
}

void Indices::Read(int64_t first, int64_t length, int64_t *out) const {
  Visit([=, step = step](const auto *values) {
    if (step == 1) return static_cast<void>(std::copy_n(values + first, length, out));
    for (int64_t i = 0; i < length; ++i) out[i] = values[(first + i) * step];
  });
}

void Indices::ReadBelow(int64_t size, int64_t first, int64_t length, int64_t *out) const {
  const bool outside = Visit([=, step = step](const auto *values) {
    using I = std::decay_t<decltype(*values)>;
    const I highest = Saturate<I>(size - 1);
    I faults = 0;
    const auto read = [&](int64_t i, I value) GNN_LAMBDA { out[i] = value, faults |= Outside(value, highest); };
    if (step == 1) {
      for (int64_t i = 0; i < length; ++i) read(i, values[first + i]);
    } else {
      for (int64_t i = 0; i < length; ++i) read(i, values[(first + i) * step]);
    }
    return faults < 0;
  });
  if (!outside) return;
  const int64_t *bad = std::find_if(out, out + length, [&](int64_t value) { return value < 0 || value >= size; });
  FailOutOfRange(Entry(first + (bad - out)), size);
}

Rows Indices::Pick(int64_t size, int64_t first, int64_t length, int64_t *out) const {
  ReadBelow(size, first, length, out);
  const int64_t ahead = std::min(kLookAhead, count - first - length);
  Read(first + length, ahead, out + length);
  std::fill(out + length + ahead, out + length + kLookAhead, 0);
  return {0, length, out, length > 0 ? Slice(first + length - 1, 1).data : out};
}

void Indices::Write(int64_t first, int64_t length, const int64_t *values) const {
  Visit([=](auto *out) { std::copy_n(values, length, out + first); });
}

void Indices::Scatter(const int64_t *positions, int64_t length, const int64_t *values) const {
  Visit([=](auto *out) {
    ForEachKey(positions, length, [=](int64_t i, int64_t position) GNN_LAMBDA { out[position] = values[i]; });
  });
}

int64_t Indices::UpperBound(int64_t value) const {
  return Visit([&](const auto *values) { return std::upper_bound(values, values + count, value) - values; });
}

int64_t Indices::Max(int64_t floor) const {
  std::atomic<int64_t> largest{floor};
  ParallelRanges(count, 4, [&](int64_t begin, int64_t end) {
    Visit([&](const auto *values) {
      auto best = values[begin];
      for (int64_t i = begin; i < end; ++i) best = values[i] > best ? values[i] : best;
      Improve(largest, best, std::greater<>());
    });
  });
  return largest;
}

IndexEntry Indices::Entry(int64_t i) const {
  const int64_t start = (static_cast<char *>(data) - source->As<char>()) / SizeOf(source->dtype);
  return {*caller, name, source->shape, start + i * step, (*this)[i]};
}

int64_t Indices::FindFault(int64_t highest, bool sorted) const {
  std::atomic<int64_t> first{count};
  ParallelRanges(count, 4, [&](int64_t begin, int64_t end) {
    Visit([&](const auto *values) {
      using I = std::decay_t<decltype(*values)>;
      const I limit = Saturate<I>(highest), order = sorted ? -1 : 0;
      const auto fault = [=](int64_t i, I previous) {
        return Outside(values[i], limit) | ((values[i] - previous) & order);
      };
      I faults = fault(begin, begin > 0 ? values[begin - 1] : 0);
      for (int64_t i = begin + 1; i < end; ++i) faults |= fault(i, values[i - 1]);
      if (faults >= 0) return;
      int64_t i = begin;
      while (i + 1 < end && fault(i, i > 0 ? values[i - 1] : 0) >= 0) ++i;
      Improve(first, i, std::less<>());
    });
  });
  return first;
}

void Indices::CheckNotNegative() const {
  const int64_t i = FindFault(std::numeric_limits<int64_t>::max(), false);
  if (i < count) FailNegative(Entry(i));
}

void Indices::CheckOffsets(int64_t length, const char *rows) const {
  const int64_t i = FindFault(length, true);
  if (i == count) return;
  if ((*this)[i] < 0) FailNegative(Entry(i));
  if ((*this)[i] > length) FailPastEnd(Entry(i), length, rows);
  FailUnsorted(Entry(i), (*this)[i - 1]);
}

void Indices::CheckSortedBelow(int64_t size) const {
  const int64_t i = FindFault(size - 1, true);
  if (i == count) return;
  if ((*this)[i] < 0 || (*this)[i] >= size) FailOutOfRange(Entry(i), size);
  FailUnsorted(Entry(i), (*this)[i - 1]);
}

}  // namespace gnn::cpu::GNN_ISA
