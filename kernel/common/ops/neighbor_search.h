// Generated from op_def/neighbor_search_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// PaddedSearch with no padding. Stored MindIR runs it.
struct NeighborSearch {
  Array x;
  OptionalArray y;
  OptionalArray batch_x;
  OptionalArray batch_y;
  std::optional<int64_t> k;
  std::optional<int64_t> r_bits;
  bool loop{};
  bool cosine{};
  bool flip{};
  bool is_nearest{};
  std::optional<int64_t> size;
  std::string caller = "neighbor_search";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
