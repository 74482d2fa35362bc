#include "kernel/pyboost/hooks/spinning.h"

#include <pthread.h>

#include <array>
#include <mutex>
#include <optional>

#include "kernel/pyboost/mindspore.h"
#include "kernel/pyboost/pipeline.h"

namespace gnn::pyboost {
namespace {

using mindspore::AsyncRQueuePtr;
using mindspore::runtime::AsyncRQueue;

// A stage's tasks share cached kernels, and run without the GIL. So callers take turns, as the tasks did on its thread.
class CallerQueue : public AsyncRQueue {
 public:
  explicit CallerQueue(const AsyncRQueue &stock)
      : AsyncRQueue(stock.*&CallerQueue::name_, stock.*&CallerQueue::wait_level_),
        was_disabled_(stock.IsMultiThreadDisabled()) {}

  void Push(const mindspore::runtime::AsyncTaskPtr &task) override {
    if (!IsMultiThreadDisabled()) return AsyncRQueue::Push(task);
    std::unique_lock<std::recursive_mutex> turn(turn_, std::try_to_lock);
    if (!turn) {
      std::optional<pybind11::gil_scoped_release> unlocked;
      if (PyGILState_Check()) unlocked.emplace();
      turn.lock();
    }
    AsyncRQueue::Push(task);
  }

  void RunOnCaller(bool is_on_caller) { SetMultiThreadDisabled(is_on_caller || was_disabled_); }
  // The thread whose turn it was does not exist in a forked child.
  void ForgetTurn() { new (&turn_) std::recursive_mutex; }

 private:
  const bool was_disabled_;
  std::recursive_mutex turn_;
};

std::array<const AsyncRQueuePtr *, 4> Stages() {
  const auto &pipeline = mindspore::runtime::Pipeline::Get();
  return {&pipeline.frontend_stage(), &pipeline.bprop_stage(), &pipeline.backend_stage(), &pipeline.launch_stage()};
}

CallerQueue *AsOurs(const AsyncRQueuePtr &stage) { return dynamic_cast<CallerQueue *>(stage.get()); }

void ForgetTurns() {
  for (const AsyncRQueuePtr *stage : Stages()) {
    if (CallerQueue *ours = AsOurs(*stage)) ours->ForgetTurn();
  }
}

void Replace(const AsyncRQueuePtr &stage) {
  AsyncRQueuePtr other = std::make_unique<CallerQueue>(*stage);
  other->SetMultiThreadDisabled(true);
  const_cast<AsyncRQueuePtr &>(stage).swap(other);
  // Never freed: another thread may be about to push to it.
  AsyncRQueue *stock = other.release();
  stock->SetMultiThreadDisabled(true);
  const pybind11::gil_scoped_release unlocked;
  stock->WorkerJoin();
}

}  // namespace

bool RunOnCaller(bool is_on_caller) {
  for (const AsyncRQueuePtr *stage : Stages()) {
    if (!(*stage)->CanPush()) return false;
    Drain(*stage);
  }
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, ForgetTurns);
  for (const AsyncRQueuePtr *stage : Stages()) {
    if (CallerQueue *ours = AsOurs(*stage)) {
      ours->RunOnCaller(is_on_caller);
    } else if (is_on_caller) {
      Replace(*stage);
    }
  }
  return true;
}

}  // namespace gnn::pyboost
