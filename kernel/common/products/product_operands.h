// What the shape rule and the kernels of EdgeProduct derive from its arguments.
#pragma once

#include <array>

#include "kernel/common/ops/edge_product.h"

namespace gnn {

struct ProductOperand {
  const OptionalArray &array;
  Side side;
  const char *name;
};

// Positions in OperandsOf.
enum ProductSlot { kFactor, kByRow, kByColumn, kByEdge, kGateRow, kGateColumn, kGateEdge, kWinners, kProductSlots };

std::array<ProductOperand, kProductSlots> OperandsOf(const EdgeProduct &op);

// The operand that sets the features. There must be one.
ProductOperand LeadingOperand(const EdgeProduct &op);

inline const char *RowsName(const EdgeProduct &op) { return op.is_csr ? "indptr" : "row"; }
inline const char *ColumnsName(const EdgeProduct &op) { return op.is_csr ? "indices" : "col"; }

// The number of rows or columns, when no array has one for each.
constexpr int64_t kUnbounded = std::numeric_limits<int64_t>::max();

// For an op whose Infer() has run.
struct ProductSizes {
  int64_t rows, columns, edges;
  // The terms of one edge.
  int64_t width;
  // With by_root applied.
  double scale;
};

ProductSizes SizesOf(const EdgeProduct &op);

}  // namespace gnn
