#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>

namespace gnn::cpu {

// Every Buffer has this much room after its elements, so that a vector may run past the last one.
constexpr int64_t kBufferSlack = 128;

// Reports a std::bad_alloc as an error of the op that `caller` called.
[[noreturn]] void FailNoScratch(const std::string &caller);

// Uninitialised scratch memory, aligned to a cache line. Throws std::bad_alloc.
class RawBuffer {
 public:
  RawBuffer() = default;
  explicit RawBuffer(int64_t bytes);
  void *data() const { return data_; }

 private:
  std::unique_ptr<char[]> block_;
  void *data_ = nullptr;
};

template <class T>
class Buffer {
 public:
  Buffer() = default;
  // No elements means no memory, and a null pointer.
  explicit Buffer(int64_t count) : raw_(count * static_cast<int64_t>(sizeof(T))) {}
  T *get() const { return static_cast<T *>(raw_.data()); }
  T &operator[](int64_t i) const { return get()[i]; }

 private:
  RawBuffer raw_;
};

}  // namespace gnn::cpu
