// The global memory of a session: its regions, which bytes are defined, and who touched them in this launch.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/unified_buffer.h"
#include "session.h"

namespace model {

struct Region {
  // The latest accesses to a run of bytes. A pipe's time is 0 where it made none.
  struct Run {
    int64_t end;
    int64_t block;  // kManyBlocks once several have read it
    bool written = false, cached = false;
    uint32_t load = 0, store = 0, thread_read = 0, thread_write = 0;
  };
  static constexpr int64_t kManyBlocks = -1;

  std::string name;
  uint8_t *data;
  int64_t bytes;
  Role role;
  std::vector<uint8_t> undefined;  // empty for an input
  std::map<int64_t, Run> runs;     // by first byte
};

// Who makes an access.
struct Accessor {
  int64_t block;
  Pipe pipe;
  const Clocks &clocks;
};

class GlobalMemory {
 public:
  void Map(const std::string &name, const void *data, size_t bytes, Role role);
  // The region that holds `bytes` at `at`, which must be the one that its origin points into.
  Region &Find(Global at, int64_t bytes, Access access);
  // Checks bounds and ordering, and records the access. `undefined` is null for an input.
  Bytes Touch(const Accessor &who, Access access, Global at, int64_t bytes);
  // A stream runs one kernel at a time, so no access of a finished launch can race.
  void EndLaunch();
  void CheckOutputs() const;

 private:
  std::vector<Region> regions_;
};

}  // namespace model
