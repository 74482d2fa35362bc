#include <algorithm>
#include <cmath>

#include "kernel/common/points/completed.h"
#include "kernel/common/points/point_errors.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/clouds/clouds.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/search/search.h"
#include "kernel/cpu/runtime/pages.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Unit vectors, whose distances rank as their angles do. They have one more coordinate, which is 1 for a vector of
// zeros and so puts it at right angles to all others.
Buffer<double> Directions(const Coordinates &rows) {
  const int64_t dims = rows.dims;
  Buffer<double> directions(rows.points * (dims + 1));
  ParallelRanges(rows.points, 64 * (dims + 1), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      double *const row = &directions[i * (dims + 1)], largest = 0, squares = 0;
      rows.is_double ? std::copy_n(rows.As<double>() + i * dims, dims, row)
                     : std::copy_n(rows.As<float>() + i * dims, dims, row);
      for (int64_t d = 0; d < dims; ++d) largest = std::max(largest, std::abs(row[d]));
      row[dims] = largest == 0;
      if (largest == 0) continue;
      // Parallel vectors are equal after this, and no square overflows.
      for (int64_t d = 0; d < dims; ++d) row[d] /= largest;
      for (int64_t d = 0; d < dims; ++d) squares += row[d] * row[d];
      const double inverse = 1 / std::sqrt(squares);
      for (int64_t d = 0; d < dims; ++d) row[d] *= inverse;
    }
  });
  return directions;
}

std::vector<SearchedCloud> Match(const PaddedSearch &op, const std::vector<Cloud> &points,
                                 const std::vector<Cloud> &queries, const RealRows &query_rows) {
  std::vector<SearchedCloud> clouds;
  auto own = points.begin();
  for (const Cloud &cloud : queries) {
    while (own != points.end() && own->number < cloud.number) ++own;
    if (own != points.end() && own->number == cloud.number) {
      clouds.push_back({own->begin, own->end, cloud.begin, cloud.size()});
    } else if (op.is_nearest) {
      FailEmptyCloud(op.caller, query_rows[cloud.begin], cloud.number);
    }
  }
  return clouds;
}

// With no radius the length is known before the search, and so is whether it is too much.
void CheckLength(const PaddedSearch &op, const SearchRules &rules) {
  int64_t edges = 0;
  for (const SearchedCloud &cloud : rules.clouds)
    edges += cloud.queries * std::min(rules.k, cloud.end - cloud.begin - rules.drops_self);
  if (op.size && edges > *op.size) FailTooMany(op.caller, edges, *op.size);
  CheckAllocation(op.caller, "an output", {2, edges}, SizeOf(op.out.dtype));
}

void WriteNearest(const PaddedSearch &op, const NeighborLists &lists, const RealRows &rows,
                  const RealRows &query_rows) {
  const Array out = SizeResult(op.caller, op.out, 0, op.y->shape[0]);
  Indices(out).Visit([&](auto *values) {
    if (query_rows.HasPadding()) std::fill_n(values, out.Count(), -1);
    lists.ForEach([=](NeighborLists::List, int64_t place) { PrefetchRun(values + place, 0); },
                  [&](NeighborLists::List list, int64_t place) { values[query_rows[place]] = rows[*list.ids()]; });
  });
}

void WriteEdges(const PaddedSearch &op, const NeighborLists &lists, const RealRows &rows, const RealRows &query_rows) {
  const Array out = SizeResult(op.caller, op.out, 1, lists.total());
  PreferHugePages(out.data, out.Bytes());
  lists.WriteQueries(out, op.flip);
  Indices(out).Visit([&](auto *values) {
    auto *const neighbors = values + (op.flip ? 0 : out.shape[1]);
    lists.ForEach(
        [=](NeighborLists::List list, int64_t place) { PrefetchRun(neighbors + place, list.count()); },
        [=](NeighborLists::List list, int64_t place) { std::copy_n(list.ids(), list.count(), neighbors + place); });
  });
  rows.Renumber(out, op.flip ? 0 : out.shape[1], lists.total());
  query_rows.Renumber(out, op.flip ? out.shape[1] : 0, lists.total());
}

}  // namespace

GNN_CPU_KERNEL(PaddedSearch, op) {
  const SearchNames names = NamesOfSearch(op.y.has_value(), op.is_nearest);
  const RealRows rows(op.x.shape[0], op.batch_x, op.ignore_negative);
  const Coordinates x(op.caller, names.x, op.x, rows);
  const std::vector<Cloud> clouds = CloudsOf(op.caller, names.batch_x, op.batch_x, rows);
  std::optional<RealRows> own_rows;
  const RealRows &query_rows = op.y ? own_rows.emplace(op.y->shape[0], op.batch_y, op.ignore_negative) : rows;
  std::optional<Coordinates> own_y;
  const Coordinates &y = op.y ? own_y.emplace(op.caller, names.y, *op.y, query_rows) : x;

  SearchRules rules;
  rules.clouds =
      Match(op, clouds, op.y ? CloudsOf(op.caller, names.batch_y, op.batch_y, query_rows) : clouds, query_rows);
  // A search needs a dimension. Points with none coincide, and so do their directions.
  const bool uses_directions = op.cosine || x.dims == 0;
  rules.dims = x.dims + uses_directions;
  rules.k = op.k.value_or(kNoCap);
  if (op.r_bits) rules.r = RadiusOf(*op.r_bits);
  rules.is_by_index = op.r_bits.has_value();
  rules.drops_self = !op.y && !op.loop;
  rules.is_on_sphere = op.cosine;
  const auto is_own = [](const SearchedCloud &c) { return c.begin == c.first_query && c.end - c.begin == c.queries; };
  rules.has_queries = op.y && (op.y->data != op.x.data || rows.HasPadding() || query_rows.HasPadding() ||
                               !std::all_of(rules.clouds.begin(), rules.clouds.end(), is_own));
  if (!op.r_bits) CheckLength(op, rules);

  NeighborLists lists(op.caller, y.points, op.size, 2 * SizeOf(op.out.dtype));
  if (uses_directions) {
    Search(rules, Directions(x).get(), rules.has_queries ? Directions(y).get() : nullptr, lists);
  } else if (x.is_double) {
    Search(rules, x.As<double>(), y.As<double>(), lists);
  } else {
    Search(rules, x.As<float>(), y.As<float>(), lists);
  }
  (op.is_nearest ? WriteNearest : WriteEdges)(op, lists, rows, query_rows);
}

GNN_CPU_KERNEL(NeighborSearch, op) { Compute(Completed(op)); }

}  // namespace gnn::cpu::GNN_ISA
