#include "kernel/common/ops/edge_product.h"

#include <algorithm>

#include "kernel/ascend/stages/edges.h"
#include "kernel/ascend/stages/fold.h"

namespace gnn::ascend {

namespace {

// The columns of an operand are some of the terms' leading axes, and so are the parts: one number divides the other.
TermOperand OperandOf(const ProductOperand &operand, const Terms &terms) {
  const Array &array = *operand.array;
  const bool is_shared = operand.side == Side::kShared;
  const int64_t columns = Product(array.shape, is_shared ? 0 : 1, array.Rank());
  const int64_t parts = std::min(columns, terms.parts), features = columns / parts;
  return {MatrixOf(array, (is_shared ? 1 : array.shape[0]) * parts, 1, features), operand.side, parts,
          terms.features / features};
}

Terms TermsOf(const EdgeProduct &op, const ProductSizes &sizes, int64_t parts) {
  Terms terms{};
  terms.edges = sizes.edges;
  terms.parts = parts;
  terms.features = sizes.width / parts;
  const auto operands = OperandsOf(op);
  for (int slot = 0; slot < kProductSlots && sizes.width > 0; ++slot) {
    if (operands[slot].array) terms.operands[slot] = OperandOf(operands[slot], terms);
  }
  terms.scale = static_cast<float>(sizes.scale);
  terms.negative_slope = static_cast<float>(op.negative_slope.value_or(1));
  terms.subtract = op.subtract;
  terms.is_leaky = op.negative_slope.has_value();
  return terms;
}

}  // namespace

void Enqueue(const EdgeProduct &op, Job &job) {
  // The operands are float64 exactly if the result is.
  job.RequireDType("the input", op.out);
  const ProductSizes sizes = SizesOf(op);
  if (op.winners) job.RequireShortAxis("the gradient of a min or a max", sizes.edges);
  ProductEdges edges(op, job);
  if (op.out.Count() == 0) return;

  const Matrix out = MatrixOf(op.out);
  const bool sums = out.features != sizes.width;
  Terms terms = TermsOf(op, sizes, sums ? out.features : 1);
  if (op.reduce == Reduce::kMean && op.target != Side::kRow) terms.degrees = edges.Degrees();
  if (op.target == Side::kEdge) {
    edges.InNumberOrder(terms);
    return WriteTerms(job, terms, sums ? MatrixOf(op.out, 1, 1, op.out.Count()) : out, sums);
  }
  Fold fold{};
  fold.kind = op.target == Side::kRow ? FoldKindOf(op.reduce, op.with_arg) : FoldKind::kSum;
  fold.segments = edges.GroupBy(op.target, terms);
  fold.out[0] = out;
  if (op.with_arg) fold.out[1] = MatrixOf(op.arg);
  FoldTerms(job, fold, terms);
}

GNN_ASCEND_OP(EdgeProduct);

}  // namespace gnn::ascend
