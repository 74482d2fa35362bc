// The layout of a core's Unified Buffer (UB).
#pragma once

#include <cstdint>

#include "kernel/common/array.h"

namespace gnn::ascend {

// The alignment of every UB address.
constexpr int32_t kBlockBytes = 32;
// Compare works on whole multiples of this many elements, so it reads past the end of what it is asked for.
constexpr int32_t kCompareLanes = 64;
// Below the 255 repeats of one vector instruction.
constexpr int32_t kMaxRows = 240;
constexpr int32_t kMaxTiles = 13;
constexpr int32_t kScratchTiles = 2;
constexpr int32_t kQueueBuffers = 2;
// Each index that rows are gathered by has a buffer of its own.
constexpr int32_t kMaxGatherers = 2, kGathererBytes = 8192;

struct TileNeeds {
  int64_t features;
  // Rows are cut into column tiles until min_rows of them fit. More than max_rows would be of no use.
  int64_t min_rows, max_rows;
  // Element sizes: the extremes of the arrays that are copied, and the type that the kernel computes in.
  int64_t narrowest, widest, accumulator;
  int64_t tiles;
  int32_t gatherers = 0;
};

// A tile holds `rows` rows of `width` columns, `pitch` elements apart. Besides the tiles there are an input and an
// output queue, both double-buffered, and a mask for Compare.
struct TilePlan {
  int64_t column_tiles;
  int32_t width, pitch, rows;
  int32_t tiles, gatherers;
  uint32_t queue_bytes, tile_bytes, mask_bytes;
};

// The largest tiles that fit. Throws when there are none.
TilePlan PlanTiles(const TileNeeds &needs);

// What kernels compute in: float32 for floats, and int32 for integers up to that size.
constexpr DType AccumulatorOf(DType dtype) {
  return IsFloat(dtype) ? DType::kFloat32 : dtype == DType::kInt64 ? dtype : DType::kInt32;
}

}  // namespace gnn::ascend
