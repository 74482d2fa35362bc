// bfloat16 in SIMT functions.
#pragma once

#include "simt_api/asc_fp16.h"

#if __NPU_ARCH__ == 3510

inline float __bfloat162float(bfloat16_t value) { return model::BFloatToFloat(value.bits); }
inline bfloat16_t __float2bfloat16_rn(float value) {
  model::RequireNoSaturation("__float2bfloat16_rn");
  return {model::FloatToBFloat(value)};
}

#endif
