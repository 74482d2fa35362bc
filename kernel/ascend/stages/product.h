// The terms of an EdgeProduct (op_def/edge_product_op.yaml). They exist only in the Unified Buffer, a tile at a time
// (device/terms.h), on their way into a fold or into a result for each edge.
#pragma once

#include "kernel/ascend/host/job.h"
#include "kernel/ascend/host/ub_plan.h"
#include "kernel/common/products/product_operands.h"

namespace gnn::ascend {

// For an item, table[at[item]]. An absent array changes nothing.
struct Lookup {
  IndexArray at, table;
};

struct TermOperand {
  Matrix matrix;
  Side side;
  // The rows of `matrix` for each row, column or edge, and the columns of a tile that each of its columns serves.
  int64_t parts, span;
};

// An item is an edge. Its terms are cut into `parts` rows of a tile, each of `features` columns.
struct Terms {
  int64_t edges, parts, features;
  // By Side: each item's row, column and number.
  Lookup ends[3];
  // By ProductSlot.
  TermOperand operands[kProductSlots];
  // Optional: a term is divided by the size of its row's segment here.
  Segments degrees;
  float scale, negative_slope;
  bool subtract, is_leaky;
};

// Adds the tiles that device/terms.h takes, after the one that it may share, and the operands' element sizes.
void AddNeeds(const Terms &terms, TileNeeds &needs);

// Writes each item's terms to its row of `out`, or 0 for an item whose row is negative. If `out` is instead one row,
// with a column for each part of each item, it gets their sums.
void WriteTerms(Job &job, const Terms &terms, const Matrix &out, bool sums);

}  // namespace gnn::ascend
