// The edges of an EdgeProduct, checked, and in the order that its target needs.
#pragma once

#include <optional>

#include "kernel/common/products/product_operands.h"
#include "kernel/cpu/engine/index/tiles.h"

namespace gnn::cpu {

// The row, the column and the number of each of `count` edges. kLookAhead entries follow each list.
class EdgeBlock {
 public:
  explicit EdgeBlock(int64_t most) : room_(most + kLookAhead), lists_(3 * room_) {}

  int64_t *Of(Side side) const { return lists_.get() + static_cast<int>(side) * room_; }
  Rows Numbers() const { return is_run ? Rows{Of(Side::kEdge)[0], count} : Rows{0, count, Of(Side::kEdge)}; }

  int64_t count = 0;
  // Whether the numbers are consecutive.
  bool is_run = false;

 private:
  int64_t room_;
  Buffer<int64_t> lists_;
};

// Edges with a segment for each row, or for each column.
struct GroupedEdges {
  Side side;
  Segments segments;
  // By position: the other end, unchecked and below `other_count`, and the edge's number unless that is the position.
  Indices others;
  int64_t other_count;
  std::optional<Indices> numbers = {};
  OwnedIndices own_offsets = {}, own_others = {}, own_numbers = {};

  void Read(const Tile &tile, EdgeBlock &block) const;
};

class ProductEdges {
 public:
  // Checks indptr and perm.
  explicit ProductEdges(const EdgeProduct &op);

  const ProductSizes &sizes() const { return sizes_; }
  // Sorts them, unless they come so.
  GroupedEdges By(Side side) const;
  // Offsets from which each row's number of edges follows. They may lie in `memory`.
  Indices RowOffsets(OwnedIndices &memory) const;
  // Of a list: the edges from `first` on that are not padding, of which there are at most `count`.
  void Read(int64_t first, int64_t count, EdgeBlock &block) const;
  // For a kernel that will read no edge.
  void Check() const;

 private:
  GroupedEdges Transposed() const;
  GroupedEdges Sorted(Side side, bool only_offsets) const;
  template <class Body>
  void ForEachBlock(Body body) const;

  const EdgeProduct &op_;
  const ProductSizes sizes_;
  const Indices rows_, columns_;
  std::optional<Indices> perm_;
};

}  // namespace gnn::cpu
