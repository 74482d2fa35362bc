#include "kernel/common/ops/edge_product.h"

#include <memory>

#include "kernel/common/ops/sddmm.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/products/terms.h"
#include "kernel/cpu/engine/products/winners.h"
#include "kernel/cpu/engine/reduce/groups.h"
#include "kernel/cpu/engine/reduce/reduction.h"

namespace gnn::cpu::GNN_ISA {

template <class Any>
void Launch(const Any &);

namespace {

struct Problem {
  const EdgeProduct &op;
  const ProductEdges &edges;
  // For a mean that the terms must divide themselves.
  std::optional<Indices> row_offsets;
};

bool CanScaleLater(const Problem &problem) {
  const EdgeProduct &op = problem.op;
  const bool is_wide = op.dtype == FloatType::kFloat32 || op.dtype == FloatType::kFloat64;
  return problem.edges.sizes().scale == 1 || (is_wide && !IsExtremum(op.reduce));
}

template <class A>
void ScaleResult(const Problem &problem) {
  const auto scale = static_cast<A>(problem.edges.sizes().scale);
  if (scale == 1) return;
  ParallelRanges(problem.op.out.Count(), 2 * sizeof(A),
                 [=, out = static_cast<A *>(problem.op.out.data)](auto i, auto end) {
                   for (; i < end; ++i) out[i] *= scale;
                 });
}

// Whether the op is just Sddmm's dot product, whose kernel keeps a row in registers.
bool IsPlainDot(const Problem &problem) {
  const EdgeProduct &op = problem.op;
  if (!op.is_csr || op.perm || op.negative_slope || op.winners || op.subtract || op.reduce != Reduce::kSum)
    return false;
  return op.factor && op.factor_by == Side::kRow && op.by_column && !op.by_row && !op.by_edge &&
         op.out.Rank() + 1 == op.factor->Rank() && op.factor->dtype == op.out.dtype &&
         op.by_column->dtype == op.out.dtype && CanScaleLater(problem);
}

template <class A>
void WriteDots(const Problem &problem) {
  const EdgeProduct &op = problem.op;
  Sddmm dots;
  dots.a = *op.factor, dots.b = *op.by_column, dots.indptr = op.rows, dots.indices = op.columns, dots.out = op.out;
  dots.op = EdgeOp::kDot, dots.caller = op.caller;
  Launch(dots);
  ScaleResult<A>(problem);
}

// Lets the reduction read the rows where they lie, if each term is just a neighbour's element times its edge's weight.
bool ReadInPlace(const Problem &problem, const GroupedEdges &grouped, Reduction &reduction) {
  const EdgeProduct &op = problem.op;
  if (op.negative_slope || op.winners || op.subtract || !CanScaleLater(problem)) return false;
  const Array *neighbours = nullptr, *weights = nullptr;
  int in_sum = 0;
  for (const ProductOperand &operand : OperandsOf(op)) {
    if (!operand.array) continue;
    const Array *&role = operand.side == Side::kEdge ? weights : neighbours;
    in_sum += &operand.array != &op.factor;
    if (role != nullptr || operand.side == op.target || operand.side == Side::kShared || in_sum > 1) return false;
    role = &*operand.array;
  }
  const int64_t edges = problem.edges.sizes().edges;
  if (neighbours == nullptr) {
    if (!grouped.numbers || problem.row_offsets || IsExtremum(op.reduce)) return false;
    // Nothing has read the other ends yet, and nothing will.
    if (op.is_csr && op.target == Side::kRow) problem.edges.Check();
    reduction.source = Matrix(*weights), reduction.sources = grouped.numbers, reduction.source_rows = edges;
    return true;
  }
  reduction.source = Matrix(*neighbours);
  reduction.sources = grouped.others, reduction.source_rows = grouped.other_count;
  if (weights != nullptr) reduction.weights = Matrix(*weights);
  reduction.weight_order = grouped.numbers, reduction.weight_rows = edges;
  reduction.source_lengths = problem.row_offsets;
  return true;
}

template <class A>
void ReduceToNodes(const Problem &problem) {
  const EdgeProduct &op = problem.op;
  const ProductSizes &sizes = problem.edges.sizes();
  const GroupedEdges grouped = problem.edges.By(op.target);
  Matrix terms;
  terms.dtype = kDTypeOf<A>, terms.width = terms.stride = sizes.width, terms.element_bytes = sizeof(A);
  Reduction reduction{terms,
                      {problem.row_offsets ? Reduce::kSum : op.reduce,
                       OutputOfPicks(op.out),
                       {},
                       op.with_arg ? OutputOfPicks(op.arg) : Matrix(),
                       sizes.edges}};
  reduction.arg_numbers = grouped.numbers;
  if (ReadInPlace(problem, grouped, reduction)) {
    RunReduction(reduction.Plan(), reduction, grouped.segments);
    return ScaleResult<A>(problem);
  }

  reduction.new_maker = [&](const Tiling &tiling) -> MakeRows {
    return [&, block = std::make_shared<EdgeBlock>(tiling.rows),
            terms = std::make_shared<Terms<A>>(op, sizes, problem.row_offsets, tiling.rows)](const Tile &tile) {
      grouped.Read(tile, *block);
      return terms->Compute(*block);
    };
  };
  ReductionPlan plan = reduction.Plan();
  plan.tile = kProductTile;
  RunReduction(plan, reduction, grouped.segments);
}

// One task's writer of results by edge.
template <class A>
class EdgeWriter {
 public:
  EdgeWriter(const Problem &problem, int64_t most)
      : block(most),
        out_(problem.op.out),
        group_(problem.edges.sizes().width / out_.width),
        terms_(problem.op, problem.edges.sizes(), problem.row_offsets, most),
        sums_(group_ > 1 ? (most * out_.width + kLanes<A>)*kMostLanes<A> : 0) {}

  void Write() {
    if (block.count == 0) return;
    const A *const terms = terms_.Compute(block);
    if (group_ > 1) SumAnyGroups(terms, group_, block.count * out_.width, sums_.get(), sums_.get());
    StoreRows(out_, block.Numbers(), group_ > 1 ? sums_.get() : terms);
  }

  EdgeBlock block;

 private:
  const Matrix out_;
  const int64_t group_;
  Terms<A> terms_;
  Buffer<A> sums_;
};

template <class A>
void WriteByRow(const Problem &problem) {
  const GroupedEdges grouped = problem.edges.By(Side::kRow);
  const Segments &rows = grouped.segments;
  const Matrix out(problem.op.out);
  const int64_t edges = problem.edges.sizes().edges;
  if (grouped.numbers) {
    for (const auto &[begin, end] : {std::pair{int64_t{0}, rows.Begin()}, std::pair{rows.End(), edges}}) {
      for (int64_t i = begin; i < end; ++i) std::memset(out.Row((*grouped.numbers)[i]), 0, out.RowBytes());
    }
  } else {
    ZeroOutside(rows, out, edges);
  }
  const Tiling tiling(rows, problem.edges.sizes().width, kProductTile);
  MapTiles(rows, tiling, [&] {
    return [&, writer = EdgeWriter<A>(problem, tiling.rows)](const Tile &tile) mutable {
      grouped.Read(tile, writer.block);
      writer.Write();
    };
  });
}

template <class A>
void WriteInOrder(const Problem &problem) {
  const ProductSizes &sizes = problem.edges.sizes();
  const Matrix out(problem.op.out);
  const int64_t most =
      std::clamp<int64_t>(kProductTile.elements / sizes.width, 1, std::min(kMostTileRows, sizes.edges));
  ParallelRanges(sizes.edges, 3 * sizes.width * sizeof(A) + 16, [&](int64_t first, int64_t end) {
    EdgeWriter<A> writer(problem, most);
    for (; first < end; first += most) {
      const int64_t count = std::min(most, end - first);
      problem.edges.Read(first, count, writer.block);
      if (writer.block.count < count) std::memset(out.Row(first), 0, count * out.RowBytes());
      writer.Write();
    }
  });
}

}  // namespace

GNN_CPU_KERNEL(EdgeProduct, op) {
  const ProductEdges edges(op);
  if (op.out.Count() == 0 || edges.sizes().width == 0) {
    edges.Check();
    return ZeroRows(Matrix(op.out), 0, op.out.shape[0]);
  }
  if (FollowsWinners(op, edges.sizes())) return SumWinners(op, edges);
  Problem problem{op, edges, {}};
  OwnedIndices counted;
  if (op.reduce == Reduce::kMean && op.target != Side::kRow) problem.row_offsets = edges.RowOffsets(counted);
  WithFloatAccumulator(op.out.dtype, [&](auto zero) {
    using A = decltype(zero);
    if (op.target != Side::kEdge) return ReduceToNodes<A>(problem);
    if (IsPlainDot(problem)) return WriteDots<A>(problem);
    op.is_csr ? WriteByRow<A>(problem) : WriteInOrder<A>(problem);
  });
}

}  // namespace gnn::cpu::GNN_ISA
