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

// An op's t_ arguments. Throws unless they are vouched for or hold the graph's edges: that compares 32-bit checksums,
// which costs a fraction of transposing and catches a mistake. Whoever reads `rows` and `order` still checks their
// range. A t_perm that holds weights leaves `order` empty.
Transposed GivenTranspose(const Segments &graph, const Indices &columns, const Array &t_indptr, const Array &t_indices,
                          const Array &t_perm);

}  // namespace gnn::cpu
