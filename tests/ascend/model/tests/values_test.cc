// The values and counts that the model computes, where the chips differ from C++ or from each other.
#include <cmath>
#include <cstdio>

#include "tests/rig.h"

namespace {

int failures = 0;

#define EXPECT(condition) \
  if (!(condition)) std::printf("FAILED line %d: %s\n", __LINE__, #condition), ++failures

void Set(const LocalTensor<float> &tensor, std::initializer_list<float> values) {
  Duplicate(tensor, 0.0f, 64);
  Sync<HardEvent::V_S>();
  uint32_t next = 0;
  for (float value : values) tensor.SetValue(next++, value);
  Sync<HardEvent::S_V>();
}

void Extremes(Rig &r) {
  Set(r.a, {NAN, 1, -0.0f, 0.0f});
  Set(r.b, {1, NAN, 0.0f, -0.0f});
  Max(r.c, r.a, r.b, 4);
  Min(r.d, r.a, r.b, 4);
  for (int i : {0, 1}) EXPECT(std::isnan(Peek(r.c, i)) && std::isnan(Peek(r.d, i)));
  for (int i : {2, 3}) EXPECT(!std::signbit(Peek(r.c, i)) && std::signbit(Peek(r.d, i)));
}

void Comparisons(Rig &r) {
  Set(r.a, {1, 2, 3, NAN});
  Duplicate(r.d, 2.0f, 64);
  PipeBarrier<PIPE_V>();
  const auto mask = r.As<uint8_t>(r.b);
  const auto bits = [&](CMPMODE mode) {
    Compare(mask, r.a, r.d, mode, 64);
    return Peek(mask, 0) & 0xf;
  };
  EXPECT(bits(CMPMODE::LT) == 0b0001 && bits(CMPMODE::EQ) == 0b0010 && bits(CMPMODE::GT) == 0b0100);
  EXPECT(bits(CMPMODE::NE) == (kIs950 ? 0b1101 : 0b0101));
  EXPECT(bits(CMPMODE::LE) == 0b0011 && bits(CMPMODE::GE) == 0b0110);
  Select(r.c, mask, r.a, r.d, SELMODE::VSEL_TENSOR_TENSOR_MODE, 4);
  EXPECT(Peek(r.c, 0) == 2 && Peek(r.c, 2) == 3 && Peek(r.c, 3) == 2);
}

void Subnormals(Rig &r) {
  Set(r.a, {-100});
  Exp(r.b, r.a, 1);
  EXPECT((Peek(r.b, 0) == 0) == kIs950);
}

void Rounding(Rig &) {
  for (uint32_t bits = 0; bits < 0x7bff; ++bits) {
    const float low = model::HalfToFloat(bits), high = model::HalfToFloat(bits + 1);
    EXPECT(model::FloatToHalf(low) == bits && model::FloatToHalf((low + high) / 2) == bits + bits % 2);
  }
  EXPECT(model::HalfToFloat(0x3c00) == 1 && model::HalfToFloat(0xfbff) == -65504 && model::HalfToFloat(1) == 0x1p-24f);
  EXPECT(model::FloatToHalf(65520) == 0x7c00 && std::isnan(model::HalfToFloat(model::FloatToHalf(NAN))));
  EXPECT(model::FloatToBFloat(1 + 0x1p-8f) == 0x3f80 && model::FloatToBFloat(1 + 0x3p-8f) == 0x3f82);
}

// A gap is in bytes in global memory, and in blocks in the Unified Buffer.
void Strides(Rig &r) {
  DataCopyPad(r.a, r.in[1], {2, 12, 8, 1, 0}, {true, 0, 1, -1.0f});
  EXPECT(Peek(r.a, 2) == 3 && Peek(r.a, 7) == -1 && Peek(r.a, 16) == 6);
  DataCopyPad(r.scratch, r.a, {2, 8, 1, 4, 0});
  EXPECT(r.workspace[1] == 2 && std::isnan(r.workspace[2]) && r.workspace[3] == 6);
}

void Repeats(Rig &r) {
  r.Load(r.a, 0, 64);
  Sync<HardEvent::MTE2_V>();
  SumRepeats(r.c, r.a, 3, 2, 4);
  EXPECT(Peek(r.c, 0) == 0 + 1 + 2 && Peek(r.c, 1) == 32 + 33 + 34);
}

void Counts() {
  const model::Work work = Run([](Rig &r) {
    DataCopyPad(r.a, r.in, {3, 12, 0, 0, 0}, {});
    r.in.GetValue(0);
    Sync<HardEvent::S_V>();
    r.Store(0, r.b, 5);
    Duplicate(r.c, 0.0f, 65);
  });
  EXPECT(work.bytes_in == 40 && work.bytes_out == 20 && work.copies == 2);
  EXPECT(work.vector_repeats == 2 && work.scalar_accesses == 1);
}

}  // namespace

int main() {
  for (auto test : {Extremes, Comparisons, Subnormals, Rounding, Strides, Repeats}) Run(test);
  Counts();
  return failures != 0;
}
