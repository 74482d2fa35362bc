// A result whose length only its kernel can know.
#pragma once

#include <functional>

#include "kernel/common/array.h"

namespace gnn {

// After Infer(), one axis is kAnyLength, unless the op was given a `size`.
struct SizedArray : Array {
  // For a result with an open axis, whoever runs the kernel sets this in place of `data`. The kernel calls it once, on
  // the thread that it was called on, for memory of that shape.
  std::function<void *(const Shape &)> allocate = {};
};

// The result that a kernel is to write, once it knows that there are `count` entries along `axis`. That axis is longer
// where `size` fixed it, and the kernel then pads it. Throws if they do not fit in `size`, or in memory.
Array SizeResult(const std::string &caller, const SizedArray &result, int64_t axis, int64_t count);

[[noreturn]] void FailTooMany(const std::string &caller, int64_t count, int64_t size);

}  // namespace gnn
