// Sessions, and running the blocks of a launch one after another.
#include <algorithm>
#include <utility>

#include "runtime/core.h"

namespace model {
namespace {

thread_local Session *session = nullptr;
thread_local Core *running = nullptr;
thread_local const char *next_name = "";

constexpr uint64_t kKeepInfAndNan = uint64_t{1} << 48;

// Each chip keeps 8 KiB for its own calls, such as Select.
int64_t UsableBytes(int arch) { return (arch == 3510 ? 248 : 184) * 1024; }

}  // namespace

Session::Session(void *stream) : stream(stream), memory(std::make_unique<GlobalMemory>()) { session = this; }

Session::~Session() {
  if (session == this) session = nullptr;
}

void Session::Map(const std::string &name, const void *data, size_t bytes, Role role) {
  memory->Map(name, data, bytes, role);
}

void Session::Define(const void *data, size_t bytes) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  Region &region = memory->Find({address, address}, bytes, Access::kWrite);
  std::fill_n(region.undefined.begin() + (static_cast<const uint8_t *>(data) - region.data), bytes, 0);
}

void Session::Finish() const { memory->CheckOutputs(); }

Core::Core(const LaunchShape &launch, int64_t block, GlobalMemory &memory, Work &work)
    : launch(launch), block(block), memory(memory), work(work), clocks(Is950()), ub(UsableBytes(launch.arch), clocks) {}

Core &ThisCore() {
  if (running == nullptr) Break(Rule::kLaunch, "device code is called outside a launch");
  return *running;
}

uint64_t &ControlRegister() { return ThisCore().control; }

void RequireNoSaturation(const char *call) {
  Require((ControlRegister() & kKeepInfAndNan) != 0, Rule::kSaturation, call,
          " on a 16-bit float while CTRL[48] is 0, which turns inf into the largest value and NaN into 0");
}

int64_t BlockIndex() { return ThisCore().block; }
int64_t BlockCount() { return ThisCore().launch.blocks; }

void NameLaunch(const char *kernel) { next_name = kernel; }

void Launch(const LaunchShape &shape, void (*block)(void *), void *context) {
  Require(session != nullptr, Rule::kLaunch, "a launch outside a model::Session");
  Require(shape.stream == session->stream, Rule::kLaunch, "a launch on another stream than the caller's");
  Require(shape.blocks >= 1 && shape.blocks <= 65535, Rule::kLaunch, "a launch of ", shape.blocks, " blocks");
  struct Cleanup {
    ~Cleanup() {
      running = nullptr;
      session->memory->EndLaunch();
    }
  } cleanup;
  std::vector<Work> &work =
      session->launches.emplace_back(Launched{std::exchange(next_name, ""), std::vector<Work>(shape.blocks)}).cores;
  for (int64_t index = 0; index < shape.blocks; ++index) {
    Core core(shape, index, *session->memory, work[index]);
    running = &core;
    block(context);
    CheckDrained(core);
    Require(core.control == 0, Rule::kSaturation, "the kernel returns without restoring CTRL");
  }
}

}  // namespace model
