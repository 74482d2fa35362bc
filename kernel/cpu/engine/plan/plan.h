// The choice of a reduction's loop. It is made once for a call, from shapes and dtypes, and the loops only follow it.
// It never depends on the number of threads or on the data, which keeps a result's bits from doing so.
#pragma once

#include <string>

#include "kernel/common/enums.h"
#include "kernel/common/grouping.h"
#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/engine/view/matrix.h"

namespace gnn::cpu {

// All that the choice depends on. Of a Matrix, only the layout counts.
struct ReductionFacts {
  Reduce reduce;
  Matrix source;
  // Absent when the results stay in scratch.
  Matrix out = {};
  // Whether an index says which row of the source is at each position.
  bool is_picked = false;
  // The number of weights at each position.
  int64_t heads = 0;
  bool with_arg = false, with_start = false;
  // Set for an unsorted index, which must be sorted unless the plan takes tables.
  const Grouping *scatter = nullptr;
  // False for a caller of float rows that has no scratch to stage them in.
  bool may_stage = true;
  // Whether the index that picks is dense, has no padding, and can be read where it lies.
  bool is_listed = false;
};

enum class Loop {
  // These take runs of positions, a tile at a time.
  kGeneral,    // any rows, with weights and args, in as many passes over the columns as the registers need
  kWide,       // consecutive rows too wide for one such pass, with no weights and no args
  kQuarters,   // such rows of any but a short length, when they come from memory: four streams at once
  kPacked,     // consecutive rows that fill a vector evenly, several to a vector
  kListed,     // float sums of rows that an index lists, with at most one weight each
  kExactMean,  // of integers
  // These read a scatter's rows in order, and fold each into a table with a row for each segment.
  kTable,
  kElementSums,  // float sums of one column, in double
};

// How a row's weights reach the lanes of a vector.
enum class Weights {
  kNone,
  kPerRow,
  kFewHeads,  // one vector holds all of a row's weights
  kManyHeads,
};

// Where the loop writes the results of whole segments.
enum class Sink {
  kScratch,  // to be finished, converted and copied out
  kOutput,   // straight to the output
  kStream,   // from the registers past the cache, means included
};

struct ReductionPlan {
  Loop loop = Loop::kGeneral;
  Reduce reduce = Reduce::kSum;
  // Whether a tile's rows are first loaded into dense scratch of the accumulator's type, and multiplied by any weights.
  bool is_staged = false;
  // Of the rows that the loop reads.
  DType dtype = DType::kOther;
  Weights weights = Weights::kNone;
  // Whether the loop finds each winner's position, wanted or not.
  bool with_arg = false;
  Sink sink = Sink::kScratch;
  TileSize tile = {};
  // The number of tables. Each takes an equal part of the positions.
  int64_t tables = 0;
};

ReductionPlan PlanReduction(const ReductionFacts &facts, Isa isa);

// For dense rows in the cache, whose results stay in scratch.
ReductionPlan PlanScratch(Reduce reduce, DType dtype, int64_t width, Isa isa);

// Whether a scatter of this shape is best served by tables, and not by sorting its index.
bool SuitsTables(const Grouping &scatter);

// "general max of float32, with args, to scratch"
std::string ToString(const ReductionPlan &plan);

// Whether the general loop is built with Sink::kStream.
constexpr bool CanStream(DType dtype, Reduce reduce, bool with_arg) {
  return IsFloat(dtype) && dtype != DType::kFloat64 && reduce != Reduce::kMul && !with_arg;
}

// The counts of vectors for which it is built.
constexpr VectorCounts CountsFor(Isa isa, DType dtype, Reduce reduce, Weights weights, bool with_arg) {
  const bool is_rare = reduce == Reduce::kMul || !IsFloat(dtype) || dtype == DType::kFloat64 ||
                       (IsExtremum(reduce) && weights != Weights::kNone);
  const bool is_hot = dtype == DType::kFloat32 && weights <= Weights::kPerRow;
  return BuiltCounts(isa, is_rare ? Use::kRare : is_hot ? Use::kHot : Use::kCommon, with_arg);
}

}  // namespace gnn::cpu
