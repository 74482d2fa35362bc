#include "kernel/common/drawing/negatives.h"

#include <algorithm>

#include "kernel/common/system/memory.h"

namespace gnn {

NegativePlan PlanNegatives(const NegativeSampling &op) {
  __extension__ using Wide = __int128;
  constexpr int64_t kBytesPerCandidate = 48;
  const int64_t edges = op.edge_index.shape[1];
  NegativePlan plan{op.num_nodes, op.num_targets.value_or(op.num_nodes), 0, 0, op.num_targets.has_value(), false};
  const Wide pairs = Wide{plan.sources} * plan.Width();
  plan.wanted = static_cast<int64_t>(std::min<Wide>(op.num_neg_samples.value_or(edges), pairs));
  const Wide taken = Wide{edges} + plan.wanted;
  plan.is_shuffled = pairs <= 4 * taken;

  const auto fewest = static_cast<int64_t>(std::clamp<Wide>(pairs - edges, 0, plan.wanted));
  if (op.size && fewest == plan.wanted && fewest > *op.size) FailTooMany(op.caller, fewest, *op.size);
  CheckAllocation(op.caller, "an output", {2, fewest}, SizeOf(op.edge_index.dtype));

  // A draw is lost with a chance under taken / pairs < 1/4. By Bernstein's inequality, the chance that more than the
  // spare ones are lost is under 2^-128, so a device can fix their number before it has seen any.
  plan.candidates =
      static_cast<int64_t>(plan.is_shuffled ? pairs : plan.wanted + 2 * plan.wanted * taken / pairs + 257);
  CheckAllocation(op.caller, "a table of candidate pairs", {plan.candidates}, kBytesPerCandidate);
  return plan;
}

}  // namespace gnn
