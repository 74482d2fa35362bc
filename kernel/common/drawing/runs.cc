#include "kernel/common/drawing/runs.h"

#include "kernel/common/error.h"

namespace gnn {

void FailRun(const std::string &caller, const RunFinding &finding) {
  const auto [fault, at, value] = finding;
  const char *rule = ", which comes before it in its row. Sort each row by edge_type, if any, and then by time, if any";
  switch (fault) {
    case RunFault::kUnknownType:
      FailValue(caller, "edge_type[", at, "] = ", value,
                " is an unknown type. Types count from 0, and a list in num_neighbors needs a fan-out for each");
    case RunFault::kTypeOrder:
      FailValue(caller, "edge_type[", at, "] is below edge_type[", value, "]", rule);
    case RunFault::kEdgeTimeOrder:
      FailValue(caller, "edge_time[", at, "] is below edge_time[", value, "]", rule);
    case RunFault::kNodeTimeOrder:
      FailValue(caller, "node_time[indices[", at, "]] is below node_time[indices[", value, "]]", rule);
    case RunFault::kEdgeTimeNan:
      FailValue(caller, "edge_time[", at, "] is nan");
    case RunFault::kNodeTimeNan:
      FailValue(caller, "node_time[", at, "] is nan");
    case RunFault::kSeedTimeNan:
      FailValue(caller, "seed_time[", at, "] is nan");
    default:
      FailValue(caller, "exclude[", at, "] = ", value,
                " is out of range or out of order: exclude must be distinct positions in indices, ascending");
  }
}

}  // namespace gnn
