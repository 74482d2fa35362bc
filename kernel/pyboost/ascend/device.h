// MindSpore's NPU, as the customize kernels and the graph kernels both use it.
#pragma once

#include <atomic>

#include "include/runtime/utils/runtime_conf/runtime_conf.h"
#include "kernel/ascend/launch.h"
#include "kernel/pyboost/ascend/status_monitor.h"

namespace gnn::pyboost {

// Makes the device current on this thread, as the CANN runtime needs.
void BindDevice();
// A MindSpore process drives one NPU.
const ascend::Device &ThisDevice();
// Makes reading any result raise a pending index error. False if this build of MindSpore does not allow that.
bool RaiseOnReads();
// Waits for every launch so far, and raises the first index error among them.
void Synchronize();

inline std::atomic<bool> immediate_errors{false};

// Whether each call waits for its own index check.
inline bool WantsImmediateErrors() {
  return immediate_errors || mindspore::runtime::RuntimeConf::GetInstance()->launch_blocking();
}

template <class Op>
void Enqueue(const Op &op, void *stream, void *workspace) {
  ascend::Device device = ThisDevice();
  device.cores = CoresOfStream(stream, device.cores);
  StatusMonitor::Get().Watch(stream, [&](void *status) {
    ForgetLastError();
    ascend::Launch(op, device, stream, workspace, status);
    CheckLaunches();
  });
}

}  // namespace gnn::pyboost
