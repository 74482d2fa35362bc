#include "kernel/common/system/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "kernel/common/error.h"
#include "kernel/common/system/cgroup.h"

namespace gnn {
namespace {

// Below this the limit is not worth its system calls.
constexpr double kAlwaysFits = 1 << 28;

double MemoryLimit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit cap{};
    if (getrlimit(resource, &cap) == 0) limit = std::min(limit, static_cast<double>(cap.rlim_cur));
  }
  return std::min(limit, CgroupBytes());
}

std::string Gibibytes(double bytes) {
  char text[32];
  std::snprintf(text, sizeof(text), "%.4g GiB", std::ldexp(bytes, -30));
  return text;
}

}  // namespace

void CheckAllocation(const std::string &caller, const char *what, const Shape &shape, int64_t element_bytes) {
  auto bytes = static_cast<double>(element_bytes);
  for (const int64_t length : shape) bytes *= static_cast<double>(length);
  if (bytes <= kAlwaysFits) return;
  const double limit = MemoryLimit();
  if (bytes <= limit) return;
  FailValue(caller, what, " of size ", shape, " needs ", Gibibytes(bytes), ", more than the ", Gibibytes(limit),
            " of memory here: is an index or a size far too large?");
}

}  // namespace gnn
