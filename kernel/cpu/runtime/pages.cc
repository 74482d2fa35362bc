#include "kernel/cpu/runtime/pages.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <string>

namespace gnn::cpu {
namespace {

constexpr uintptr_t kHugePage = 2 << 20;
// MADV_COLLAPSE, which older headers lack and kernels before 6.1 refuse.
constexpr int kCollapse = 25;

bool IsAllowed() {
  const char *setting = std::getenv("MS_OPS_GNN_HUGE_PAGES");
  if (setting != nullptr && std::string(setting) == "0") return false;
  // The size differs on kernels with 64 KiB pages, which have little to gain.
  uintptr_t size = 0;
  std::ifstream("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size") >> size;
  std::string modes;
  std::getline(std::ifstream("/sys/kernel/mm/transparent_hugepage/enabled"), modes);
  return size == kHugePage && modes.find("[never]") == std::string::npos;
}

// Counts a visit to a huge page, and returns 1, 2, or 3 for any later one. A collision only repeats a system call.
int Visit(uintptr_t address) {
  static std::array<std::atomic<uintptr_t>, 1 << 15> seen;
  std::atomic<uintptr_t> &slot = seen[address / kHugePage % seen.size()];
  const uintptr_t entry = slot.load(std::memory_order_relaxed);
  const uintptr_t visits = entry - entry % kHugePage == address ? entry % kHugePage : 0;
  if (visits < 2) slot.store(address + visits + 1, std::memory_order_relaxed);
  return static_cast<int>(visits) + 1;
}

// The huge pages wholly inside an array, so that no memory is used that would not have been. None if not allowed.
struct Pages {
  uintptr_t begin = 0, end = 0;

  Pages(const void *data, int64_t bytes) {
    if (static_cast<uintptr_t>(bytes) < kHugePage) return;
    static const bool allowed = IsAllowed();
    if (!allowed) return;
    begin = (reinterpret_cast<uintptr_t>(data) + kHugePage - 1) / kHugePage * kHugePage;
    end = (reinterpret_cast<uintptr_t>(data) + bytes) / kHugePage * kHugePage;
  }
  void Advise(int advice) const {
    if (begin < end) madvise(reinterpret_cast<void *>(begin), end - begin, advice);
  }
};

}  // namespace

void PreferHugePages(const void *data, int64_t bytes) {
  const Pages pages(data, bytes);
  bool is_new = false, is_back = false;
  for (uintptr_t page = pages.begin; page < pages.end; page += kHugePage) {
    const int visits = Visit(page);
    is_new |= visits == 1, is_back |= visits == 2;
  }
  if (is_new) pages.Advise(MADV_HUGEPAGE);
  if (is_back) pages.Advise(kCollapse);
}

void MarkHugePages(const void *data, int64_t bytes) { Pages(data, bytes).Advise(MADV_HUGEPAGE); }

}  // namespace gnn::cpu
