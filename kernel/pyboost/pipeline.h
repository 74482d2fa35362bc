#pragma once

#include <thread>

#include "kernel/pyboost/mindspore.h"
#include "pybind11/pybind11.h"

namespace gnn::pyboost {

// Waits for a stage of MindSpore's eager pipeline. Its own Wait spins without yielding, which costs a whole time slice
// when the stage's thread shares this core; it is still called, to raise the stage's errors.
inline void Drain(const mindspore::AsyncRQueuePtr &stage) {
  if (!stage->Empty() && stage->CanPush()) {
    const pybind11::gil_scoped_release unlocked;
    while (!stage->Empty()) std::this_thread::yield();
  }
  stage->Wait();
}

// Waits until every earlier op has been launched.
inline void DrainForward() {
  auto &pipeline = mindspore::runtime::Pipeline::Get();
  Drain(pipeline.frontend_stage());
  Drain(pipeline.backend_stage());
  Drain(pipeline.launch_stage());
}

}  // namespace gnn::pyboost
