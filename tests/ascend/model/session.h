// The host's side of the model: which memory kernels may touch, and what they did.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/rules.h"
#include "work.h"

namespace model {

enum class Role {
  kInput,      // read only
  kOutput,     // starts undefined, and must end defined
  kWorkspace,  // starts undefined
  kState,      // starts defined, and may be written
};

class GlobalMemory;

// Launches on this thread belong to the session while it lives. They run at once and throw Violation.
class Session {
 public:
  explicit Session(void *stream = nullptr);
  ~Session();

  void Map(const std::string &name, const void *data, size_t bytes, Role role);
  // Says that something other than a kernel has written these bytes.
  void Define(const void *data, size_t bytes);
  // Throws if an output holds a byte that was never written, or that was computed from undefined ones.
  void Finish() const;

  // The only stream that it accepts launches on.
  void *const stream;
  std::vector<Launched> launches;
  const std::unique_ptr<GlobalMemory> memory;
};

}  // namespace model
