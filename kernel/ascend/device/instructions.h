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

}  // namespace gnn::ascend::vec
