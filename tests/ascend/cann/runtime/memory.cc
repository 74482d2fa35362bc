// Host memory stands for the device's. Its addresses are remembered, so that one kind cannot pass for the other.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "runtime/runtime.h"

namespace cann {
namespace {

class Allocations {
 public:
  void *Add(size_t bytes) {
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Require(memory != MAP_FAILED, kOutOfMemory, "no memory for " + std::to_string(bytes) + " bytes");
    // Fresh memory is not zero. Filling the whole of one of MindSpore's pools would take too long.
    std::memset(memory, 0xff, std::min<size_t>(bytes, 1 << 20));
    sizes_[static_cast<const char *>(memory)] = bytes;
    return memory;
  }

  void Remove(void *memory) {
    const auto found = sizes_.find(static_cast<const char *>(memory));
    Require(found != sizes_.end(), kInvalidArgument, "this address was not allocated");
    munmap(memory, found->second);
    sizes_.erase(found);
  }

  bool Holds(const void *address) const {
    const auto *byte = static_cast<const char *>(address);
    auto after = sizes_.upper_bound(byte);
    return after != sizes_.begin() && (--after, byte < after->first + after->second);
  }

 private:
  std::map<const char *, size_t> sizes_;
};

auto &on_device = *new Allocations, &pinned = *new Allocations;

void CheckFill(const void *memory, size_t capacity, size_t bytes) {
  Require(bytes <= capacity, kInvalidArgument, "the destination is too small");
  Require(bytes == 0 || on_device.Holds(memory) || pinned.Holds(memory), kInvalidArgument, "not the runtime's memory");
}

void CheckCopy(const void *to, size_t capacity, const void *from, size_t bytes, aclrtMemcpyKind kind) {
  Require(bytes <= capacity, kInvalidArgument, "the destination is too small");
  const bool to_device = kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  const bool from_device = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  Require(bytes == 0 || (on_device.Holds(to) == to_device && on_device.Holds(from) == from_device), kInvalidArgument,
          "the addresses do not fit the kind of copy");
}

}  // namespace

bool IsDeviceMemory(const void *address) { return on_device.Holds(address); }

extern "C" {

aclError aclrtGetMemInfo(int, size_t *free, size_t *total) {
  *free = *total = size_t{8} << 30;
  return ACL_SUCCESS;
}

aclError aclrtMalloc(void **memory, size_t bytes, aclrtMemMallocPolicy) {
  return AnswerOnDevice(__func__, [&] { *memory = on_device.Add(bytes); });
}
aclError aclrtMallocAlign32(void **memory, size_t bytes, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(memory, bytes, policy);
}
aclError aclrtMallocHost(void **memory, size_t bytes) {
  return Answer(__func__, [&] { *memory = pinned.Add(bytes); });
}
aclError aclrtFree(void *memory) {
  return Answer(__func__, [&] { on_device.Remove(memory); });
}
aclError aclrtFreeHost(void *memory) {
  return Answer(__func__, [&] { pinned.Remove(memory); });
}

aclError aclrtMemset(void *memory, size_t capacity, int32_t value, size_t bytes) {
  return Answer(__func__, [&] {
    RequireSafeInCapture();
    CheckFill(memory, capacity, bytes);
    std::memset(memory, value, bytes);
  });
}

aclError aclrtMemsetAsync(void *memory, size_t capacity, int32_t value, size_t bytes, aclrtStream stream) {
  return AnswerOnDevice(__func__, [&] {
    CheckFill(memory, capacity, bytes);
    Enqueue(stream, [=] { std::memset(memory, value, bytes); });
  });
}

aclError aclrtMemcpy(void *to, size_t capacity, const void *from, size_t bytes, aclrtMemcpyKind kind) {
  return Answer(__func__, [&] {
    RequireSafeInCapture();
    CheckCopy(to, capacity, from, bytes, kind);
    std::memmove(to, from, bytes);
  });
}

aclError aclrtMemcpyAsync(void *to, size_t capacity, const void *from, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return AnswerOnDevice(__func__, [&] {
    CheckCopy(to, capacity, from, bytes, kind);
    const auto is_pageable = [](const void *address) { return !on_device.Holds(address) && !pinned.Holds(address); };
    const bool waits = bytes > 0 && (is_pageable(to) || is_pageable(from));
    Require(!waits || !IsCapturing(stream), kStreamCaptured, "a captured copy needs pinned host memory");
    Enqueue(stream, [=] { std::memmove(to, from, bytes); });
    if (waits) Progress(stream);
  });
}

// CANN's libc_sec, which MindSpore's plugin links to.
int memset_s(void *memory, size_t capacity, int value, size_t bytes) {
  if (bytes <= capacity) std::memset(memory, value, bytes);
  return bytes > capacity;
}
int memcpy_s(void *to, size_t capacity, const void *from, size_t bytes) {
  if (bytes <= capacity) std::memcpy(to, from, bytes);
  return bytes > capacity;
}
int memcpy_sOptAsm(void *to, size_t capacity, const void *from, size_t bytes) {
  return memcpy_s(to, capacity, from, bytes);
}
}

}  // namespace cann
