#include "kernel/cpu/runtime/threads.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

using cpu::ParallelFor;

// The deadline only turns a hang into a failure.
void WaitUntil(const std::function<bool()> &done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!done()) {
    Require(std::chrono::steady_clock::now() < deadline, "a task never started");
    std::this_thread::yield();
  }
}

// Returns only if `threads` tasks run at the same time.
void Meet(int threads) {
  std::atomic<int> arrived{0};
  ParallelFor(threads, [&](int64_t) {
    ++arrived;
    WaitUntil([&] { return arrived == threads; });
  });
}

// The counts are plain, so ThreadSanitizer also sees whether the pool orders a task's writes before its return.
void RequireEachTaskOnce(int64_t tasks, const std::function<void()> &inside = [] {}) {
  std::vector<int> runs(tasks, 0);
  ParallelFor(tasks, [&](int64_t task) { inside(), ++runs[task]; });
  Require(std::count(runs.begin(), runs.end(), 1) == tasks, "a task did not run exactly once");
}

}  // namespace

KERNEL_TEST(PoolRunsEachTaskOnce, 10) {
  for (int call = 0; call < 50; ++call) {
    cpu::SetNumThreads(1 + trial.Below(6));
    RequireEachTaskOnce(trial.Pick({0, 1, 2, 3, 100}));
  }
}

// With and without time for the helpers to fall asleep.
KERNEL_TEST(PoolUsesAllItsThreads, 10) {
  for (const int threads : {2, 5, 3}) {
    cpu::SetNumThreads(threads);
    std::this_thread::sleep_for(std::chrono::microseconds(trial.Pick({0, 200, 5000})));
    Meet(threads);
  }
}

KERNEL_TEST(PoolUsesNoMoreThreads, 3) {
  cpu::SetNumThreads(5);
  Meet(5);
  cpu::SetNumThreads(2);
  std::atomic<int> running{0};
  RequireEachTaskOnce(40, [&] {
    Require(++running <= 2, "three tasks ran on two threads");
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    --running;
  });
}

// The threads advance in step, so none has cause to take another's tasks.
KERNEL_TEST(ThreadsKeepTheirShares, 5) {
  const int64_t threads = 2 + trial.Below(3), each = 1 + trial.Below(5);
  cpu::SetNumThreads(threads);
  const auto runners = [&] {
    std::vector<std::thread::id> ids(threads * each);
    std::atomic<int64_t> arrived{0};
    ParallelFor(threads * each, [&](int64_t task) {
      ids[task] = std::this_thread::get_id();
      const int64_t step = arrived++ / threads;
      WaitUntil([&] { return arrived >= (step + 1) * threads; });
    });
    return ids;
  };
  const auto first = runners();
  for (int64_t task = 0; task < threads * each; ++task)
    Require(first[task] == first[task - task % each], "a share was split");
  Require(first == runners(), "a share moved to another thread");
}

KERNEL_TEST(OthersFinishTheShareOfAStalledThread, 5) {
  cpu::SetNumThreads(2 + trial.Below(3));
  const int64_t stalled = trial.Below(40);
  std::atomic<int> done{0};
  ParallelFor(40, [&](int64_t task) {
    if (task == stalled) WaitUntil([&] { return done == 39; });
    ++done;
  });
  Require(done == 40, "a task did not run");
}

KERNEL_TEST(RangesCoverEverythingOnce, 30) {
  cpu::SetNumThreads(1 + trial.Below(6));
  std::vector<char> visits(trial.Pick({0, 1, 7, 1000, 4099}), 0);
  cpu::ParallelRanges(visits.size(), trial.Pick({0, 1, 1000, 1000000}), [&](int64_t begin, int64_t end) {
    Require(begin < end, "a range is empty");
    for (; begin < end; ++begin) ++visits.at(begin);
  });
  Require(visits == std::vector<char>(visits.size(), 1), "an element was not visited exactly once");
}

KERNEL_TEST(NestedCalls, 10) {
  cpu::SetNumThreads(3);
  RequireEachTaskOnce(20, [] { RequireEachTaskOnce(5, [] { RequireEachTaskOnce(3); }); });
}

KERNEL_TEST(ConcurrentCallers, 2) {
  cpu::SetNumThreads(3);
  std::vector<std::future<void>> callers;
  for (int caller = 0; caller < 8; ++caller) {
    callers.push_back(std::async(std::launch::async, [] {
      for (int call = 0; call < 30; ++call) RequireEachTaskOnce(7, std::this_thread::yield);
    }));
  }
  for (auto &caller : callers) caller.get();
}

KERNEL_TEST(TheLowestFailedTaskIsReported, 10) {
  cpu::SetNumThreads(3);
  const int64_t lowest = trial.Below(50);
  std::atomic<bool> another_failed{false};
  ExpectThrown(ErrorKind::kValue, "f: task " + Text(lowest) + ".", [&] {
    ParallelFor(100, [&](int64_t task) {
      if (task < lowest) return;
      if (task == lowest) WaitUntil([&] { return another_failed.load(); });
      another_failed = true;
      FailValue("f", "task ", task, ".");
    });
  });
  Meet(3);
}

// The fork comes while another thread has the pool.
KERNEL_TEST(ThreadsAfterFork, 1) {
  cpu::SetNumThreads(3);
  std::atomic<int> started{0};
  std::atomic<bool> forked{false};
  auto busy = std::async(std::launch::async, [&] {
    ParallelFor(3, [&](int64_t) {
      ++started;
      WaitUntil([&] { return forked.load(); });
    });
  });
  WaitUntil([&] { return started == 3; });
  const pid_t child = fork();
  if (child == 0) {
    [&]() noexcept { Meet(3); }();
    _exit(0);
  }
  forked = true;
  busy.get();
  int status = -1;
  Require(child > 0 && waitpid(child, &status, 0) == child, "fork failed");
  Require(status == 0, "the child failed: " + Text(status));
}

}  // namespace gnn::test
