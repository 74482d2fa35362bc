// The threads that CPU kernels run on.
#pragma once

#include <cstdint>

namespace gnn::cpu {

// The first that is set of: SetNumThreads, MS_OPS_GNN_NUM_THREADS, the hint, OMP_NUM_THREADS, and the cores that this
// process may use now.
int NumThreads();
void SetNumThreads(int count);
// `hint` returns the host framework's setting, or 0 when it has none.
void SetThreadHint(int (*hint)());
// Stands for OMP_NUM_THREADS, where the host framework has written a value that is not the user's.
void OverrideOpenMpVariable(const char *text);

// How many tasks `bytes` of memory traffic is worth: 1 when waking a thread would cost more than it saves.
int64_t TaskCount(int64_t bytes);

// A callable that is only borrowed, so that no call allocates.
class TaskRef {
 public:
  template <class Body>
  TaskRef(const Body &body)
      : body_(&body), call_([](const void *b, int64_t task) { (*static_cast<const Body *>(b))(task); }) {}
  void operator()(int64_t task) const { call_(body_, task); }

 private:
  const void *body_;
  void (*call_)(const void *, int64_t);
};

// Runs body(0) ... body(tasks - 1) on the pool and the caller. Neighbouring tasks tend to share a thread, and so should
// share data. Rethrows the error of the lowest task that failed, so a message does not depend on timing. A call made
// from inside a task, or while another thread has the pool, runs on the calling thread alone.
void ParallelFor(int64_t tasks, TaskRef body);

// Splits [0, count) evenly, into as many ranges as `bytes_each` is worth, and runs body(begin, end) on each.
template <class Body>
void ParallelRanges(int64_t count, int64_t bytes_each, const Body &body) {
  if (count <= 0) return;
  const int64_t wanted = TaskCount(count * bytes_each);
  const int64_t step = (count + wanted - 1) / wanted;
  ParallelFor((count + step - 1) / step,
              [&](int64_t task) { body(task * step, (task + 1) * step < count ? (task + 1) * step : count); });
}

}  // namespace gnn::cpu
