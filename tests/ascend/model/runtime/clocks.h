// What each pipe of a core knows to be complete.
//
// The model moves data in program order, and uses these vector clocks to refuse every access that the hardware would
// not have ordered. So a copy's bytes are out of reach until it has been waited for, whatever the timing or the data.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "runtime/calls.h"

namespace model {

// For each pipe, a count of its instructions.
using Clock = std::array<uint32_t, kPipes>;

constexpr const char *kPipeNames[kPipes] = {"S", "V", "MTE2", "MTE3"};

class Clocks {
 public:
  // Only the hardware's own ordering is free. The compiler's automatic synchronisation stops at any function that it
  // does not inline, so the model grants none of it.
  explicit Clocks(bool orders_vector_calls) : orders_vector_calls_(orders_vector_calls) {}

  // The scalar unit issues every instruction, so each starts after all that the scalar unit has waited for.
  void Issue(Pipe pipe) {
    Learn(pipe, known_[kScalar]);
    if (pipe == kVector && orders_vector_calls_) Barrier(kVector);
    ++issued_[pipe];
  }
  uint32_t Now(Pipe pipe) const { return issued_[pipe]; }
  const Clock &Known(Pipe pipe) const { return known_[pipe]; }

  // All that is complete once `pipe` has drained.
  Clock Drained(Pipe pipe) const {
    Clock clock = known_[pipe];
    for (int p = 0; p < kPipes; ++p) clock[p] = std::max(clock[p], known_[kScalar][p]);
    clock[pipe] = issued_[pipe];
    return clock;
  }
  void Learn(Pipe pipe, const Clock &clock) {
    for (int p = 0; p < kPipes; ++p) known_[pipe][p] = std::max(known_[pipe][p], clock[p]);
  }
  void Barrier(Pipe pipe) { known_[pipe][pipe] = issued_[pipe]; }
  void BarrierAll() { known_.fill(issued_); }

 private:
  const bool orders_vector_calls_;
  Clock issued_{};
  std::array<Clock, kPipes> known_{};
};

}  // namespace model
