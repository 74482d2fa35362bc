// A kernel's usual furniture, so that each test of the model is a few lines.
#pragma once

#include <functional>
#include <vector>

#include "kernel_operator.h"
#include "session.h"
#include "simt_api/asc_bf16.h"

using namespace AscendC;

constexpr bool kIs950 = __NPU_ARCH__ == 3510;
constexpr int kLength = 1024;

// `in` holds 0, 1, 2, ... and `scratch` is fresh. The four buffers are fresh, and have kLength floats each.
struct Rig {
  Rig(float *input, float *workspace) : input(input), workspace(workspace) {
    in.SetGlobalBuffer(input);
    scratch.SetGlobalBuffer(workspace);
    LocalTensor<float> *tensors[] = {&a, &b, &c, &d};
    for (LocalTensor<float> *tensor : tensors) {
      TBuf<TPosition::VECIN> buffer;
      pipe.InitBuffer(buffer, kLength * sizeof(float));
      *tensor = buffer.Get<float>();
    }
  }

  void Load(const LocalTensor<float> &to, int64_t first, uint32_t count) {
    DataCopyPad(to, in[first], {1, count * 4, 0, 0, 0}, {});
  }
  void Store(int64_t first, const LocalTensor<float> &from, uint32_t count) {
    DataCopyPad(scratch[first], from, {1, count * 4, 0, 0, 0});
  }
  template <class T>
  LocalTensor<T> As(const LocalTensor<float> &tensor) {
    return tensor.ReinterpretCast<T>();
  }

  float *input, *workspace;
  TPipe pipe;
  GlobalTensor<float> in, scratch;
  LocalTensor<float> a, b, c, d;
};

template <HardEvent event>
void Sync() {
  SetFlag<event>(0);
  WaitFlag<event>(0);
}

inline void SumRepeats(const LocalTensor<float> &dst, const LocalTensor<float> &src, int mask, int repeats,
                       int src_repeat_stride) {
#if ASC_DEVKIT_MAJOR * 100 + ASC_DEVKIT_MINOR >= 901
  ReduceRepeat<ReduceType::SUM>(dst, src, mask, repeats, 1, 1, src_repeat_stride);
#else
  WholeReduceSum(dst, src, mask, repeats, 1, 1, src_repeat_stride);
#endif
}

inline void SumBlocks(const LocalTensor<float> &dst, const LocalTensor<float> &src, int mask, int repeats,
                      int block_stride) {
#if ASC_DEVKIT_MAJOR * 100 + ASC_DEVKIT_MINOR >= 901
  ReduceDataBlock<ReduceType::SUM>(dst, src, mask, repeats, 1, block_stride, 0);
#else
  BlockReduceSum(dst, src, repeats, mask, 1, block_stride, 0);
#endif
}

// Merges lists of `length` records, which start `apart` records from each other.
inline void Merge(const LocalTensor<float> &dst, const LocalTensor<float> &src, uint16_t length, int apart,
                  uint16_t valid_bits, bool stops = false, uint16_t repeats = 1) {
  const uint16_t lengths[] = {length, length, length, length};
  MrgSort(dst, {src, src[2 * apart], src[4 * apart], src[6 * apart]}, {lengths, stops, valid_bits, repeats});
}

// An element, once everything before it has ended.
template <class T>
T Peek(const LocalTensor<T> &tensor, uint32_t index) {
  PipeBarrier<PIPE_ALL>();
  const T value = tensor.GetValue(index);
  PipeBarrier<PIPE_ALL>();
  return value;
}

using Body = std::function<void(Rig &)>;

inline void RigKernel(float *input, float *workspace, const Body *body) {
  Rig rig(input, workspace);
  (*body)(rig);
}

struct Grid {
  int blocks = 1;
  int ub_bytes = 4 * kLength * sizeof(float);
  model::Role scratch = model::Role::kWorkspace;
  void *stream = nullptr;
};

// Returns the work of the first block.
inline model::Work Run(const Body &body, const Grid &grid = {}) {
  std::vector<float> input(kLength), workspace(kLength);
  for (int i = 0; i < kLength; ++i) input[i] = i;
  model::Session session;
  session.Map("in", input.data(), kLength * sizeof(float), model::Role::kInput);
  session.Map("scratch", workspace.data(), kLength * sizeof(float), grid.scratch);
  RigKernel GNN_GRID(grid.blocks, grid.ub_bytes, grid.stream)(input.data(), workspace.data(), &body);
  session.Finish();
  return session.launches[0].cores[0];
}
