#include "kernel/pyboost/ascend/customize.h"

#include "kernel/pyboost/mindspore.h"
#include "kernel/pyboost/pipeline.h"

namespace gnn::pyboost {

void BindDevice() {
  const auto type = mindspore::DeviceManagerConf::GetInstance()->device_type();
  mindspore::runtime::OpRunner::GetDeviceContext(type)->device_res_manager_->BindDeviceToCurrentThread(false);
}

void Synchronize() {
  // Binding would claim the NPU for a process that has not used it.
  if (!device_in_use) return;
  DrainForward();
  BindDevice();
  const pybind11::gil_scoped_release unlocked;
  StatusMonitor::Get().Wait();
  StatusMonitor::Get().Raise();
}

}  // namespace gnn::pyboost
