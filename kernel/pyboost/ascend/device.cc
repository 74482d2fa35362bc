#include "kernel/pyboost/ascend/device.h"

#include <unistd.h>

#include <optional>

#include "infer/arguments.h"
#include "kernel/pyboost/ascend/grouped_matmul.h"
#include "kernel/pyboost/hooks/imports.h"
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

void *g_stock_before_read = nullptr;

// Tensor::RegisterLazyCallback would not last: MindSpore puts its own back whenever its executor restarts.
void BeforeRead(const mindspore::tensor::Tensor *tensor) {
  reinterpret_cast<decltype(&BeforeRead)>(g_stock_before_read)(tensor);
  if (tensor->need_pipeline_sync() && StatusMonitor::Get().HasPending() && user == getpid()) {
    WithMindSporeErrors(WaitAndRaise);
  }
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
  return device;
}

bool RaiseOnReads() {
  return RedirectImports("_ZNK9mindspore6tensor6Tensor15ExecuteLazyTaskEv", reinterpret_cast<void *>(BeforeRead),
                         &g_stock_before_read);
}

void Synchronize() {
  // Binding would claim the NPU for a process that has not used it.
  if (user != getpid()) return;
  DrainForward();
  WaitAndRaise();
}

}  // namespace gnn::pyboost
