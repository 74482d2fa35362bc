#include "kernel/cpu/runtime/processor.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace gnn::cpu {
namespace {

constexpr unsigned kZen5Family = 0x1a;

// 0 for another maker's CPU.
unsigned AmdFamily() {
#if defined(__x86_64__)
  unsigned a = 0, b = 0, c = 0, d = 0;
  if (__get_cpuid(0, &a, &b, &c, &d) && b == signature_AMD_ebx && __get_cpuid(1, &a, &b, &c, &d))
    return (a >> 8 & 0xf) + (a >> 20 & 0xff);
#endif
  return 0;
}

}  // namespace

const bool kHasManyMissSlots = AmdFamily() >= kZen5Family;

}  // namespace gnn::cpu
