#pragma once

#include <cstdint>

namespace gnn::cpu {

// Keeps subnormal numbers for its lifetime. MindSpore's graph threads flush them to zero and Python's thread does
// not, so without it a result would depend on the mode.
class StandardFloatMode {
 public:
  StandardFloatMode() : saved_(Read()) {
    if (saved_ & kFlush) Write(saved_ & ~kFlush);
  }
  ~StandardFloatMode() {
    if (saved_ & kFlush) Write(saved_);
  }
  StandardFloatMode(const StandardFloatMode &) = delete;
  StandardFloatMode &operator=(const StandardFloatMode &) = delete;

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kFlush = 0x8040;  // MXCSR: FTZ and DAZ
  static uint64_t Read() { return __builtin_ia32_stmxcsr(); }
  static void Write(uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr uint64_t kFlush = 1 << 24;  // FPCR: FZ
  static uint64_t Read() {
    uint64_t mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
  static constexpr uint64_t kFlush = 0;
  static uint64_t Read() { return 0; }
  static void Write(uint64_t) {}
#endif

  uint64_t saved_;
};

}  // namespace gnn::cpu
