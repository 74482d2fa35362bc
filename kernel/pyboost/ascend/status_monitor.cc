#include "kernel/pyboost/ascend/status_monitor.h"

#include <utility>

#include "kernel/ascend/status.h"
#include "kernel/common/error.h"

namespace gnn::pyboost {

using ascend::kStatusBytes;

StatusMonitor &StatusMonitor::Get() {
  // Never destroyed: MindSpore shuts the runtime down first, which frees the channels' memory.
  static auto *monitor = new StatusMonitor;
  return *monitor;
}

StatusMonitor::Channel &StatusMonitor::Open(aclrtStream stream) {
  Channel &channel = channels_[stream];
  if (channel.copied) return channel;
  const OutsideCapture outside;
  if (!channel.block) GNN_ACL(aclrtMalloc, &channel.block, kStatusBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  GNN_ACL(aclrtMemset, channel.block, kStatusBytes, 0, kStatusBytes);
  if (!channel.host_copy) GNN_ACL(aclrtMallocHost, &channel.host_copy, kStatusBytes);
  GNN_ACL(aclrtCreateEventExWithFlag, &channel.copied, ACL_EVENT_CAPTURE_STREAM_PROGRESS);
  return channel;
}

void StatusMonitor::StartCopy(aclrtStream stream, Channel &channel) {
  GNN_ACL(aclrtMemcpyAsync, channel.host_copy, kStatusBytes, channel.block, kStatusBytes, ACL_MEMCPY_DEVICE_TO_HOST,
          stream);
  GNN_ACL(aclrtRecordEvent, channel.copied, stream);
  channel.in_flight = true;
  channel.behind = false;
}

void StatusMonitor::ReadIfArrived(aclrtStream stream, Channel &channel) {
  if (!channel.in_flight || IsCapturing(stream)) return;
  aclrtEventRecordedStatus state;
  GNN_ACL(aclrtQueryEventStatus, channel.copied, &state);
  if (state != ACL_EVENT_RECORDED_STATUS_COMPLETE) return;
  channel.in_flight = false;
  try {
    ascend::RaiseStatus(channel.host_copy);
  } catch (const Error &) {
    if (!error_) error_ = std::current_exception();
    // This error stands for the launches since the copy too: their inputs may have come from the faulty one.
    GNN_ACL(aclrtMemsetAsync, channel.block, kStatusBytes, 0, kStatusBytes, stream);
    channel.behind = false;
  }
}

void StatusMonitor::Watch(aclrtStream stream, const std::function<void(void *)> &launch) {
  const std::lock_guard lock(mutex_);
  Channel &channel = Open(stream);
  pending_ = true;
  if (IsCapturing(stream)) {
    channel.captured = true;
    return launch(channel.block);
  }
  ReadIfArrived(stream, channel);
  channel.behind = true;
  launch(channel.block);
  if (!channel.in_flight) StartCopy(stream, channel);
}

void StatusMonitor::Wait() {
  const std::lock_guard lock(mutex_);
  for (auto &[stream, channel] : channels_) {
    if (IsCapturing(stream)) continue;
    if (channel.behind || channel.captured) StartCopy(stream, channel);
    if (channel.in_flight) GNN_ACL(aclrtSynchronizeStream, stream);
    ReadIfArrived(stream, channel);
  }
}

void StatusMonitor::Raise() {
  const std::lock_guard lock(mutex_);
  bool pending = false;
  for (auto &[stream, channel] : channels_) {
    ReadIfArrived(stream, channel);
    pending = pending || channel.in_flight || channel.behind || channel.captured;
  }
  pending_ = pending;
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

}  // namespace gnn::pyboost
