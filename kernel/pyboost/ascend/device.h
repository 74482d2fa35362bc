// MindSpore's NPU, as the customize kernels and the graph kernels both use it.
#pragma once

#include <atomic>

#include "include/runtime/utils/runtime_conf/runtime_conf.h"
#include "kernel/ascend/launch.h"
#include "kernel/pyboost/ascend/status_monitor.h"
#include "utils/device_manager_conf.h"

namespace gnn::pyboost {

inline std::atomic<bool> device_in_use{false};

// A MindSpore process drives one NPU.
inline const ascend::Device &ThisDevice() {
  static const ascend::Device device{VectorCores(mindspore::DeviceManagerConf::GetInstance()->device_id()), Fetch};
  device_in_use = true;
  return device;
}

inline std::atomic<bool> immediate_errors{false};

// Whether each call waits for its own index check.
inline bool WantsImmediateErrors() {
  return immediate_errors || mindspore::runtime::RuntimeConf::GetInstance()->launch_blocking();
}

template <class Op>
void Enqueue(const Op &op, void *stream, void *workspace) {
  StatusMonitor::Get().Watch(stream,
                             [&](void *status) { ascend::Launch(op, ThisDevice(), stream, workspace, status); });
}

}  // namespace gnn::pyboost
