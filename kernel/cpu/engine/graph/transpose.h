// A graph's edges, by column.
#pragma once

#include "kernel/cpu/engine/index/segments.h"

namespace gnn::cpu {

// As CsrTranspose's outputs.
struct Transposed {
  Indices offsets, rows, order;
};

// Fills `transposed` for the edges inside `graph`, whose `columns` it checks. An empty `order` is left out.
void Transpose(const Segments &graph, const Indices &columns, const Transposed &transposed);

// Throws unless `transposed` holds the graph's edges. It compares 32-bit checksums, which costs a fraction of
// transposing and catches a mistake; whoever reads `rows` and `order` still checks their range.
void CheckTransposed(const Segments &graph, const Indices &columns, const Transposed &transposed);

}  // namespace gnn::cpu
