// SIMT functions. Threads run one after another, and the n-th access of each thread of a warp counts as one
// instruction.
#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/core.h"

namespace model {
namespace {

constexpr int64_t kUsableWithSimt = 216 * 1024;
constexpr uint32_t kWarp = 32, kSectorBytes = 128;

struct Call {
  Core &core;
  Thread thread = {};
  size_t accesses = 0;  // by this thread
  int64_t reads = 0;
  std::vector<uintptr_t> sectors = {};  // for each access, that of the warp's latest thread
};

thread_local Call *call = nullptr;

Call &ThisCall() {
  if (call == nullptr) Break(Rule::kSimt, "a SIMT built-in or pointer is used outside asc_vf_call");
  return *call;
}

bool IsNewSector(Call &current, uintptr_t address) {
  if (current.accesses == current.sectors.size()) current.sectors.push_back(UINTPTR_MAX);
  return std::exchange(current.sectors[current.accesses++], address / kSectorBytes) != address / kSectorBytes;
}

}  // namespace

const Thread &CurrentThread() { return ThisCall().thread; }

Bytes TouchByThread(Global at, int bytes, bool writes) {
  Call &current = ThisCall();
  Work &work = current.core.work;
  Require(at.address % bytes == 0, Rule::kAlignment, "a thread's ", bytes, " bytes of global memory are misaligned");
  (writes ? work.sectors_out : work.sectors_in) += IsNewSector(current, at.address);
  (writes ? work.bytes_out : work.bytes_in) += bytes;
  current.reads += !writes;
  return current.core.Touch(kVector, writes ? Access::kWrite : Access::kRead, at, bytes);
}

Bytes TouchByThread(Local at, int bytes, bool writes) {
  Call &current = ThisCall();
  current.core.work.simt_ub_accesses += IsNewSector(current, at.offset);
  return current.core.ub.Touch(kVector, writes ? Access::kWrite : Access::kRead, at, bytes, "a thread");
}

void MoveByThread(Bytes to, Bytes from, int bytes) {
  uint64_t undefined = 0;
  if (from.undefined != nullptr) std::memcpy(&undefined, from.undefined, bytes);
  Require(to.undefined != nullptr || undefined == 0, Rule::kUndefined, "a thread computes on undefined memory");
  std::memcpy(to.data, from.data, bytes);
  if (to.undefined != nullptr) std::memcpy(to.undefined, &undefined, bytes);
}

void RunThreads(Dim3 threads, void (*thread)(void *), void *context) {
  Core &core = ThisCore();
  const uint64_t count = uint64_t{threads.x} * threads.y * threads.z;
  Require(count >= 1 && count <= 2048, Rule::kSimt, count, " threads: a call has 1 to 2048");
  Require(core.launch.ub_bytes <= kUsableWithSimt && core.ub.Used() <= core.launch.ub_bytes, Rule::kSimt, "buffers of ",
          core.ub.Used(), " bytes, with ", core.launch.ub_bytes,
          " declared, reach into the SIMT cache: declare them, up to 216 KiB, in the launch");
  core.clocks.Issue(kVector);
  struct Current : Call {
    explicit Current(Core &core) : Call{core} { call = this; }
    ~Current() { call = nullptr; }
  } current(core);
  int64_t depth = 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (i % kWarp == 0) current.sectors.clear();
    current.accesses = current.reads = 0;
    current.thread = {{i % threads.x, i / threads.x % threads.y, i / threads.x / threads.y},
                      threads,
                      {static_cast<uint32_t>(core.block), 0, 0},
                      {static_cast<uint32_t>(core.launch.blocks)}};
    thread(context);
    depth = std::max(depth, current.reads);
  }
  ++core.work.simt_calls;
  core.work.simt_depth += depth;
}

}  // namespace model
