#include "kernel/common/ops/random_walk.h"

#include <cmath>
#include <cstdio>

#include "infer/rules/graphs.h"
#include "kernel/common/drawing/walks.h"

namespace gnn {
namespace {

void CheckParameter(const Checker &check, const char *name, int64_t bits) {
  check.Require(bits != kAnyValue, name, " must be a constant in a graph");
  const double value = WalkParameter(bits);
  if (value > 0 && std::isfinite(value)) return;
  char text[32];
  std::snprintf(text, sizeof(text), "%g", value);
  check.Require(false, name, " = ", text, " is not a finite number above 0");
}

}  // namespace

void RandomWalk::Infer() {
  const Checker check(caller);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Holds("indices", indices.dtype, graph.rows);
  check.Index("start", start);
  check.Rank("start", start, 1, 1);
  check.Seed(seed);
  CheckParameter(check, "p", p_bits);
  CheckParameter(check, "q", q_bits);
  check.Output(out, indices.dtype, {LengthOf(start, 0), OffsetsShape(check, "walk_length", walk_length)[0]});
}

}  // namespace gnn
