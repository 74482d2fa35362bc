#include "kernel/ascend/host/reporting.h"

#include <algorithm>
#include <atomic>

namespace gnn::ascend {

Reporting MakeReporting(Job &job, uint32_t cores, const std::string &name, const Array &index,
                        const std::string &rows) {
  static std::atomic<int64_t> tickets{0};
  Reporting reporting{{}, job.status(), job.NewIndex({CeilDiv(cores, kVerdictsPerWord)})};
  Subject &subject = reporting.subject;
  subject.ticket = tickets++;
  const Shape shape = index.Rank() <= kMaxRank ? index.shape : Shape{index.Count()};
  subject.rank = static_cast<int64_t>(shape.size());
  std::copy(shape.begin(), shape.end(), subject.shape);
  job.caller().copy(subject.caller, sizeof subject.caller - 1);
  name.copy(subject.name, sizeof subject.name - 1);
  rows.copy(subject.rows, sizeof subject.rows - 1);
  return reporting;
}

}  // namespace gnn::ascend
