#include <algorithm>
#include <array>

#include "kernel/common/neighbors.h"
#include "kernel/common/ops/cell_search.h"
#include "kernel/common/ops/padded_search.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

// Whole coordinates, so that every dtype holds them, every device computes the same distances, and many tie.
struct GridPoints {
  GridPoints(Trial &trial, int64_t count, int64_t dims, int64_t span, int64_t clouds, bool has_padding) : dims(dims) {
    const bool has_copies = trial.OneIn(4);
    for (int64_t i = 0; i < count; ++i) {
      const bool is_copy = has_copies && trial.OneIn(3);
      for (int64_t d = 0; d < dims; ++d) at.push_back(is_copy ? 1 : trial.Below(2 * span + 1) - span);
      batch.push_back(trial.Below(clouds));
    }
    std::sort(batch.begin(), batch.end());
    for (int64_t &number : batch) number = has_padding && trial.OneIn(4) ? -1 : number;
  }

  int64_t count() const { return batch.size(); }
  Array Coordinates(Trial &trial, DType dtype) const {
    return trial.Make(dtype, {count(), dims}, {at.begin(), at.end()});
  }
  Array Batch(Trial &trial) const { return trial.Make(trial.IndexType(), {count()}, {batch.begin(), batch.end()}); }

  int64_t dims;
  std::vector<int64_t> at, batch;
};

// A squared distance, a point, and a shift.
using Found = std::array<int64_t, 5>;

void KeepNearest(std::vector<Found> &found, std::optional<int64_t> k, bool is_by_index, bool keep_ties = false) {
  size_t kept = std::min<int64_t>(found.size(), k.value_or(kNoCap));
  std::partial_sort(found.begin(), keep_ties ? found.end() : found.begin() + kept, found.end());
  while (keep_ties && kept < found.size() && found[kept][0] == found[kept - 1][0]) ++kept;
  found.resize(kept);
  for (Found &one : found) one[0] *= !is_by_index;
  std::sort(found.begin(), found.end());
}

Numbers Rows(Numbers first, Numbers second, int64_t size) {
  first.resize(size, -1), second.resize(size, -1);
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

KERNEL_TEST(SearchedNeighbors, 32) {
  const bool is_large = TestDevice::kTakesLargeProblems && trial.seed % 2;
  const int64_t dims = trial.Pick<int64_t>({1, 2, 3, 3, 3, 5, 19}), span = trial.Pick<int64_t>({2, 9, 100});
  const int64_t clouds = trial.Pick<int64_t>({1, 1, 2, 30});
  const auto count = [&] { return is_large ? 300 + trial.Below(trial.IsLarge() ? 2600 : 400) : trial.Below(40); };
  const bool is_graph = trial.OneIn(2), has_padding = clouds > 1 && trial.OneIn(2);
  const GridPoints x(trial, count(), dims, span, clouds, has_padding);
  const GridPoints y = is_graph ? x : GridPoints(trial, count() / 4, dims, span, clouds, has_padding);

  PaddedSearch op;
  op.x = x.Coordinates(trial, trial.FloatType());
  if (!is_graph) op.y = y.Coordinates(trial, op.x.dtype);
  if (clouds > 1) op.batch_x = x.Batch(trial);
  if (clouds > 1 && !is_graph) op.batch_y = y.Batch(trial);
  op.loop = trial.OneIn(2), op.flip = trial.OneIn(2), op.ignore_negative = has_padding;
  const int64_t r = 1 + trial.Below(dims * span / 3 + 1);
  if (trial.OneIn(2)) op.r_bits = BitsOfRadius(r);
  if (!op.r_bits || x.count() > 1000 || trial.OneIn(2))
    op.k = trial.Pick<int64_t>({1, 1, 4, 16, 16, x.count() > 1000 ? 40 : 150});

  Numbers queries, neighbors;
  for (int64_t q = 0; q < y.count(); ++q) {
    std::vector<Found> found;
    for (int64_t p = 0; p < x.count(); ++p) {
      if (x.batch[p] != y.batch[q] || x.batch[p] < 0 || (is_graph && !op.loop && p == q)) continue;
      int64_t square = 0;
      for (int64_t d = 0; d < dims; ++d)
        square += (x.at[p * dims + d] - y.at[q * dims + d]) * (x.at[p * dims + d] - y.at[q * dims + d]);
      if (!op.r_bits || square < r * r) found.push_back({square, p});
    }
    KeepNearest(found, op.k, op.r_bits.has_value());
    for (const Found &one : found) queries.push_back(q), neighbors.push_back(one[1]);
  }
  const int64_t edges = queries.size();
  op.size = edges + trial.Below(70);
  trial.Run(op, &PaddedSearch::out);
  ExpectEqual("out", op.out, op.flip ? Rows(neighbors, queries, *op.size) : Rows(queries, neighbors, *op.size));

  if (edges == 0) return;
  op.size = edges - 1;
  ExpectText(trial.Error(op, &PaddedSearch::out), "padded_search: there are " + Text(edges) + " results");
}

KERNEL_TEST(PeriodicNeighbors, 12) {
  const int64_t side = trial.IsLarge() ? 8 : trial.Pick<int64_t>({3, 8}), r = 1 + trial.Below(4),
                clouds = 1 + trial.Below(2);
  const bool has_padding = trial.OneIn(2);
  const GridPoints atoms(trial, trial.IsLarge() ? 160 : trial.Below(9), 3, side, clouds, has_padding);
  const int64_t cell[3][3] = {{side, 0, 0}, {trial.Below(side), side, 0}, {0, -trial.Below(side), side}};
  CellSearch op;
  op.pos = atoms.Coordinates(trial, trial.FloatType());
  op.cell = trial.Make(trial.FloatType(), {3, 3},
                       {1.0L * side, 0, 0, 1.0L * cell[1][0], 1.0L * side, 0, 0, 1.0L * cell[2][1], 1.0L * side});
  op.batch = atoms.Batch(trial);
  op.r_bits = BitsOfRadius(r);
  op.periodic = trial.OneIn(2) ? 7 : trial.Below(8);
  if (trial.OneIn(2)) op.k = 1 + trial.Below(9);
  // In 16 bits, whole squares that differ may tie too.
  op.keep_ties = SizeOf(op.pos.dtype) > 2 && SizeOf(op.cell.dtype) > 2;
  op.ignore_negative = has_padding;

  Numbers sources, targets, shifts;
  for (int64_t target = 0; target < atoms.count(); ++target) {
    std::vector<Found> found;
    for (int64_t source = 0; source < atoms.count(); ++source) {
      if (atoms.batch[source] != atoms.batch[target] || atoms.batch[target] < 0) continue;
      const auto gap = [&](int d) { return atoms.at[3 * source + d] - atoms.at[3 * target + d]; };
      const auto steps = [&](int axis) { return op.periodic >> axis & 1 ? 12 : 0; };
      // The cell is triangular, so each step settles one coordinate.
      for (int64_t c = -steps(2); c <= steps(2); ++c) {
        const int64_t z = gap(2) + c * side;
        for (int64_t b = -steps(1); b <= steps(1) && z * z < r * r; ++b) {
          const int64_t y = gap(1) + b * side + c * cell[2][1];
          for (int64_t a = -steps(0); a <= steps(0) && y * y < r * r; ++a) {
            const int64_t x = gap(0) + a * side + b * cell[1][0], square = x * x + y * y + z * z;
            if (square < r * r && (source != target || a || b || c)) found.push_back({square, source, a, b, c});
          }
        }
      }
    }
    KeepNearest(found, op.k, true, op.keep_ties);
    for (const Found &one : found) {
      sources.push_back(one[1]), targets.push_back(target);
      shifts.insert(shifts.end(), one.begin() + 2, one.end());
    }
  }
  op.size = sources.size() + trial.Below(70);
  shifts.resize(3 * *op.size, 0);
  trial.Run(op, &CellSearch::edge_index, &CellSearch::shifts);
  ExpectEqual("edge_index", op.edge_index, Rows(sources, targets, *op.size));
  ExpectEqual("shifts", op.shifts, shifts);
}

}  // namespace gnn::test
