// MindSpore hands eager ops and compiled calls to queues, and both their threads and the caller spin while they wait.
// On CPU those are the cores that the kernels need.
#pragma once

namespace gnn::pyboost {

// Makes whoever gives a queue a task run it, or gives that work back to the queues' threads. Raises the error of an
// earlier task. False on a queue's own thread, which cannot wait for it.
bool RunOnCaller(bool is_on_caller);

}  // namespace gnn::pyboost
