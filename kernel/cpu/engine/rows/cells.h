// A scatter index seen element by element, for rows too narrow to be worth sorting.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel/cpu/engine/index/segments.h"
#include "kernel/cpu/engine/rows/prefetch.h"
#include "kernel/cpu/engine/view/matrix.h"

namespace gnn::cpu::GNN_ISA {

// Neighbouring groups of one outer slice. A cell is one group's features at one position or segment.
class CellBlock {
 public:
  CellBlock(const Grouping &grouping, const Array &index, const std::string &caller, int64_t outer, int64_t first_group,
            int64_t groups)
      : grouping_(grouping), first_lane_(outer * grouping.groups + first_group) {
    for (int64_t group = 0; group < groups; ++group)
      lanes_.push_back(LaneIndex(grouping, index, caller, first_lane_ + group));
    side_by_side_ = groups > 1;
    for (int64_t group = 1; group < groups; ++group) {
      side_by_side_ &= grouping.IndexOffset(first_lane_ + group) == grouping.IndexOffset(first_lane_) + group;
    }
  }

  int64_t Groups() const { return static_cast<int64_t>(lanes_.size()); }
  int64_t Width() const { return Groups() * grouping_.features; }
  // This block's columns of an array with `rows` rows.
  Matrix Of(const Array &array, int64_t rows) const {
    return {array, grouping_.DataOffset(first_lane_, rows), Width(), grouping_.RowStride()};
  }

  // Sets out[i * Groups() + group] to segment * Groups() + group, for the checked segment of position first + i.
  // Padding goes to a spare segment after the last.
  void Targets(int64_t first, int64_t count, int64_t *out) const {
    const int64_t groups = Groups(), segments = grouping_.segments;
    if (groups == 1) return lanes_[0].ReadBelow(segments, first, count, out);
    int64_t faults = 0;
    if (grouping_.is_padded) {
      ReadCells(first, count, out, [&](int64_t segment) GNN_LAMBDA {
        faults |= ~segment & (segments - 1 - segment);
        return segment < 0 ? segments : segment;
      });
    } else {
      ReadCells(first, count, out, [&](int64_t segment) GNN_LAMBDA {
        faults |= segment | (segments - 1 - segment);
        return segment;
      });
    }
    if (faults >= 0) return;
    for (const Indices &lane : lanes_) lane.ReadBelow(segments, first, count, out);  // one of these throws
  }

  // Targets as a list of rows. `out` has room for kLookAhead more.
  Rows Pick(int64_t first, int64_t count, int64_t *out) const {
    if (Groups() == 1) return lanes_[0].Pick(grouping_.segments, first, count, out);
    Targets(first, count, out);
    std::fill_n(out + count * Groups(), kLookAhead, 0);
    return {0, count * Groups(), out};
  }

 private:
  template <class Check>
  GNN_INLINE void ReadCells(int64_t first, int64_t count, int64_t *out, Check checked) const {
    const int64_t groups = Groups();
    if (side_by_side_) {
      lanes_[0].Visit([&, step = lanes_[0].step](const auto *index) {
        for (int64_t i = 0; i < count; ++i) {
          const auto *row = index + (first + i) * step;
          Prefetch(row, 16 * step * sizeof(*row));
          for (int64_t group = 0; group < groups; ++group)
            out[i * groups + group] = checked(row[group]) * groups + group;
        }
      });
    } else {
      for (int64_t i = 0; i < count; ++i) {
        for (int64_t group = 0; group < groups; ++group)
          out[i * groups + group] = checked(lanes_[group][first + i]) * groups + group;
      }
    }
  }

  const Grouping &grouping_;
  const int64_t first_lane_;
  std::vector<Indices> lanes_;
  bool side_by_side_;
};

}  // namespace gnn::cpu::GNN_ISA
