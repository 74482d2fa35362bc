#include "kernel/common/products/product_operands.h"

#include <algorithm>
#include <cmath>

namespace gnn {

std::array<ProductOperand, kProductSlots> OperandsOf(const EdgeProduct &op) {
  return {{{op.factor, op.factor_by, "factor"},
           {op.by_row, Side::kRow, "by_row"},
           {op.by_column, Side::kColumn, "by_column"},
           {op.by_edge, Side::kEdge, "by_edge"},
           {op.gate_row, Side::kRow, "gate_row"},
           {op.gate_column, Side::kColumn, "gate_column"},
           {op.gate_edge, Side::kEdge, "gate_edge"},
           {op.winners, Side::kRow, "winners"}}};
}

ProductOperand LeadingOperand(const EdgeProduct &op) {
  const auto operands = OperandsOf(op);
  const auto rank = [&](const ProductOperand &operand) -> std::pair<int, int64_t> {
    if (!operand.array) return {3, 0};
    if (operand.side != Side::kEdge) return {operand.side == Side::kShared, 0};
    return {2, operand.array->HasRank() ? -operand.array->Rank() : -kUnbounded};
  };
  return *std::min_element(operands.begin(), operands.end(),
                           [&](const auto &a, const auto &b) { return rank(a) < rank(b); });
}

ProductSizes SizesOf(const EdgeProduct &op) {
  const auto count = [&](Side side) {
    if (op.target == side) return op.out.shape[0];
    for (const ProductOperand &operand : OperandsOf(op)) {
      if (operand.array && operand.side == side) return operand.array->shape[0];
    }
    return kUnbounded;
  };
  const ProductOperand leading = LeadingOperand(op);
  const Array &array = *leading.array;
  return {op.is_csr ? op.rows.Count() - 1 : count(Side::kRow), count(Side::kColumn), op.columns.Count(),
          Product(array.shape, leading.side != Side::kShared, array.Rank()),
          op.by_root ? op.scale / std::sqrt(array.shape.back()) : op.scale};
}

}  // namespace gnn
