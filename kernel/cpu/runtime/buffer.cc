#include "kernel/cpu/runtime/buffer.h"

#include <sys/mman.h>

namespace gnn::cpu {

RawBuffer::RawBuffer(int64_t bytes) {
  if (bytes == 0) return;
  constexpr uintptr_t kLine = 64, kHugePage = 2 << 20;
  block_.reset(new char[bytes + kBufferSlack + kLine]);
  const uintptr_t start = (reinterpret_cast<uintptr_t>(block_.get()) + kLine - 1) & ~(kLine - 1);
  data_ = reinterpret_cast<void *>(start);
  // A large block is fresh from the kernel on every call, and faulting it in by small pages costs more than using it.
  if (static_cast<uintptr_t>(bytes) >= 8 * kHugePage) {
    const uintptr_t first = (start + kHugePage - 1) & ~(kHugePage - 1);
    madvise(reinterpret_cast<void *>(first), (start + bytes - first) & ~(kHugePage - 1), MADV_HUGEPAGE);
  }
}

}  // namespace gnn::cpu
