// Features that hold each channel's components side by side, to and from float32 planes: a run of channels for each
// component, which is what the vector unit can work on.
#pragma once

#include "kernel/ascend/host/ub_plan.h"
#include "kernel/ascend/stages/constants.h"

namespace gnn::ascend {

constexpr int32_t kMostPlaneChannels = 64;

// Column `start + channel * dim + component` of the features is column `at + component * pitch() + channel` of the
// planes. `dim` is at most 32.
struct PlaneBlock {
  int64_t start, at;
  int32_t dim, channels;

  int32_t pitch() const { return static_cast<int32_t>(RoundUp(channels, kBlockBytes / sizeof(float))); }
};

// Each of these gives a list for MoveColumns. Here, a block of one component is filled up to its pitch with zeros.
RecordList PlanToPlanes(Constants &constants, const std::vector<PlaneBlock> &blocks);
// Blocks that overlap in the features add up, in their order, and a column that none reaches is 0.
RecordList PlanFromPlanes(Constants &constants, const std::vector<PlaneBlock> &blocks, int64_t features);

// Fills all rows of `to`.
void MoveColumns(Job &job, const IndexArray &constants, const RecordList &plan, const Matrix &from, const Matrix &to);

}  // namespace gnn::ascend
