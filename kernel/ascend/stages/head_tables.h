// Float32 tables in which a node's features and scores for a group of heads lie side by side, in whole blocks, so that
// one copy fetches all that an edge needs of it.
#pragma once

#include <vector>

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// A group's heads each have `columns` columns, zeros after their features. Its numbers for each head fill one block.
struct HeadGroups {
  int64_t groups;
  int32_t heads, columns;
};

constexpr int32_t kMostHeadColumns = 1024;

HeadGroups GroupHeads(int64_t heads, int64_t features);

// `plain` is [rows, heads * features], and `table` has a lane for each group. `column` is where in its rows they go.
// Numbers for each head have 0 for `features`.
struct HeadMove {
  Matrix plain, table;
  int32_t column, features;
};

constexpr int32_t kMostHeadMoves = 5;

void MoveHeads(Job &job, const HeadGroups &groups, const std::vector<HeadMove> &moves, bool into_tables);

}  // namespace gnn::ascend
