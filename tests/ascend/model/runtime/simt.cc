// SIMT functions.
//
// They use raw pointers, which the model cannot intercept. So it runs each call twice on copies of the regions, with
// the outputs and a margin round every region filled with opposite bits. A byte that keeps its filling was not written;
// one that ends the same both times was; any other depends on memory that the function must not read.
#include <algorithm>
#include <cstring>
#include <list>

#include "runtime/core.h"

namespace model {
namespace {

constexpr int64_t kMargin = 32 * 1024;
constexpr int64_t kUsableWithSimt = 216 * 1024;
constexpr uint8_t kFillings[2] = {0x5a, 0xa5};

struct Mirror {
  Region &region;
  std::vector<uint8_t> passes[2];
};

struct Call {
  Thread thread;
  int pass = 0;
  std::list<Mirror> mirrors;
};

thread_local Call *call = nullptr;

Call &ThisCall() {
  if (call == nullptr) Break(Rule::kSimt, "a SIMT built-in is used outside asc_vf_call");
  return *call;
}

void Commit(Core &core, const Mirror &mirror) {
  const Region &region = mirror.region;
  const uint8_t *first = mirror.passes[0].data() + kMargin, *second = mirror.passes[1].data() + kMargin;
  const auto written = [&](int64_t i) {
    if (region.role == Role::kInput && i >= 0 && i < region.bytes) return first[i] != region.data[i];
    return first[i] != kFillings[0] || second[i] != kFillings[1];
  };
  const auto origin = reinterpret_cast<uintptr_t>(region.data);
  for (int64_t begin = -kMargin, end; begin < region.bytes + kMargin; begin = end + 1) {
    for (end = begin; end < region.bytes + kMargin && written(end);) ++end;
    if (end == begin) continue;
    const Bytes to = core.Touch(kVector, Access::kWrite, Global{origin, origin} + begin, end - begin);
    for (int64_t i = begin; i < end; ++i) {
      to.data[i - begin] = first[i];
      to.undefined[i - begin] = first[i] ^ second[i];
    }
    core.work.bytes_out += end - begin;
  }
}

}  // namespace

const Thread &CurrentThread() { return ThisCall().thread; }

void *Redirect(const void *pointer) {
  Call &current = ThisCall();
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Region &region = ThisCore().memory.Find({address, address}, 0, Access::kRead);
  auto mirror = std::find_if(current.mirrors.begin(), current.mirrors.end(),
                             [&](const Mirror &other) { return &other.region == &region; });
  if (mirror == current.mirrors.end()) {
    mirror = current.mirrors.insert(mirror, {region, {}});
    for (int pass : {0, 1}) {
      mirror->passes[pass].assign(region.bytes + 2 * kMargin, kFillings[pass]);
      if (region.role == Role::kInput) std::memcpy(&mirror->passes[pass][kMargin], region.data, region.bytes);
    }
  }
  return &mirror->passes[current.pass][kMargin + (static_cast<const uint8_t *>(pointer) - region.data)];
}

void RunThreads(Dim3 threads, void (*thread)(void *), void *context) {
  Core &core = ThisCore();
  Require(threads.x >= 1 && threads.x <= 2048 && threads.y == 1 && threads.z == 1, Rule::kSimt, threads.x,
          " threads: a call has 1 to 2048, and the model knows only the x axis");
  Require(core.ub.Used() <= std::min(core.launch.ub_bytes, kUsableWithSimt), Rule::kSimt, "buffers of ", core.ub.Used(),
          " bytes reach into the SIMT cache: declare them, up to 216 KiB, in the launch");
  core.clocks.Issue(kVector);
  struct Current : Call {
    Current() { call = this; }
    ~Current() { call = nullptr; }
  } current;
  for (current.pass = 0; current.pass < 2; ++current.pass) {
    for (uint32_t x = 0; x < threads.x; ++x) {
      current.thread = {
          {x, 0, 0}, threads, {static_cast<uint32_t>(core.block), 0, 0}, {static_cast<uint32_t>(core.launch.blocks)}};
      thread(context);
    }
  }
  for (const Mirror &mirror : current.mirrors) Commit(core, mirror);
}

}  // namespace model
