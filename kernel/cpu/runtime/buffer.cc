#include "kernel/cpu/runtime/buffer.h"

#include "kernel/common/error.h"
#include "kernel/cpu/runtime/pages.h"

namespace gnn::cpu {

void FailNoScratch(const std::string &caller) { FailValue(caller, "there is not enough memory for scratch space"); }

RawBuffer::RawBuffer(int64_t bytes) {
  if (bytes == 0) return;
  constexpr uintptr_t kLine = 64;
  constexpr int64_t kAlwaysMapped = 32 << 20;
  block_.reset(new char[bytes + kBufferSlack + kLine]);
  const uintptr_t start = (reinterpret_cast<uintptr_t>(block_.get()) + kLine - 1) & ~(kLine - 1);
  data_ = reinterpret_cast<void *>(start);
  // malloc maps a block this large afresh each time, and faulting it in by small pages costs more than using it.
  bytes >= kAlwaysMapped ? MarkHugePages(data_, bytes) : PreferHugePages(data_, bytes);
}

}  // namespace gnn::cpu
