// What a kernel needs in order to report a bad value of one argument.
#pragma once

#include <string>

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

struct Reporting {
  Subject subject;
  uint64_t status;
  IndexArray verdict;
};

// `rows` says what an offset counts: "rows of src".
Reporting MakeReporting(Job &job, uint32_t cores, const std::string &name, const Array &index,
                        const std::string &rows = {});

}  // namespace gnn::ascend
