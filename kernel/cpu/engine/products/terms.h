// The terms of an EdgeProduct, a block of edges at a time.
#pragma once

#include "kernel/cpu/engine/graph/edges.h"
#include "kernel/cpu/engine/rows/copy.h"

namespace gnn::cpu::GNN_ISA {

// One task's. It owns the scratch for blocks of up to `most` edges.
template <class A>
class Terms {
 public:
  // With `row_offsets`, each term is divided by the length of its row there.
  Terms(const EdgeProduct &op, const ProductSizes &sizes, const std::optional<Indices> &row_offsets, int64_t most);

  // Returns a Buffer of [block.count, width], with room for kLanes * 8 elements more.
  const A *Compute(const EdgeBlock &block);

  // An operand as the loop reads it: edge i's row starts at base + picks[i] * width. Without it, `base` is null.
  struct Source {
    const A *base = nullptr, *end = nullptr;
    const int64_t *picks = nullptr;
    bool is_far = false;
  };

 private:
  struct Operand {
    Matrix matrix;
    Side side = Side::kRow;
    // For rows that must first be converted, and for those that must be repeated over the features.
    Buffer<A> loaded, repeated;
    // For each vector of a repeated row: its first element of the operand's row, and each lane's distance from that.
    Buffer<Int<A>> first_heads, lane_heads;
  };

  void Prepare(Operand &operand, int64_t most) const;
  Source Open(const Operand &operand, const EdgeBlock &block) const;
  void KeepWinners(const EdgeBlock &block) const;

  const EdgeProduct &op_;
  const std::optional<Indices> &row_offsets_;
  const int64_t width_;
  const A scale_;
  Operand operands_[kWinners];
  Buffer<A> scales_, terms_;
};

}  // namespace gnn::cpu::GNN_ISA
