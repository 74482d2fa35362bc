#include "kernel/cpu/runtime/processor.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace gnn::cpu {
namespace {

Core Detect() {
  if (const char *const forced = std::getenv("_MS_OPS_GNN_CORE")) {
    const std::string_view name = forced;
    if (name == "intel") return Core::kIntel;
    if (name == "other") return Core::kOther;
    // This runs while the library loads, where nothing could catch an exception.
    std::fprintf(stderr, "_MS_OPS_GNN_CORE must be intel or other, got '%s'\n", forced);
    std::exit(EXIT_FAILURE);
  }
#if defined(__x86_64__)
  unsigned leaves = 0, maker = 0, c = 0, d = 0;
  __get_cpuid(0, &leaves, &maker, &c, &d);
  if (maker == signature_INTEL_ebx) return Core::kIntel;
#endif
  return Core::kOther;
}

}  // namespace

const Core kCore = Detect();

}  // namespace gnn::cpu
