// Brings the kernels' reports of bad indices (kernel/ascend/status.h) to the host without stalling a stream.
//
// A copy of the status block trails the launches on each stream, and is read once its event has passed. At most one
// copy per stream is in flight, so a host that runs ahead of the device enqueues few of them.
//
// A captured graph holds only the kernels: CANN would drop the event, and a captured memset would erase reports. Its
// replays pass unseen, so their reports come with the next copy that a launch or a wait starts.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <map>
#include <mutex>

#include "kernel/pyboost/ascend/acl.h"

namespace gnn::pyboost {

// Callers must have the device bound to their thread.
class StatusMonitor {
 public:
  static StatusMonitor &Get();

  // Calls `launch` with the stream's status block. Never waits for the device.
  void Watch(aclrtStream stream, const std::function<void(void *status)> &launch);
  // Waits until the report of every launch so far has arrived, on the streams that are not being captured.
  void Wait();
  // Throws the first error that has arrived since the last one was thrown.
  void Raise();
  // False if Wait and Raise would do nothing. It takes no lock.
  bool HasPending() const { return pending_; }

 private:
  struct Channel {
    void *block = nullptr;
    void *host_copy = nullptr;
    aclrtEvent copied = nullptr;
    bool in_flight = false;
    bool behind = false;    // whether a launch has followed the latest copy
    bool captured = false;  // whether a graph may launch at any time
  };

  Channel &Open(aclrtStream stream);
  void StartCopy(aclrtStream stream, Channel &channel);
  void ReadIfArrived(aclrtStream stream, Channel &channel);

  std::mutex mutex_;
  std::map<aclrtStream, Channel> channels_;
  std::exception_ptr error_;
  std::atomic<bool> pending_{false};
};

}  // namespace gnn::pyboost
