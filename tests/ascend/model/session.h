// The host's side of the model: which memory kernels may touch, and what they did.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/rules.h"

namespace model {

enum class Role {
  kInput,      // read only
  kOutput,     // starts undefined, and must end defined
  kWorkspace,  // starts undefined
  kState,      // starts defined, and may be written
};

struct Work {
  int64_t bytes_in = 0, bytes_out = 0;  // from and to global memory
  int64_t copies = 0;
  int64_t vector_repeats = 0;  // steps of 256 bytes
  int64_t scalar_accesses = 0;

  Work &operator+=(const Work &other);
};

class GlobalMemory;

// Launches on this thread belong to the session while it lives. They run at once and throw Violation.
class Session {
 public:
  explicit Session(void *stream = nullptr);
  ~Session();

  void Map(const std::string &name, const void *data, size_t bytes, Role role);
  // Throws if an output holds a byte that was never written, or that was computed from undefined ones.
  void Finish() const;

  // The only stream that it accepts launches on.
  void *const stream;
  // The work of each block of each launch.
  std::vector<std::vector<Work>> launches;
  const std::unique_ptr<GlobalMemory> memory;
};

}  // namespace model
