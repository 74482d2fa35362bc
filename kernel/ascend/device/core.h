// What every kernel starts from: the toolkit's header, the launch syntax and this core's share of the work.
#pragma once

#include <cstdint>

#include "kernel/ascend/host/chip.h"
#include "kernel/ascend/host/job.h"
#include "kernel/ascend/host/ub_plan.h"
#include "kernel_operator.h"

// For the integer code of kernel/common that the CPU kernels use too.
#define GNN_SHARED __aicore__

// The host model, which an ordinary compiler builds, has its own.
#ifndef GNN_GRID
// clang-format off
#define GNN_GRID(cores, ub_bytes, stream) <<<cores, ub_bytes, stream>>>
// clang-format on
#endif

#define GNN_LAUNCH(job, cores, kernel, args)                           \
  do {                                                                 \
    if ((job).live()) kernel GNN_GRID(cores, 0, (job).stream())(args); \
  } while (false)

// For a kernel template over the type that it computes in; `accumulator` is an AccumulatorOf.
#define GNN_LAUNCH_FOR(accumulator, job, cores, kernel, args)                          \
  do {                                                                                 \
    if ((accumulator) == DType::kFloat32) GNN_LAUNCH(job, cores, kernel<float>, args); \
    if ((accumulator) == DType::kInt32) GNN_LAUNCH(job, cores, kernel<int32_t>, args); \
    if ((accumulator) == DType::kInt64) GNN_LAUNCH(job, cores, kernel<int64_t>, args); \
  } while (false)

namespace gnn::ascend {

using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::TPipe;
using AscendC::TPosition;

template <class A, class B>
constexpr bool kSame = false;
template <class A>
constexpr bool kSame<A, A> = true;

__aicore__ inline int64_t Least(int64_t a, int64_t b) { return a < b ? a : b; }
__aicore__ inline int64_t Greatest(int64_t a, int64_t b) { return a < b ? b : a; }
// 0 when `top` is negative.
__aicore__ inline int64_t Clamp(int64_t value, int64_t top) { return Greatest(0, Least(value, top)); }
__aicore__ inline int32_t Align(int32_t value, int32_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> Global(uint64_t address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(address));
  return tensor;
}

// Holds the event's second pipe until its first has done all that it was given.
template <HardEvent kEvent>
__aicore__ inline void Sync() {
  using namespace AscendC;
  const auto id = GetTPipePtr()->FetchEventID(kEvent);
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

// Copies exactly `bytes` bytes, which is how kernels write global memory: the scalar cache writes back whole lines.
__aicore__ inline void CopyOut(uint64_t address, const LocalTensor<uint8_t> &from, int32_t bytes) {
  AscendC::DataCopyPad(Global<uint8_t>(address), from,
                       AscendC::DataCopyExtParams{1, static_cast<uint32_t>(bytes), 0, 0, 0});
}

struct Range {
  int64_t begin, end;
};

// The start of [begin, end) that lies wholly inside or wholly outside `covered`.
__aicore__ inline Range WindowAt(int64_t begin, int64_t end, const Range &covered) {
  if (begin < covered.begin) return {begin, Least(end, covered.begin)};
  return {begin, begin < covered.end ? Least(end, covered.end) : end};
}

// This core's part of [0, total).
__aicore__ inline Range ShareOf(int64_t total) {
  const int64_t core = AscendC::GetBlockIdx(), cores = AscendC::GetBlockNum();
  const int64_t each = total / cores, extra = total % cores;
  return {core * each + Least(core, extra), (core + 1) * each + Least(core + 1, extra)};
}

// This core's part of `units` problems of `size` steps each, laid end to end, one unit at a time.
class Share {
 public:
  __aicore__ inline Share(int64_t units, int64_t size) : left_(ShareOf(units * size)), size_(size) {}

  __aicore__ inline bool Next(int64_t &unit, Range &steps) {
    if (left_.begin == left_.end) return false;
    unit = left_.begin / size_;
    steps = {left_.begin - unit * size_, Least(size_, left_.end - unit * size_)};
    left_.begin += steps.end - steps.begin;
    return true;
  }

 private:
  Range left_;
  int64_t size_;
};

}  // namespace gnn::ascend
