// The only place where vector calls are issued.
//
// The 910B may start a call before the one ahead of it has ended. The compiler's own barriers reach only as far as it
// inlines, so each call here ends with one. On the 950, whose hardware orders them, the barrier compiles to nothing.
#pragma once

#include "kernel/ascend/device/core.h"

#if __has_include("version/asc_devkit_version.h")
#include "version/asc_devkit_version.h"
#endif

// The names are the vendor's, so they have a namespace of their own: unqualified, a call would find both.
namespace gnn::ascend::vec {

GNN_INLINE void Complete() { AscendC::PipeBarrier<PIPE_V>(); }

// The arguments are those of the vendor's form with a count.
#define GNN_VECTOR_CALL(Name)          \
  template <class... Args>             \
  GNN_INLINE void Name(Args... args) { \
    AscendC::Name(args...);            \
    Complete();                        \
  }
GNN_VECTOR_CALL(Add)
GNN_VECTOR_CALL(Cast)
GNN_VECTOR_CALL(Compare)
GNN_VECTOR_CALL(Div)
GNN_VECTOR_CALL(Exp)
GNN_VECTOR_CALL(Gather)
GNN_VECTOR_CALL(Ln)
GNN_VECTOR_CALL(Max)
GNN_VECTOR_CALL(Min)
GNN_VECTOR_CALL(Mul)
GNN_VECTOR_CALL(Select)
GNN_VECTOR_CALL(Sqrt)
GNN_VECTOR_CALL(Sub)
#undef GNN_VECTOR_CALL

// Their scalar operand may have come from GetValue, which the vector unit must then wait for.
#define GNN_CALL_WITH_SCALAR(Name)     \
  template <class... Args>             \
  GNN_INLINE void Name(Args... args) { \
    Sync<HardEvent::S_V>();            \
    AscendC::Name(args...);            \
    Complete();                        \
  }
GNN_CALL_WITH_SCALAR(Adds)
GNN_CALL_WITH_SCALAR(Duplicate)
GNN_CALL_WITH_SCALAR(Maxs)
GNN_CALL_WITH_SCALAR(Mins)
GNN_CALL_WITH_SCALAR(Muls)
GNN_CALL_WITH_SCALAR(ShiftLeft)
GNN_CALL_WITH_SCALAR(ShiftRight)
#undef GNN_CALL_WITH_SCALAR

// Bit for bit, as an integer addition.
GNN_INLINE void CopyWords(const LocalTensor<int32_t> &to, const LocalTensor<int32_t> &from, int32_t count) {
  AscendC::Adds(to, from, int32_t{0}, count);
  Complete();
}

// to[i] = the sum of the first `width` elements, at most 64, of row i. CANN 9.1 renamed the call.
GNN_INLINE void SumRows(const LocalTensor<float> &to, const LocalTensor<float> &from, int32_t rows, int32_t width,
                        int32_t pitch) {
  const int32_t pitch_blocks = pitch * static_cast<int32_t>(sizeof(float)) / kBlockBytes;
#if ASC_DEVKIT_MAJOR * 100 + ASC_DEVKIT_MINOR >= 901
  AscendC::ReduceRepeat<AscendC::ReduceType::SUM>(to, from, width, rows, 1, 1, pitch_blocks);
#else
  AscendC::WholeReduceSum(to, from, width, rows, 1, 1, pitch_blocks);
#endif
  Complete();
}

// Where an operand's 32-byte blocks lie: the distance, in blocks, to the next in a repeat and to the next repeat.
struct Strides {
  int32_t block, repeat;
};

constexpr int32_t kRepeatLanes = 64, kBlockLanes = 8, kMostRepeats = 255, kMostStride = 255;

// `repeats` times `lanes` elements of 32 bits, at most 255 times 64. Only `b` may be a result of an earlier repeat, and
// then neither it nor `to` moves.
#define GNN_STRIDED_CALL(Name)                                                                                  \
  template <class T>                                                                                            \
  GNN_INLINE void Name##Strided(const LocalTensor<T> &to, Strides of_to, const LocalTensor<T> &a, Strides of_a, \
                                const LocalTensor<T> &b, Strides of_b, int32_t lanes, int32_t repeats) {        \
    const AscendC::BinaryRepeatParams strides(of_to.block, of_a.block, of_b.block, of_to.repeat, of_a.repeat,   \
                                              of_b.repeat);                                                     \
    AscendC::Name(to, a, b, static_cast<uint64_t>(lanes), repeats, strides);                                    \
    Complete();                                                                                                 \
  }
GNN_STRIDED_CALL(Add)
GNN_STRIDED_CALL(Max)
GNN_STRIDED_CALL(Min)
GNN_STRIDED_CALL(Mul)
GNN_STRIDED_CALL(Sub)
#undef GNN_STRIDED_CALL

// Each repeat gives a block: the sums of its first `lanes` / 8 blocks, and garbage after them.
GNN_INLINE void SumBlocks(const LocalTensor<float> &to, const LocalTensor<float> &from, Strides of_from, int32_t lanes,
                          int32_t repeats) {
#if ASC_DEVKIT_MAJOR * 100 + ASC_DEVKIT_MINOR >= 901
  AscendC::ReduceDataBlock<AscendC::ReduceType::SUM>(to, from, lanes, repeats, 1, of_from.block, of_from.repeat);
#else
  AscendC::BlockReduceSum(to, from, repeats, lanes, 1, of_from.block, of_from.repeat);
#endif
  Complete();
}

// Block i of `to` gets eight copies of from[i], for i below `count` rounded up to 8.
template <class T>
GNN_INLINE void FillBlocks(const LocalTensor<T> &to, const LocalTensor<T> &from, int32_t count) {
  for (int32_t at = 0; at < count; at += kMostRepeats * kBlockLanes) {
    const auto repeats = static_cast<int32_t>(Least(kMostRepeats, (count - at + kBlockLanes - 1) / kBlockLanes));
    AscendC::Brcb(to[at * kBlockLanes], from[at], repeats, AscendC::BrcbRepeatParams(1, 8));
  }
  Complete();
}

// to[i] = from[2 * i + odd], for i below `count` rounded up to 32, which is at most 8,160.
GNN_INLINE void EveryOther(const LocalTensor<int32_t> &to, const LocalTensor<int32_t> &from, int32_t odd,
                           int32_t count) {
  uint64_t kept = 0;
  const AscendC::GatherMaskParams params(1, Align(count, 32) / 32, 8, 0);
  AscendC::GatherMask(to, from, static_cast<uint8_t>(1 + odd), false, 0u, params, kept);
  Complete();
}

// Records of a score and a payload, in descending order within each group of 32.
GNN_INLINE void SortGroups(const LocalTensor<float> &records, const LocalTensor<float> &scores,
                           const LocalTensor<uint32_t> &payloads, int32_t groups) {
  AscendC::Sort32(records, scores, payloads, groups);
  Complete();
}

// Merges two to four lists of records, which start `apart` records from each other. Ties go to the first.
GNN_INLINE void MergeLists(const LocalTensor<float> &to, const LocalTensor<float> &from, int32_t apart, int32_t lists,
                           const uint16_t *lengths, bool stops_when_one_ends, int32_t repeats) {
  const AscendC::MrgSortSrcList<float> sources(from, from[2 * apart], from[lists > 2 ? 4 * apart : 0],
                                               from[lists > 3 ? 6 * apart : 0]);
  AscendC::MrgSort(to, sources, AscendC::MrgSort4Info(lengths, stops_when_one_ends, (1 << lists) - 1, repeats));
  Complete();
}

}  // namespace gnn::ascend::vec
