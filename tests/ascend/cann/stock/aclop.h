// Declares a stock operator of CANN's legacy interface, by the name that CANN gives it:
//
//   ACLOP(ZerosLike, Takes(kAny)) { Fill(out[0], 0); }
//
// The body is given `in`, `out` and `attributes`. The dtypes are those of the inputs and then of the outputs.
#pragma once

#include <map>

#include "stock/operands.h"

namespace cann {

// Those that are ints, bools or lists of ints.
using Attributes = std::map<std::string, Ints>;
using LegacyBody = void (*)(const Tensors &in, const Tensors &out, const Attributes &attributes);

bool RegisterLegacy(const char *name, const Documented &documented, LegacyBody body);

#define ACLOP(Name, documented)                                                    \
  static void Aclop##Name(const Tensors &, const Tensors &, const Attributes &);   \
  static const bool kAclop##Name = RegisterLegacy(#Name, documented, Aclop##Name); \
  void Aclop##Name([[maybe_unused]] const Tensors &in, const Tensors &out,         \
                   [[maybe_unused]] const Attributes &attributes)

}  // namespace cann
