// The reduction of each segment to one row: the kernel behind segment reductions, scatters, spmm, the statistics and
// the attention. device/pieces.h says how the work is split, and device/reducer.h what each kind computes.
#pragma once

#include "kernel/ascend/host/job.h"
#include "kernel/ascend/stages/grouped.h"
#include "kernel/common/enums.h"

namespace gnn::ascend {

constexpr int32_t kMaxPlanes = 5;

// With the outputs of those that have several.
enum class FoldKind : int32_t {
  kSum,
  kMean,
  kMul,
  kMin,
  kMax,
  kArgMin,  // value, position
  kArgMax,
  kExpSum,  // max, sum of exp(x - max)
  kLogSumExp,
  kAttention,
  kMoments,  // a scale for x and, so scaled, a pivot, the mean of x - pivot and divisor times std
  kStd,
};

// Each item of a segment stands for the row src[rows[item]] * weight[weight_rows[item]]. All but
// `segments`, `kind` and `src` are optional, and an absent index is the item itself.
struct Fold {
  FoldKind kind;
  Segments segments;
  Matrix src;
  LanedIndex rows;
  // For floats. With fewer columns than src, each serves that many neighbouring columns of src.
  Matrix weight;
  LanedIndex weight_rows;
  Matrix start;
  // Whether a position is rows[item], and not the item.
  bool rows_are_positions;
  // For kMoments and kStd: the divisor is the count less this.
  float correction;
  // For kAttention: by row of src and by segment, with the columns of `weight`.
  Matrix score_src, score_dst;
  float negative_slope;
  // Without out[0], only the pieces of long segments are reduced.
  Matrix out[kMaxPlanes];
};

// The first plane of the results of long segments' pieces, for device/pieces.h's `cut`. It may have no rows.
struct Partials {
  Matrix table;
  int64_t cut;
};

// There must be a lane and a feature.
Partials Enqueue(const Fold &fold, Job &job);

struct Terms;

// Folds items that stand for their terms (stages/product.h), and whose positions are their edges' numbers. `fold` has
// only its kind, segments and outputs.
void FoldTerms(Job &job, Fold fold, const Terms &terms);

FoldKind FoldKindOf(Reduce reduce, bool with_arg);

// The fold of an array with a row per position, after BuildOffsets.
Fold FoldOf(FoldKind kind, const Grouped &grouped, const Array &src);

}  // namespace gnn::ascend
