#include "kernel/cpu/engine/products/winners.h"

#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// The most features that one task sums, in double.
constexpr int64_t kStrip = 32;
constexpr int64_t kRowsAtOnce = 32;

template <class A>
void SumStrip(const EdgeProduct &op, const ProductSizes &sizes, const Indices &rows, const Indices &columns,
              int64_t first, int64_t count) {
  const int64_t width = sizes.width, edges = sizes.edges;
  const Matrix grads(*op.by_row, first, count, width), out(op.out, first, count, width);
  const Indices winners(*op.winners);
  const int64_t heads = op.factor ? Matrix(*op.factor).width : 1;
  const A *const weights = op.factor ? static_cast<const A *>(op.factor->data) : nullptr;
  const Buffer<double> sums(sizes.columns * count);
  std::fill_n(sums.get(), sizes.columns * count, 0);
  const Buffer<A> values(kRowsAtOnce * count);
  int64_t head_of[kStrip], slots[kRowsAtOnce * kStrip];
  for (int64_t j = 0; j < count; ++j) head_of[j] = (first + j) / (width / heads);
  for (int64_t begin = 0; begin < sizes.rows; begin += kRowsAtOnce) {
    const int64_t length = std::min(kRowsAtOnce, sizes.rows - begin);
    LoadRows(grads, {begin, length}, values.get());
    int64_t found = 0;
    for (int64_t i = 0; i < length; ++i) {
      const int64_t row = begin + i, low = op.is_csr ? rows[row] : 0, high = op.is_csr ? rows[row + 1] : edges;
      for (int64_t j = 0; j < count; ++j) {
        const int64_t edge = winners[row * width + first + j];
        if (edge < low || edge >= high || (!op.is_csr && (rows[edge] != row || columns[edge] < 0))) continue;
        values[found] = values[i * count + j] * (weights != nullptr ? weights[edge * heads + head_of[j]] : 1);
        slots[found++] = columns[edge] * count + j;
        __builtin_prefetch(&sums[slots[found - 1]], 1);
      }
    }
    for (int64_t i = 0; i < found; ++i) sums[slots[i]] += values[i];
  }
  for (int64_t begin = 0; begin < sizes.columns; begin += kRowsAtOnce) {
    const int64_t length = std::min(kRowsAtOnce, sizes.columns - begin);
    std::copy_n(sums.get() + begin * count, length * count, values.get());
    StoreRows(out, {begin, length}, values.get());
  }
}

}  // namespace

bool FollowsWinners(const EdgeProduct &op, const ProductSizes &sizes) {
  const bool is_plain = op.by_row && !op.by_column && !op.by_edge && !op.negative_slope && !op.perm && sizes.scale == 1;
  const bool has_plain_weights =
      !op.factor ||
      (op.factor_by == Side::kEdge && (op.factor->dtype == DType::kFloat32 || op.factor->dtype == DType::kFloat64));
  return op.winners && op.target == Side::kColumn && op.reduce == Reduce::kSum && is_plain && has_plain_weights &&
         sizes.edges / kFewestEdgesToFollowWinners >= sizes.rows;
}

void SumWinners(const EdgeProduct &op, const ProductEdges &edges) {
  edges.Check();
  const ProductSizes &sizes = edges.sizes();
  const Indices rows(op.rows), columns(op.columns);
  ParallelRanges((sizes.width + kStrip - 1) / kStrip, (sizes.rows + sizes.columns) * 16 * kStrip,
                 [&](int64_t strip, int64_t end) {
                   const auto sum = op.out.dtype == DType::kFloat64 ? SumStrip<double> : SumStrip<float>;
                   for (; strip < end; ++strip)
                     sum(op, sizes, rows, columns, strip * kStrip, std::min(kStrip, sizes.width - strip * kStrip));
                 });
}

}  // namespace gnn::cpu::GNN_ISA
