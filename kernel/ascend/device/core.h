// What every kernel starts from: the toolkit's header, the launch syntax and this core's share of the work.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernel/ascend/host/chip.h"
#include "kernel/ascend/host/job.h"
#include "kernel/ascend/host/ub_plan.h"
#include "kernel_operator.h"

// A core's calls should nest no more than four deep, so inlining is forced. Only large functions with many callers are
// left to the compiler, as `__aicore__ inline`.
#define GNN_INLINE __aicore__ __inline__

// For the integer code of kernel/common that the CPU kernels use too.
#define GNN_SHARED __aicore__ __attribute__((always_inline))

// The host model, which an ordinary compiler builds, has its own.
#ifndef GNN_GRID
// clang-format off
#define GNN_GRID(cores, ub_bytes, stream) <<<cores, ub_bytes, stream>>>
// clang-format on
#endif
#ifndef GNN_NAME_LAUNCH
#define GNN_NAME_LAUNCH(kernel)
#endif

#define GNN_LAUNCH(job, cores, kernel, args)                                                              \
  do {                                                                                                    \
    static_assert(::gnn::ascend::kIsPlain<decltype(args)>, "a kernel's argument must be plain old data"); \
    if (!(job).live()) break;                                                                             \
    GNN_NAME_LAUNCH(kernel);                                                                              \
    kernel GNN_GRID(cores, ::gnn::ascend::kDeclaredUbBytes, (job).stream())(args);                        \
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

template <class T, class Bare = std::remove_reference_t<T>>
constexpr bool kIsPlain = std::is_trivial_v<Bare> && std::is_standard_layout_v<Bare>;

template <class A, class B>
constexpr bool kSame = false;
template <class A>
constexpr bool kSame<A, A> = true;

GNN_INLINE int64_t Least(int64_t a, int64_t b) { return a < b ? a : b; }
GNN_INLINE int64_t Greatest(int64_t a, int64_t b) { return a < b ? b : a; }
// 0 when `top` is negative.
GNN_INLINE int64_t Clamp(int64_t value, int64_t top) { return Greatest(0, Least(value, top)); }
GNN_INLINE int32_t Align(int32_t value, int32_t multiple) { return (value + multiple - 1) / multiple * multiple; }

template <class T>
GNN_INLINE AscendC::GlobalTensor<T> Global(uint64_t address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(address));
  return tensor;
}

// Holds the event's second pipe until its first has done all that it was given.
template <HardEvent kEvent>
GNN_INLINE void Sync() {
  using namespace AscendC;
  const auto id = GetTPipePtr()->FetchEventID(kEvent);
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

// The rest of the last block gets garbage.
GNN_INLINE void CopyIn(const LocalTensor<uint8_t> &to, uint64_t address, int32_t bytes) {
  AscendC::DataCopyPad(to, Global<uint8_t>(address),
                       AscendC::DataCopyExtParams{1, static_cast<uint32_t>(bytes), 0, 0, 0},
                       AscendC::DataCopyPadExtParams<uint8_t>{false, 0, 0, 0});
}

// Copies exactly `bytes` bytes, which is how kernels write global memory: the scalar cache writes back whole lines.
GNN_INLINE void CopyOut(uint64_t address, const LocalTensor<uint8_t> &from, int32_t bytes) {
  AscendC::DataCopyPad(Global<uint8_t>(address), from,
                       AscendC::DataCopyExtParams{1, static_cast<uint32_t>(bytes), 0, 0, 0});
}

struct Range {
  int64_t begin, end;
};

// The start of [begin, end) that lies wholly inside or wholly outside `covered`.
GNN_INLINE Range WindowAt(int64_t begin, int64_t end, const Range &covered) {
  if (begin < covered.begin) return {begin, Least(end, covered.begin)};
  return {begin, begin < covered.end ? Least(end, covered.end) : end};
}

// A core's part of [0, total).
GNN_INLINE Range ShareOf(int64_t total, int64_t core) {
  const int64_t cores = AscendC::GetBlockNum(), each = total / cores, extra = total % cores;
  return {core * each + Least(core, extra), (core + 1) * each + Least(core + 1, extra)};
}
GNN_INLINE Range ShareOf(int64_t total) { return ShareOf(total, AscendC::GetBlockIdx()); }

// This core's part of `units` problems of `size` steps each, laid end to end, one unit at a time.
class Share {
 public:
  GNN_INLINE Share(int64_t units, int64_t size) : left_(ShareOf(units * size)), size_(size) {}

  GNN_INLINE bool Next(int64_t &unit, Range &steps) {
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
