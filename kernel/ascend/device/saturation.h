#pragma once

#include "kernel/ascend/device/core.h"

namespace gnn::ascend {

// While it lives, conversions to float16 and bfloat16 keep inf and NaN. A kernel starts in the mode that the process
// chose, which may be to turn them into the largest value and 0.
//
// It uses the compiler's built-ins, because the 910B has SetCtrlSpr only from CANN 9.1 on. They exist only in the pass
// that compiles for the device.
class NoSaturation {
 public:
  GNN_INLINE NoSaturation() : before_(Exchange(kKeepInfAndNan)) {}
  GNN_INLINE ~NoSaturation() {
    AscendC::PipeBarrier<PIPE_ALL>();
    Exchange(before_);
  }

 private:
  static constexpr uint64_t kKeepInfAndNan = uint64_t{1} << 48;

  GNN_INLINE static uint64_t Exchange(uint64_t mode) {
#ifdef __NPU_ARCH__
    const uint64_t control = get_ctrl();
    set_ctrl((control & ~kKeepInfAndNan) | mode);
    return control & kKeepInfAndNan;
#else
    return mode;
#endif
  }

  uint64_t before_;
};

}  // namespace gnn::ascend
