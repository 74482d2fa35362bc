// Each query's nearest points in its own cloud.
//
// Squared distances in float64, and then the points' numbers, decide every result. Vectors compute them in T, with a
// known error, and only points too close to call are computed again. So no result depends on the path that found it.
#pragma once

#include <functional>
#include <vector>

#include "kernel/common/neighbors.h"
#include "kernel/cpu/engine/clouds/neighbor_lists.h"

namespace gnn::cpu::GNN_ISA {

// Rows [begin, end) of the points, and the queries that search them. Neither is empty.
struct SearchedCloud {
  int64_t begin, end, first_query, queries;
};

struct SearchRules {
  int64_t dims = 1;
  // At most `k` neighbours, at distances below `r`.
  int64_t k = kNoCap;
  double r = std::numeric_limits<double>::infinity();
  // In place of `k`, a further limit for each query: the distance up to which it has neighbours.
  const double *reach_of = nullptr;
  // Where the points' coordinates are rounded, this decides for those within `blur` of r. The queries are points then.
  double blur = 0;
  std::function<bool(int32_t query, int32_t point)> is_in_reach;
  // Otherwise they are listed by distance.
  bool is_by_index = false;
  // Whether a query that is one of the points is left out of its own list.
  bool drops_self = false;
  // Whether the points are unit vectors, of which those at right angles must tie.
  bool is_on_sphere = false;
  std::vector<SearchedCloud> clouds;
  // Otherwise the points are the queries.
  bool has_queries = false;
  // Where the queries are only some of the points, the query that each point is, or -1.
  const int32_t *query_of = nullptr;
};

// `points` and `queries` are rows of finite coordinates, fewer than 2^31.
void Search(const SearchRules &rules, const float *points, const float *queries, NeighborLists &lists);
void Search(const SearchRules &rules, const double *points, const double *queries, NeighborLists &lists);

}  // namespace gnn::cpu::GNN_ISA
