#include "kernel/common/ops/edge_product.h"

#include <algorithm>

#include "infer/rules/graphs.h"
#include "kernel/common/products/product_operands.h"

namespace gnn {
namespace {

class ProductChecker {
 public:
  explicit ProductChecker(const EdgeProduct &op) : op_(op), check_(op.caller), operands_(OperandsOf(op)) {
    size_t start = 0;
    for (int slot = 0; slot < kProductSlots; ++slot) {
      const size_t end = std::min(op.names.find(',', start), op.names.size());
      names_[slot] = end > start ? op.names.substr(start, end - start) : operands_[slot].name;
      start = std::min(end + 1, op.names.size());
    }
  }

  void Options() const {
    check_.Enum("factor_by", op_.factor_by, Side::kShared);
    check_.Enum("target", op_.target, Side::kEdge);
    check_.Enum("reduce", op_.reduce, Reduce::kMax);
    check_.Enum("dtype", op_.dtype, FloatType::kFloat64);
    check_.Require(op_.reduce != Reduce::kMul, "reduce must be sum, mean, min or max, got mul");
    check_.Require(!IsExtremum(op_.reduce) || op_.target == Side::kRow, "only a row has a min or a max");
    check_.Require(!op_.with_arg || IsExtremum(op_.reduce), "only min and max have an arg");
    check_.Require(op_.by_row || op_.by_column || op_.by_edge, "the sum needs an operand");
    check_.Require(op_.negative_slope ? !op_.subtract : !op_.gate_row && !op_.gate_column && !op_.gate_edge,
                   "a gate needs a negative_slope, which excludes subtract");
    check_.Require(op_.is_csr ? !op_.ignore_negative : !op_.perm && !op_.t_indptr && !op_.t_indices && !op_.t_perm,
                   "ignore_negative is for a list of edges, and perm and transposed are for CSR");
    check_.Require(!op_.rank || op_.target == Side::kEdge, "only a result by edge has a rank");
    check_.Require(
        op_.size ? op_.target != Side::kEdge : op_.target == Side::kEdge || (op_.target == Side::kRow && op_.is_csr),
        "dim_size is for a result by node, which needs it");
  }

  void DTypes() const {
    for (int slot = 0; slot < kWinners; ++slot) {
      const OptionalArray &array = operands_[slot].array;
      if (!array) continue;
      check_.Float(Name(slot), *array);
      if (array->dtype == DType::kFloat64 || op_.dtype == FloatType::kFloat64)
        check_.SameDType(Name(slot), *array, "the result", static_cast<DType>(op_.dtype));
    }
    if (op_.winners) check_.Index("winners", *op_.winners);
  }

  void Edges() {
    if (op_.is_csr) {
      const GraphSize graph = CheckGraph(check_, op_.rows, op_.columns);
      Count(Side::kRow) = graph.rows, Count(Side::kEdge) = graph.edges;
    } else {
      check_.Index("row", op_.rows);
      check_.Index("col", op_.columns);
      check_.Rank("row", op_.rows, 1, 1);
      Count(Side::kEdge) = check_.HasShape("col", op_.columns, {LengthOf(op_.rows, 0)})[0];
    }
    if (op_.perm) check_.Index("perm", *op_.perm), check_.HasShape("perm", *op_.perm, {Count(Side::kEdge)});
    if (op_.with_arg) check_.Holds(RowsName(op_), op_.rows.dtype, Count(Side::kEdge));
    if (!op_.size) return;
    check_.Size("dim_size", *op_.size);
    check_.Require(Fits(Count(op_.target), AsLength(*op_.size)), "dim_size is not the number of rows of indptr");
    Count(op_.target) = std::max(Count(op_.target), AsLength(*op_.size));
  }

  // Returns the shape of the terms.
  Shape Operands() {
    const ProductOperand widest = LeadingOperand(op_);
    const ProductOperand leading = IsStrict() && widest.side == Side::kEdge ? operands_[0] : widest;
    const int64_t fewest = op_.rank == -1 || op_.by_root ? 2 : 1;
    for (int slot = 0; slot < kProductSlots; ++slot) {
      if (&operands_[slot].array != &leading.array) continue;
      check_.Rank(Name(slot), *leading.array, fewest - (leading.side == Side::kShared), kNoLimit);
    }
    Shape terms = leading.array->shape;
    if (leading.side == Side::kShared && leading.array->HasRank()) terms.insert(terms.begin(), kAnyLength);
    bool has_rows = op_.is_csr || op_.target == Side::kRow;
    for (int slot = 0; slot < kProductSlots; ++slot) {
      if (operands_[slot].array) Operand(slot, terms), has_rows |= operands_[slot].side == Side::kRow;
    }
    check_.Require(has_rows || op_.reduce != Reduce::kMean, "a mean needs an array with a row for each row");
    CheckTransposed(check_, op_, op_.columns, Count(Side::kColumn));
    return terms;
  }

  Shape Result(Shape terms) {
    terms = WithLength(std::move(terms), 0, Count(op_.target));
    if (!op_.rank) return terms;
    const int64_t rank = *op_.rank, most = terms[0] == kAnyRank ? kNoLimit : static_cast<int64_t>(terms.size());
    check_.Require(rank == kAnyValue || rank == -1 || (rank >= 1 && rank <= most), "rank = ", rank, " is out of range");
    if (rank == kAnyValue || terms[0] == kAnyRank) return {kAnyRank};
    terms.resize(rank == -1 ? most - 1 : rank);
    return terms;
  }

 private:
  void Operand(int slot, const Shape &terms) {
    const Array &array = *operands_[slot].array;
    const Side side = operands_[slot].side;
    if (side == Side::kShared) {
      if (terms[0] != kAnyRank) check_.HasShape(Name(slot), array, Shape(terms.begin() + 1, terms.end()));
      return;
    }
    Shape expected = WithLength(terms, 0, Count(side));
    const bool may_repeat = side == Side::kEdge && !(slot == kByEdge && IsStrict());
    if (may_repeat && array.HasRank() && terms[0] != kAnyRank)
      expected.resize(std::clamp<size_t>(array.shape.size(), 1, terms.size()));
    if (terms[0] == kAnyRank) check_.Rank(Name(slot), array, 1, kNoLimit);
    if (side != Side::kEdge && !IsKnown(Count(side)) && array.Rank() > 0)
      expected = WithLength(expected, 0, LengthOf(array, 0));
    Count(side) = std::max(Count(side), check_.HasShape(Name(slot), array, expected)[0]);
  }

  // A user's by_edge has exactly the terms' shape. This refuses calls, and changes the result of none.
  bool IsStrict() const { return op_.factor && !op_.names.empty(); }
  const char *Name(int slot) const { return names_[slot].c_str(); }
  int64_t &Count(Side side) { return counts_[static_cast<int>(side)]; }

  const EdgeProduct &op_;
  const Checker check_;
  const std::array<ProductOperand, kProductSlots> operands_;
  std::array<std::string, kProductSlots> names_;
  int64_t counts_[3] = {kAnyLength, kAnyLength, kAnyLength};
};

}  // namespace

void EdgeProduct::Infer() {
  ProductChecker product(*this);
  product.Options();
  product.DTypes();
  product.Edges();
  Shape shape = product.Result(product.Operands());
  const Checker check(caller);
  check.Output(arg, rows.dtype, with_arg ? shape : Shape{0});
  check.Output(out, static_cast<DType>(dtype), std::move(shape));
}

}  // namespace gnn
