// What the parts of the stand-in share, and what a kernel launch needs from it.
#pragma once

#include <functional>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "acl/acl.h"

namespace cann {

enum Code : aclError {
  kInvalidArgument = 107000,
  kNoContext = 107002,
  kTimeout = 107012,
  kStreamCaptured = 107027,
  kEventCaptured = 107028,
  kCaptureModeForbids = 107041,
  kInvalidOperand = 161002,
  kOutOfMemory = 207001,
  kUnsupported = 207000,
  kKernelFault = 507015,
};

struct Refusal : std::runtime_error {
  Refusal(Code code, const std::string &reason) : runtime_error(reason), code(code) {}
  Code code;
};

inline void Require(bool condition, Code code, const std::string &reason) {
  if (!condition) throw Refusal(code, reason);
}

// Runs one call of the API. A refusal becomes its result and the recent error message, and is kept for the tests.
aclError Answer(const std::string &call, const std::function<void()> &body);
// The same, for a call that needs the device to be current on its thread.
aclError AnswerOnDevice(const std::string &call, const std::function<void()> &body);

bool Is950();
bool IsDeviceMemory(const void *address);
// Refuses a synchronous call on memory while a capture forbids those.
void RequireSafeInCapture();
bool IsCapturing(aclrtStream stream);

using Task = std::function<void()>;
// The task runs when the stream progresses. If it throws, the next wait for that stream fails.
void Enqueue(aclrtStream stream, Task task);
void Progress(aclrtStream stream);
// Enqueues a kernel, and keeps its description for the tests.
void Launch(aclrtStream stream, const std::string &description, Task kernel);
// Keeps a line of JSON for an operator that has run: its name, its tensors' shapes, and `fields`.
void Log(const std::string &name, const std::vector<std::vector<int64_t>> &shapes, const std::string &fields);

}  // namespace cann
