// float16 and bfloat16, rounded to nearest even.
#include <cmath>
#include <cstring>

#include "runtime/calls.h"

namespace model {
namespace {

template <class To, class From>
To BitCast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

uint32_t ShiftRounded(uint32_t bits, int shift) {
  return (bits + (1u << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

}  // namespace

uint16_t FloatToHalf(float value) {
  const uint32_t sign = BitCast<uint32_t>(value) >> 16 & 0x8000;
  const float size = std::fabs(value);
  if (std::isnan(value)) return sign | 0x7e00;
  if (size >= 65520.0f) return sign | 0x7c00;
  if (size < 0x1p-14f) return sign | static_cast<uint32_t>(std::nearbyint(size * 0x1p24f));
  return sign | ShiftRounded(BitCast<uint32_t>(size) - ((127 - 15) << 23), 13);
}

float HalfToFloat(uint16_t bits) {
  const uint32_t rest = bits & 0x7fff;
  const float size = rest < 0x400 ? static_cast<float>(rest) * 0x1p-24f
                                  : BitCast<float>((rest << 13) + ((rest >= 0x7c00 ? 255 - 31 : 127 - 15) << 23));
  return bits & 0x8000 ? -size : size;
}

uint16_t FloatToBFloat(float value) { return std::isnan(value) ? 0x7fc0 : ShiftRounded(BitCast<uint32_t>(value), 16); }

float BFloatToFloat(uint16_t bits) { return BitCast<float>(uint32_t{bits} << 16); }

}  // namespace model
