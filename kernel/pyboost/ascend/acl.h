// The calls to the CANN runtime that need no state.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "acl/acl.h"

namespace gnn::pyboost {

inline void CheckAcl(aclError code, const char *call) {
  if (code == ACL_SUCCESS) return;
  const char *reason = aclGetRecentErrMsg();
  throw std::runtime_error(std::string("ms_ops_gnn: ") + call + " failed with ACL error " + std::to_string(code) +
                           (reason ? std::string(". ") + reason : ""));
}

#define GNN_ACL(function, ...) ::gnn::pyboost::CheckAcl(function(__VA_ARGS__), #function)

inline int VectorCores(uint32_t device_id) {
  int64_t cores = 0;
  GNN_ACL(aclrtGetDeviceInfo, device_id, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
  return static_cast<int>(cores);
}

// A stream or the process may be held to fewer. The 950 has no such limits, and refuses the question.
inline int CoresOfStream(aclrtStream stream, int of_device) {
  uint32_t limit = 0;
  const bool is_known = aclrtGetStreamResLimit(stream, ACL_RT_DEV_RES_VECTOR_CORE, &limit) == ACL_SUCCESS;
  return is_known ? std::clamp(static_cast<int>(limit), 1, of_device) : of_device;
}

// <<<>>> returns nothing. Its failure is the thread's last error, which asking clears.
inline void ForgetLastError() { aclrtGetLastError(ACL_RT_THREAD_LEVEL); }
inline void CheckLaunches() { CheckAcl(aclrtGetLastError(ACL_RT_THREAD_LEVEL), "the launch of a kernel"); }

// While it is, tasks are recorded instead of run, and it may be neither waited for nor asked about.
inline bool IsCapturing(aclrtStream stream) {
  aclmdlRICaptureStatus status;
  aclmdlRI graph;
  GNN_ACL(aclmdlRICaptureGetInfo, stream, &status, &graph);
  return status != ACL_MODEL_RI_CAPTURE_STATUS_NONE;
}

inline int64_t Fetch(aclrtStream stream, const void *address) {
  CheckLaunches();
  if (IsCapturing(stream))
    throw std::runtime_error("ms_ops_gnn: a captured graph cannot wait for a length: give size=");
  int64_t value = 0;
  GNN_ACL(aclrtSynchronizeStream, stream);
  GNN_ACL(aclrtMemcpy, &value, sizeof value, address, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
  return value;
}

// Lets this thread make synchronous calls on memory while a stream is being captured.
class OutsideCapture {
 public:
  OutsideCapture() { GNN_ACL(aclmdlRICaptureThreadExchangeMode, &mode_); }
  OutsideCapture(const OutsideCapture &) = delete;
  ~OutsideCapture() { aclmdlRICaptureThreadExchangeMode(&mode_); }

 private:
  aclmdlRICaptureMode mode_ = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
};

}  // namespace gnn::pyboost
