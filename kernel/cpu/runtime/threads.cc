// A pool of our own, not MindSpore's: there the caller spins idle beside the workers, tasks are dealt out in advance,
// a forked child inherits dead threads, and C++ users do not have it.
#include "kernel/cpu/runtime/threads.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#include "kernel/common/error.h"
#include "kernel/common/system/cgroup.h"
#include "kernel/cpu/runtime/float_mode.h"
#include "kernel/cpu/runtime/job.h"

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

// The cores that the process may run on now. They are its main thread's, since MindSpore may pin the thread that runs a
// graph. Empty on a machine with more cores than a set holds.
cpu_set_t Affinity() {
  cpu_set_t set;
  if (sched_getaffinity(getpid(), sizeof(set), &set) != 0) CPU_ZERO(&set);
  return set;
}

int UsableCores() {
  static const auto most = static_cast<int>(std::min<double>(std::ceil(CgroupCores()), kMostDefaultThreads));
  const cpu_set_t set = Affinity();
  const int cores = CPU_COUNT(&set);
  return cores == 0 ? most : std::min(cores, most);
}

// The variable is not ours, so a value that is no count is ignored. A list is for nested levels, the outermost first.
int ParseOpenMp(const char *text) {
  return text == nullptr ? 0 : static_cast<int>(std::clamp<long>(std::strtol(text, nullptr, 10), 0, kMostThreads));
}

std::atomic<int> &OpenMpThreads() {
  static std::atomic<int> count{ParseOpenMp(std::getenv("OMP_NUM_THREADS"))};
  return count;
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

// One of the pool's threads.
class alignas(128) Helper {
 public:
  void Start(int thread) {
    std::thread server(&Helper::Serve, this, thread);
    handle_ = server.native_handle();
    server.detach();
  }
  // A thread keeps the affinity that it was born with, whatever the process is given later.
  void Confine(const cpu_set_t &cores) {
    if (CPU_EQUAL(&cores, &cores_)) return;
    cores_ = cores;
    pthread_setaffinity_np(handle_, sizeof(cores), &cores);
  }
  void Offer(Job &job) {
    job_ = &job;
    state_.store(kOffered);
    if (!is_asleep_.load()) return;
    {
      const std::lock_guard lock(mutex_);
    }
    wake_.notify_one();
  }
  // Waits for the helper, unless it has not started on the job by now.
  void Withdraw() {
    if (Move(kOffered, kIdle)) return;
    while (state_.load(std::memory_order_acquire) != kIdle) std::this_thread::yield();
  }

  [[noreturn]] void Serve(int thread) {
    pthread_setname_np(pthread_self(), "ms_ops_gnn");
    const StandardFloatMode float_mode;
    auto active = std::chrono::steady_clock::now();
    while (true) {
      if (Move(kOffered, kWorking)) {
        job_->Work(thread);
        state_.store(kIdle);
      } else if (std::chrono::steady_clock::now() - active < kStayAwake) {
        std::this_thread::yield();
        continue;
      } else {
        std::unique_lock lock(mutex_);
        is_asleep_ = true;
        if (state_.load() != kOffered) wake_.wait(lock);
        is_asleep_ = false;
      }
      active = std::chrono::steady_clock::now();
    }
  }

 private:
  enum State { kIdle, kOffered, kWorking };

  bool Move(State from, State to) { return state_.load() == from && state_.compare_exchange_strong(from, to); }

  pthread_t handle_{};
  cpu_set_t cores_{};
  Job *job_ = nullptr;
  std::atomic<State> state_{kIdle};
  std::atomic<bool> is_asleep_{false};
  std::mutex mutex_;
  std::condition_variable wake_;
};

// Never destroyed, and its threads are detached: there is nothing to join at exit.
class Pool {
 public:
  // False, with nothing run, when the pool is taken.
  bool Run(int64_t tasks, TaskRef body, int threads) {
    if (taken_.exchange(true, std::memory_order_acquire)) return false;
    Grow(threads - 1);
    threads = std::min(threads, helper_count_ + 1);
    Job job(tasks, body, shares_, threads);
    const cpu_set_t cores = Affinity();
    for (int i = 0; i + 1 < threads; ++i) helpers_[i]->Confine(cores), helpers_[i]->Offer(job);
    job.Work(0);
    for (int i = 0; i + 1 < threads; ++i) helpers_[i]->Withdraw();
    taken_.store(false);
    job.Rethrow();
    return true;
  }

 private:
  void Grow(int count) {
    try {
      for (; helper_count_ < count; ++helper_count_) {
        auto helper = std::make_unique<Helper>();
        helper->Start(helper_count_ + 1);
        helpers_[helper_count_] = helper.release();
      }
    } catch (const std::exception &) {
      // The threads that did start do the work.
    }
  }

  std::atomic<bool> taken_{false};
  int helper_count_ = 0;
  Helper *helpers_[kMostThreads];
  Share shares_[kMostThreads];
};

// A forked child has none of the parent's threads, and perhaps a mutex that one of them held: it starts a new pool.
Pool *g_pool = (pthread_atfork(nullptr, nullptr, [] { g_pool = new Pool; }), new Pool);

}  // namespace

int NumThreads() {
  static const int from_environment = ThreadsFromEnvironment();
  if (const int chosen = g_threads.load(std::memory_order_relaxed)) return chosen;
  if (from_environment) return from_environment;
  const auto hint = g_hint.load(std::memory_order_relaxed);
  if (const int hinted = hint ? hint() : 0; hinted > 0) return std::min(hinted, kMostThreads);
  const int from_openmp = OpenMpThreads().load(std::memory_order_relaxed);
  return from_openmp ? from_openmp : UsableCores();
}

void SetNumThreads(int count) {
  if (count < 1 || count > kMostThreads) {
    FailValue("set_num_threads", "count must be from 1 to ", kMostThreads, ", got ", count);
  }
  g_threads = count;
}

void SetThreadHint(int (*hint)()) { g_hint = hint; }

void OverrideOpenMpVariable(const char *text) { OpenMpThreads() = ParseOpenMp(text); }

int64_t TaskCount(int64_t bytes) {
  if (bytes < kFewestParallelBytes) return 1;
  const int threads = NumThreads();
  return threads == 1 ? 1 : std::min(bytes / kBytesPerTask, threads * kTasksPerThread);
}

void ParallelFor(int64_t tasks, TaskRef body) {
  const int64_t threads = tasks > 1 ? std::min<int64_t>(tasks, NumThreads()) : 1;
  if (threads > 1 && g_pool->Run(tasks, body, static_cast<int>(threads))) return;
  for (int64_t task = 0; task < tasks; ++task) body(task);
}

}  // namespace gnn::cpu
