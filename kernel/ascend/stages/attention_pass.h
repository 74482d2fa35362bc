// The two passes of attention's gradient, over tables of stages/head_tables.h. Each fetches one row for an edge.
//
// For an edge from column j to row i, and each head: l is the slope of the leaky ReLU, a the softmax of the scores,
// and d the scale times grad[i] . x[j]. With D[i] the sum of a d over row i, the score's gradient is a l (d - D[i]).
#pragma once

#include "kernel/ascend/stages/head_tables.h"

namespace gnn::ascend {

// After its features, a row of `sources` has a block of scores. So has a row of `targets`, and then the blocks that the
// pass over the rows writes: the largest score, 1 over the sum of the exponentials, D, and score_dst's gradient.
enum TargetBlock : int32_t { kScoreBlock, kTopBlock, kInverseBlock, kMeanBlock, kScoreGradBlock, kTargetBlocks };

struct AttentionPass {
  HeadGroups groups;
  Segments segments;
  // For each item its other end and, if that is not the item itself, its row of `scales`.
  IndexArray others, edges;
  Matrix sources, targets, scales;
  // Only for the pass over the columns: like `sources`, and gets their gradients.
  Matrix source_grads;
  float negative_slope;
};

void Enqueue(const AttentionPass &pass, Job &job);

}  // namespace gnn::ascend
