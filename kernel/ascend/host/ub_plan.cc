#include "kernel/ascend/host/ub_plan.h"

#include <algorithm>

#include "kernel/ascend/host/chip.h"
#include "kernel/ascend/host/job.h"
#include "kernel/common/error.h"

namespace gnn::ascend {

TilePlan PlanTiles(const TileNeeds &needs) {
  const int64_t tiles = needs.tiles + kScratchTiles;
  const int64_t queue_element = std::max(needs.widest, needs.accumulator);
  // The mask needs a bit per element. Budgeting a byte leaves room for its rounding.
  const int64_t bytes_per_element = 2 * kQueueBuffers * queue_element + tiles * needs.accumulator + 1;
  const int64_t capacity = (kUbBytes - needs.gatherers * kGathererBytes) / bytes_per_element - 2 * kCompareLanes;

  // Rows must start on a block boundary in every type that they pass through.
  const int64_t alignment = kBlockBytes / std::min<int64_t>(needs.narrowest, sizeof(int32_t));
  const int64_t max_width = capacity / needs.min_rows / alignment * alignment;
  if (tiles > kMaxTiles || needs.min_rows > kMaxRows || max_width <= 0) {
    FailValue("Ascend tiling", tiles, " tiles of ", needs.min_rows, " rows do not fit the ", kUbBytes,
              " bytes of the Unified Buffer");
  }

  const int64_t pitch = RoundUp(CeilDiv(needs.features, CeilDiv(needs.features, max_width)), alignment);
  const int64_t rows = std::min({capacity / pitch, std::max(needs.min_rows, needs.max_rows), int64_t{kMaxRows}});
  const int64_t elements = RoundUp(rows * pitch, kCompareLanes) + kCompareLanes;
  TilePlan plan;
  plan.column_tiles = CeilDiv(needs.features, pitch);
  plan.width = static_cast<int32_t>(std::min(pitch, needs.features));
  plan.pitch = static_cast<int32_t>(pitch);
  plan.rows = static_cast<int32_t>(rows);
  plan.tiles = static_cast<int32_t>(tiles);
  plan.gatherers = needs.gatherers;
  plan.queue_bytes = static_cast<uint32_t>(rows * pitch * queue_element);
  plan.tile_bytes = static_cast<uint32_t>(elements * needs.accumulator);
  plan.mask_bytes = static_cast<uint32_t>(RoundUp(elements / 8, kBlockBytes));
  return plan;
}

}  // namespace gnn::ascend
