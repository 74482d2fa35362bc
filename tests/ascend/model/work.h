// What the model counts. ../cost/prices.py turns it into cycles.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/calls.h"

namespace model {

// clang-format off
#define MODEL_COUNTERS(X)                                                                                          \
  X(bytes_in) X(bytes_out)                     /* from and to global memory, by any unit */                        \
  X(global_reads) X(misses)                    /* by the scalar unit, whose cache is empty at each launch */       \
  X(ub_reads) X(ub_writes)                                                                                         \
  X(waits_in) X(waits_out) X(waits_vector)     /* of the scalar unit, for each other pipe */                       \
  X(copies_in) X(rows_in) X(block_bytes_in)    /* the bytes with each row rounded up to 32 */                      \
  X(copies_out) X(rows_out) X(block_bytes_out)                                                                     \
  X(simt_calls) X(sectors_in) X(sectors_out)   /* of 128 bytes, for each access by a warp */                       \
  X(simt_ub_accesses)                          /* the same in the Unified Buffer */                                \
  X(simt_depth)                                /* for each call, the most global reads by one thread */
// clang-format on

// Of one core in one launch.
struct Work {
#define MODEL_FIELD(name) int64_t name = 0;
  MODEL_COUNTERS(MODEL_FIELD)
#undef MODEL_FIELD
  // By Op. A repeat counts as 64 elements, whatever their type and however many are masked.
  struct {
    int64_t calls = 0, elements = 0;
  } vector[static_cast<int>(Op::kCount)];
};

struct Launched {
  std::string kernel;
  std::vector<Work> cores;
};

const char *NameOf(Op op);
// A list of {"kernel": name, "cores": [{counter: value, "vector": {call: [calls, elements]}}]}, without zeros.
std::string ToJson(const std::vector<Launched> &launches);

}  // namespace model
