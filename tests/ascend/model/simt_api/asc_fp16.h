// float16 in SIMT functions.
#pragma once

#include "simt_api/asc_simt.h"

#if __NPU_ARCH__ == 3510

inline float __half2float(half value) { return model::HalfToFloat(value.bits); }
inline half __float2half_rn(float value) {
  model::RequireNoSaturation("__float2half_rn");
  return {model::FloatToHalf(value)};
}

#endif
