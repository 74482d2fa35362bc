// The calls to the CANN runtime that need no state.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "acl/acl.h"

namespace gnn::pyboost {

inline void CheckAcl(aclError code, const char *call) {
  if (code == ACL_SUCCESS) return;
  throw std::runtime_error(std::string("ms_ops_gnn: ") + call + " failed with ACL error " + std::to_string(code));
}

#define GNN_ACL(function, ...) ::gnn::pyboost::CheckAcl(function(__VA_ARGS__), #function)

inline int VectorCores(uint32_t device_id) {
  int64_t cores = 0;
  GNN_ACL(aclrtGetDeviceInfo, device_id, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
  return static_cast<int>(cores);
}

}  // namespace gnn::pyboost
