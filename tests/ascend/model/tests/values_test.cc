// The values and counts that the model computes, where the chips differ from C++ or from each other.
#include <cmath>
#include <cstdio>

#include "runtime/scalar_cache.h"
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

void Blocks(Rig &r) {
  r.Load(r.a, 0, 128);
  Sync<HardEvent::MTE2_V>();
  Brcb(r.b, r.a, 1, {1, 8});
  EXPECT(Peek(r.b, 7) == 0 && Peek(r.b, 8) == 1 && Peek(r.b, 63) == 7);
  Mul(r.c, r.a, r.b[8], 16, 2, {1, 1, 0, 2, 4, 1});
  EXPECT(Peek(r.c, 15) == 15 * 1 && Peek(r.c, 31) == 47 * 2);
  Add(r.a, r.a[8], r.a, 3, 4, {1, 1, 1, 0, 1, 0});
  EXPECT(Peek(r.a, 2) == 2 + 10 + 18 + 26 + 34 && Peek(r.a, 3) == 3);
  SumBlocks(r.c, r.b, 24, 1, 2);
  EXPECT(Peek(r.c, 1) == 8 * 2 && Peek(r.c, 2) == 8 * 4);
  uint64_t kept;
  GatherMask(r.c, r.a, 2, false, 0, {1, 2, 8, 0}, kept);
  EXPECT(kept == 64 && Peek(r.c, 5) == 11 && Peek(r.c, 63) == 127);
}

// The indices are the bits of 0.0, 1.0, 2.0, ...
void Sorting(Rig &r) {
  Set(r.a, {1, 5, 1, 7});
  r.Load(r.b, 0, 64);
  Sync<HardEvent::MTE2_V>();
  Sort32(r.c, r.a, r.As<uint32_t>(r.b), 2);
  EXPECT(Peek(r.c, 0) == 7 && Peek(r.c, 1) == 3 && Peek(r.c, 5) == 0 && Peek(r.c, 7) == 2 && Peek(r.c, 65) == 32);
  Merge(r.d, r.c, 6, 32, 3);
  EXPECT(Peek(r.d, 2 * 5 + 1) == 5 && Peek(r.d, 2 * 6 + 1) == 32);
  Merge(r.d, r.c, 6, 32, 3, true);
  Sync<HardEvent::V_S>();
  uint16_t first, second, other;
  GetMrgSortResult(first, second, other, other);
  EXPECT(first == 6 && second == 0);
}

void Counts() {
  const model::Work work = Run([](Rig &r) {
    DataCopyPad(r.a, r.in, {3, 12, 0, 0, 0}, {});
    Sync<HardEvent::MTE2_S>();
    r.a.SetValue(1, r.a.GetValue(0) + r.a.GetValue(2));
    for (int at : {0, 0, 100, 0}) r.in.GetValue(at);
    r.Store(0, r.b, 5);
    Duplicate(r.c, 0.0f, 65);
  });
  EXPECT(work.bytes_in == 36 + 16 && work.copies_in == 1 && work.rows_in == 3 && work.block_bytes_in == 96);
  EXPECT(work.bytes_out == 20 && work.copies_out == 1 && work.rows_out == 1 && work.block_bytes_out == 32);
  EXPECT(work.global_reads == 4 && work.misses == 2 && work.ub_reads == 2 && work.ub_writes == 1 && work.waits_in == 1);
  const auto fills = work.vector[static_cast<int>(model::Op::kDuplicate)];
  EXPECT(fills.calls == 1 && fills.elements == 128);
}

void Cache() {
  for (const int lines : {512, 513}) {
    model::ScalarCache cache;
    int misses = 0;
    for (int i = 0; i < 2 * lines; ++i) misses += cache.Read(i % lines * 64) + cache.Read(i % lines * 64 + 63);
    EXPECT(misses == (lines == 512 ? lines : 2 * lines));
  }
}

#if __NPU_ARCH__ == 3510
__simt_vf__ inline void Pick(GNN_GM(float) in, GNN_UB(float) out, int step) {
  out[threadIdx.y * 16 + threadIdx.x] = in[threadIdx.x * step] + in[0];
}

void Threads() {
  for (const int step : {0, 32}) {
    const model::Work work = Run([step](Rig &r) {
      asc_vf_call<Pick>(dim3(16, 4), (GNN_GM(float)) reinterpret_cast<uint64_t>(r.input),
                        (GNN_UB(float))r.a.GetPhyAddr(), step);
      EXPECT(Peek(r.a, 63) == 15 * step);
    });
    EXPECT(work.simt_calls == 1 && work.simt_depth == 2 && work.simt_ub_accesses == 2);
    EXPECT(work.sectors_in == (step == 0 ? 4 : 66));
  }
}
#else
void Threads() {}
#endif

}  // namespace

int main() {
  for (auto test : {Extremes, Comparisons, Subnormals, Rounding, Strides, Repeats, Blocks, Sorting}) Run(test);
  for (auto test : {Counts, Cache, Threads}) test();
  return failures != 0;
}
