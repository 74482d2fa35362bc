// The tasks of one ParallelFor, and which thread runs each.
//
// Every thread has a share of consecutive tasks, the same from call to call, so it finds in its own cache the rows that
// it last read or wrote. Fetching them from another core's costs more than reading memory on a CPU of several dies.
// A thread that runs out takes tasks from the far end of the others' shares.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>

#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {

// Tasks that one thread takes from the front, and any other from the back.
class alignas(128) Share {
 public:
  void Reset(int64_t begin, int64_t end) {
    front_ = begin;
    back_.store(end, std::memory_order_relaxed);
    left_.store(end - begin, std::memory_order_relaxed);
  }
  // Each returns -1 when no task is left.
  int64_t TakeFront() { return Claim() ? front_++ : -1; }
  int64_t TakeBack() { return Claim() ? back_.fetch_sub(1, std::memory_order_relaxed) - 1 : -1; }

 private:
  bool Claim() {
    return left_.load(std::memory_order_relaxed) > 0 && left_.fetch_sub(1, std::memory_order_relaxed) > 0;
  }

  int64_t front_ = 0;
  std::atomic<int64_t> back_{0}, left_{0};
};

class Job {
 public:
  // `shares` has room for `threads`.
  Job(int64_t tasks, TaskRef body, Share *shares, int threads)
      : body_(body), shares_(shares), threads_(threads), failed_task_(tasks) {
    for (int i = 0; i < threads; ++i) shares[i].Reset(tasks * i / threads, tasks * (i + 1) / threads);
  }

  // Returns once every task has been taken. No two callers have the same `thread`.
  void Work(int thread) {
    for (int64_t task; (task = shares_[thread].TakeFront()) >= 0;) Run(task);
    for (int i = 1; i < threads_; ++i) {
      for (int64_t task; (task = shares_[(thread + i) % threads_].TakeBack()) >= 0;) Run(task);
    }
  }
  void Rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void Run(int64_t task) {
    if (task > failed_task_.load(std::memory_order_relaxed)) return;
    try {
      body_(task);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (task < failed_task_) failed_task_ = task, error_ = std::current_exception();
    }
  }

  const TaskRef body_;
  Share *const shares_;
  const int threads_;
  std::mutex mutex_;
  std::atomic<int64_t> failed_task_;
  std::exception_ptr error_;
};

}  // namespace gnn::cpu
