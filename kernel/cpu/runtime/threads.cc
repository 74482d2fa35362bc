// A pool of our own, not MindSpore's: there the caller spins idle beside the workers, tasks are dealt out in advance,
// a forked child inherits dead threads, and C++ users do not have it.
#include "kernel/cpu/runtime/threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <mutex>
#include <thread>

#include "kernel/common/error.h"
#include "kernel/cpu/runtime/float_mode.h"

namespace gnn::cpu {
namespace {

constexpr int kMostThreads = 1024;
// Memory bandwidth runs out long before the cores of a large host do.
constexpr int kMostDefaultThreads = 32;
constexpr int64_t kBytesPerTask = 64 << 10;
constexpr int64_t kFewestParallelBytes = 512 << 10;
constexpr int64_t kTasksPerThread = 16;
// An op is often followed at once by another, or by its own next phase.
constexpr std::chrono::microseconds kStayAwake{200};

std::atomic<int> g_threads{0};
std::atomic<int (*)()> g_hint{nullptr};

int UsableCores() {
  cpu_set_t set;
  int cores = sched_getaffinity(0, sizeof(set), &set) == 0 ? CPU_COUNT(&set)
                                                           : static_cast<int>(std::thread::hardware_concurrency());
  if (double quota = 0, period = 0; std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, static_cast<int>(std::ceil(quota / period)));
  }
  return std::clamp(cores, 1, kMostDefaultThreads);
}

int ThreadsFromEnvironment() {
  const char *text = std::getenv("MS_OPS_GNN_NUM_THREADS");
  if (text == nullptr || *text == '\0') return 0;
  char *end = nullptr;
  const long count = std::strtol(text, &end, 10);
  if (*end != '\0' || count < 1 || count > kMostThreads) {
    FailValue("ms_ops_gnn", "MS_OPS_GNN_NUM_THREADS must be from 1 to ", kMostThreads, ", got '", text, "'");
  }
  return static_cast<int>(count);
}

class Job {
 public:
  Job(int64_t tasks, TaskRef body) : tasks_(tasks), body_(body), failed_task_(tasks) {}

  void Work() {
    for (int64_t task; (task = next_.fetch_add(1, std::memory_order_relaxed)) < tasks_;) {
      try {
        body_(task);
      } catch (...) {
        next_.store(tasks_, std::memory_order_relaxed);
        const std::lock_guard lock(mutex_);
        if (task < failed_task_) failed_task_ = task, error_ = std::current_exception();
      }
    }
  }
  void Rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  const int64_t tasks_;
  const TaskRef body_;
  std::atomic<int64_t> next_{0};
  std::mutex mutex_;
  int64_t failed_task_;
  std::exception_ptr error_;
};

// Never destroyed, and its threads are detached: there is nothing to join at exit.
class Pool {
 public:
  // False, with nothing run, when the pool is taken.
  bool Run(Job &job, int helpers) {
    if (taken_.exchange(true, std::memory_order_acquire)) return false;
    Grow(helpers);
    job_ = &job;
    seats_.store(helpers);
    if (sleepers_.load() > 0) {
      {
        const std::lock_guard lock(mutex_);
      }
      helpers == 1 ? wake_.notify_one() : wake_.notify_all();
    }
    job.Work();
    // A helper that has not taken its seat by now is not waited for.
    const int joined = helpers - seats_.exchange(0);
    while (finished_.load(std::memory_order_acquire) != joined) std::this_thread::yield();
    finished_.store(0, std::memory_order_relaxed);
    taken_.store(false, std::memory_order_release);
    return true;
  }

 private:
  void Grow(int helpers) {
    try {
      for (; workers_ < helpers; ++workers_) std::thread([this] { Serve(); }).detach();
    } catch (const std::system_error &) {
      // The threads that did start do the work.
    }
  }

  bool TakeSeat() {
    for (int seats = seats_.load(); seats > 0;) {
      if (seats_.compare_exchange_weak(seats, seats - 1)) return true;
    }
    return false;
  }

  [[noreturn]] void Serve() {
    pthread_setname_np(pthread_self(), "ms_ops_gnn");
    const StandardFloatMode float_mode;
    auto active = std::chrono::steady_clock::now();
    while (true) {
      if (TakeSeat()) {
        job_->Work();
        finished_.fetch_add(1, std::memory_order_release);
      } else if (std::chrono::steady_clock::now() - active < kStayAwake) {
        std::this_thread::yield();
        continue;
      } else {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        if (seats_.load() == 0) wake_.wait(lock);
        --sleepers_;
      }
      active = std::chrono::steady_clock::now();
    }
  }

  std::atomic<bool> taken_{false};
  int workers_ = 0;
  Job *job_ = nullptr;
  std::atomic<int> seats_{0}, finished_{0}, sleepers_{0};
  std::mutex mutex_;
  std::condition_variable wake_;
};

// A forked child has none of the parent's threads, and perhaps a mutex that one of them held: it starts a new pool.
Pool *g_pool = (pthread_atfork(nullptr, nullptr, [] { g_pool = new Pool; }), new Pool);

}  // namespace

int NumThreads() {
  static const int from_environment = ThreadsFromEnvironment();
  static const int cores = UsableCores();
  if (const int chosen = g_threads.load(std::memory_order_relaxed)) return chosen;
  if (from_environment) return from_environment;
  const auto hint = g_hint.load(std::memory_order_relaxed);
  const int hinted = hint ? hint() : 0;
  return hinted > 0 ? std::min(hinted, kMostThreads) : cores;
}

void SetNumThreads(int count) {
  if (count < 1 || count > kMostThreads) {
    FailValue("set_num_threads", "count must be from 1 to ", kMostThreads, ", got ", count);
  }
  g_threads = count;
}

void SetThreadHint(int (*hint)()) { g_hint = hint; }

int64_t TaskCount(int64_t bytes) {
  if (bytes < kFewestParallelBytes) return 1;
  const int threads = NumThreads();
  return threads == 1 ? 1 : std::min(bytes / kBytesPerTask, threads * kTasksPerThread);
}

void ParallelFor(int64_t tasks, TaskRef body) {
  if (const int64_t threads = tasks > 1 ? std::min<int64_t>(tasks, NumThreads()) : 1; threads > 1) {
    Job job(tasks, body);
    if (g_pool->Run(job, static_cast<int>(threads) - 1)) return job.Rethrow();
  }
  for (int64_t task = 0; task < tasks; ++task) body(task);
}

}  // namespace gnn::cpu
