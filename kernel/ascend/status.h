// How kernels report bad index values without making the host wait.
//
// The status block is kStatusBytes of device memory, zeroed once and shared by every launch on one stream. A core that
// finds a bad value fills its own slot, unless an earlier fault is there; nothing is written for good input. A slot
// holds all that the message needs, so the host keeps no record of its launches.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gnn::ascend {

constexpr int kMaxCores = 128;
constexpr int kMaxRank = 8;

enum class Fault : int64_t {
  kNone = 0,
  kNegative,
  kUnsorted,
  kPastEnd,
  kOutOfRange,
  kRepeated,
  kNotFinite,
  kEmptyCloud,
  kSingularCell,
  kManyImages,
  kFarAtom,
  kWrongTranspose,
  kBadWeight,
  kTooMany,
  kBadVoxels,
  kBadRun
};

// The argument that a check reads, as the host describes it to the kernel.
struct Subject {
  int64_t ticket;  // grows with every check that the process enqueues, so the earliest fault can be told
  int64_t rank;
  int64_t shape[kMaxRank];
  char caller[64];
  char name[16];
  char rows[64];  // what an offset counts: "rows of src"
};

struct StatusSlot {
  Fault fault;
  int64_t position;  // in the flattened argument
  int64_t value;     // a float's bits for kBadWeight and kNotFinite
  int64_t bound;     // the value before it for kUnsorted, the DType of a float, otherwise the length or size
  Subject subject;
};

constexpr size_t kStatusBytes = kMaxCores * sizeof(StatusSlot);

// Throws the gnn::Error of the earliest fault in a host copy of the status block, if it holds any.
// The caller then zeroes the block on the device.
void RaiseStatus(const void *host_copy);

}  // namespace gnn::ascend
