#include "kernel/cpu/engine/index/indices.h"

#include <algorithm>
#include <atomic>
#include <limits>

#include "kernel/cpu/engine/index/scans.h"
#include "kernel/cpu/run.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

// Sets `shared` to `value` if `better` prefers it.
template <class Better>
void Improve(std::atomic<int64_t> &shared, int64_t value, Better better) {
  for (int64_t seen = shared.load(); better(value, seen) && !shared.compare_exchange_weak(seen, value);) {
  }
}

}  // namespace

const IndexScans &Scans() {
  static const IndexScans active = [] {
    IndexScans scans{};
    Run(FindScans{&scans});
    return scans;
  }();
  return active;
}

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
  Scans().widen(*this, std::numeric_limits<int64_t>::max(), first, length, out);
}

void Indices::ReadBelow(int64_t size, int64_t first, int64_t length, int64_t *out) const {
  if (Scans().widen(*this, size - 1, first, length, out)) return;
  if (is_padded && Scans().pad(size, length, out)) return;
  int64_t bad = first;
  while (bad + 1 < first + length && (*this)[bad] < size && (is_padded || (*this)[bad] >= 0)) ++bad;
  FailOutOfRange(Entry(bad), size);
}

Rows Indices::Pick(int64_t size, int64_t first, int64_t length, int64_t *out) const {
  ReadBelow(size, first, length, out);
  const int64_t ahead = std::min(kLookAhead, count - first - length);
  Read(first + length, ahead, out + length);
  std::fill(out + length + ahead, out + length + kLookAhead, 0);
  return {0, length, out};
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
    Improve(largest, Scans().max(*this, begin, end), std::greater<>());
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
    const int64_t fault = Scans().find_fault(*this, highest, sorted, begin, end);
    if (fault < end) Improve(first, fault, std::less<>());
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

}  // namespace gnn::cpu
