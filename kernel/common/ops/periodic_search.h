// Generated from op_def/periodic_search_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// CellSearch with no `pbc`, ties or padding. Stored MindIR runs it.
struct PeriodicSearch {
  Array pos;
  Array cell;
  OptionalArray batch;
  int64_t r_bits{};
  int64_t periodic{};
  std::optional<int64_t> k;
  std::optional<int64_t> size;
  std::string caller = "periodic_search";

  SizedArray edge_index;
  SizedArray shifts;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
