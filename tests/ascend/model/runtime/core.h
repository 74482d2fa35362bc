// The state of the block that is running on this thread.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "runtime/global_memory.h"
#include "runtime/scalar_cache.h"

namespace model {

constexpr int kEventIds = 8;

struct Flag {
  std::optional<Clock> raised;
  bool reserved = false;  // by a queue
};

struct Queue {
  struct Slot {
    int buffer;
    bool in_use = false;
    int id = -1;  // of the flag that EnQue or FreeTensor raised
  };

  Pipe producer, consumer;
  size_t depth;
  std::vector<Slot> slots = {};
  std::deque<size_t> waiting = {};
  size_t next = 0;
};

struct Core {
  Core(const LaunchShape &launch, int64_t block, GlobalMemory &memory, Work &work);

  bool Is950() const { return launch.arch == 3510; }
  Bytes Touch(Pipe pipe, Access access, Global at, int64_t bytes) {
    return memory.Touch({block, pipe, clocks}, access, at, bytes);
  }

  const LaunchShape &launch;
  const int64_t block;
  GlobalMemory &memory;
  Work &work;
  Clocks clocks;
  UnifiedBuffer ub;
  Flag flags[kPipes * kPipes][kEventIds];
  std::vector<Queue> queues;
  uint32_t scalar_read = 0;  // the scalar unit's time at its latest GetValue
  ScalarCache cache;
  // What the latest MrgSort took of each list, if it was to stop when one ended, and the vector unit's time at it.
  std::optional<std::array<int, 4>> merged;
  uint32_t merged_at = 0;
  void *pipe = nullptr;
  uint64_t control = 0;  // CTRL, whose own default is to saturate
};

Core &ThisCore();
// Throws if the block that has just returned left a tensor in a queue or a flag raised.
void CheckDrained(Core &core);

// Checks what all vector calls share, and counts this one. Returns false if it has nothing to do.
bool BeginVectorCall(Core &core, const Instruction &instruction, int64_t elements);

inline bool Overlap(Local a, int64_t a_bytes, Local b, int64_t b_bytes) {
  return a.buffer == b.buffer && a.offset < b.offset + b_bytes && b.offset < a.offset + a_bytes;
}

inline void RequireAligned(Local at, const char *call) {
  Require(at.offset % kBlockBytes == 0, Rule::kAlignment, call, " starts at byte ", at.offset, " of buffer ", at.buffer,
          ", not at a multiple of 32");
}

inline Local operator+(Local at, int64_t bytes) { return {at.buffer, at.lease, at.offset + bytes}; }
inline Global operator+(Global at, int64_t bytes) { return {at.origin, at.address + bytes}; }

}  // namespace model
