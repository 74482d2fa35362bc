#pragma once

#include "kernel/ascend/host/job.h"
#include "kernel/ascend/stages/grouped.h"

namespace gnn::ascend {

// Statistic::kProdOthers, after BuildOffsets. It multiplies the factors before each position by those after it, as
// dividing the whole product would go wrong at zeros, infinities and underflow.
void MultiplyOtherFactors(Job &job, const Grouped &grouped, const Array &src, const Array &out);

}  // namespace gnn::ascend
