// The passes over an index that gain from wide vectors. They alone, of this folder, are compiled for each instruction
// set.
#pragma once

#include "kernel/cpu/engine/index/indices.h"

namespace gnn::cpu {

// Sums of a hash of each edge's (row, column, number). The hash sees only the low 32 bits of an index, and `is_wide` is
// set if there are others.
struct Checksum {
  uint32_t sum = 0;
  bool is_wide = false;
};

struct IndexScans {
  // Copies `length` values from `first` on to `out`, and says whether all are from 0 to `highest`.
  bool (*widen)(const Indices &index, int64_t highest, int64_t first, int64_t length, int64_t *out);
  // Makes each negative one of `length` values `size`, and says whether the others are all below that.
  bool (*pad)(int64_t size, int64_t length, int64_t *values);
  // The next two take positions `begin` to `end`, at least one, of a dense index.
  int64_t (*max)(const Indices &index, int64_t begin, int64_t end);
  // The first that is negative, above `highest` or, if `sorted`, below its predecessor; or `end`.
  int64_t (*find_fault)(const Indices &index, int64_t highest, bool sorted, int64_t begin, int64_t end);
  // Of `count` edges from position `first`. `own` is each one's row, `others` its column and its position its number;
  // or with an `order` that numbers them, `own` is the column and `others` the row.
  Checksum (*hash)(const uint32_t *own, const Indices &others, const Indices *order, int64_t first, int64_t count);
};

// The op by which Scans asks the active instruction set for its own.
struct FindScans {
  IndexScans *out;
  std::string caller = "ms_ops_gnn";
};

const IndexScans &Scans();

}  // namespace gnn::cpu
