// Loop::kListed: sums of the rows that an index lists. It reads and checks the index where it lies, which the general
// loop needs a copy of.
#pragma once

#include "kernel/cpu/engine/index/tiles.h"

namespace gnn::cpu::GNN_ISA {

struct ListedRows {
  const Matrix &source;
  int64_t source_rows;
  const Indices &index;
  // Null, or one for each of the tile's positions, or with `is_by_source` for each row of the source.
  const float *weights;
  bool is_by_source;
};

// `values` is [runs, width], and a Buffer if a row is narrower than a vector. With `divides` they are means.
void SumListed(const Tile &tile, const ListedRows &rows, bool divides, float *values);

}  // namespace gnn::cpu::GNN_ISA
