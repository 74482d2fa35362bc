#include "kernel/pyboost/ascend/device.h"

#include <unistd.h>

#include <optional>

#include "infer/arguments.h"
#include "kernel/pyboost/ascend/grouped_matmul.h"
#include "kernel/pyboost/mindspore.h"
#include "kernel/pyboost/pipeline.h"
#include "utils/device_manager_conf.h"

namespace gnn::pyboost {
namespace {

// The process that has used the NPU. A forked child inherits the monitor, but not the device.
std::atomic<pid_t> user{0};

void WaitAndRaise() {
  BindDevice();
  std::optional<pybind11::gil_scoped_release> unlocked;
  if (PyGILState_Check()) unlocked.emplace();
  StatusMonitor::Get().Wait();
  StatusMonitor::Get().Raise();
}

// It replaces MindSpore's own callback, which is its first line.
void BeforeTensorIsRead() {
  mindspore::runtime::Pipeline::Get().WaitAll();
  if (StatusMonitor::Get().HasPending() && user == getpid()) WithMindSporeErrors(WaitAndRaise);
}

}  // namespace

void BindDevice() {
  const auto type = mindspore::DeviceManagerConf::GetInstance()->device_type();
  mindspore::runtime::OpRunner::GetDeviceContext(type)->device_res_manager_->BindDeviceToCurrentThread(false);
}

const ascend::Device &ThisDevice() {
  static const ascend::Device device{VectorCores(mindspore::DeviceManagerConf::GetInstance()->device_id()), Fetch,
                                     FindCube()};
  user = getpid();
  // MindSpore registers its own callback when the executor is first asked for, and at the first built-in eager op.
  mindspore::runtime::OpExecutor::GetInstance();
  mindspore::tensor::Tensor::RegisterLazyCallback(BeforeTensorIsRead);
  return device;
}

void Synchronize() {
  // Binding would claim the NPU for a process that has not used it.
  if (user != getpid()) return;
  DrainForward();
  WaitAndRaise();
}

}  // namespace gnn::pyboost
