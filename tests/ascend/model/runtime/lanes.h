// The arithmetic of the vector calls, on elements in a row whose addresses have been checked.
#pragma once

#include "runtime/unified_buffer.h"

namespace model {

struct Lanes {
  Bytes dst, a, b, mask;
  int64_t count;
};

constexpr int BitsOf(Type type) {
  constexpr int kBits[] = {0, 1, 16, 16, 32, 8, 8, 16, 16, 32, 32, 64, 64};
  return kBits[static_cast<int>(type)];
}

// A lane of the result is undefined if a lane that it was computed from is.
void Compute(const Instruction &instruction, const Lanes &lanes, bool is_950);
// Adds one repeat of `a` pairwise into the first element of `dst`.
void Sum(Type type, const Lanes &lanes);

}  // namespace model
