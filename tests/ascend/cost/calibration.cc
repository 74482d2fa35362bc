// Kernels whose times others have published, rebuilt on the model. It prints a line of JSON for each: its name, how
// many times as much work the published kernel does on each core, and its launch. test_calibration.py has the times.
#include <cstdio>
#include <functional>
#include <random>
#include <vector>

#include "kernel_operator.h"
#include "session.h"
#include "simt_api/asc_simt.h"

namespace {

using namespace AscendC;

constexpr int kCores = __NPU_ARCH__ == 3510 ? 64 : 48;
constexpr int64_t kWords = 1 << 21;

std::vector<uint32_t> input(kWords), output(kWords);

template <class T>
GlobalTensor<T> In(std::vector<uint32_t> &words, int64_t first = 0) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T *>(words.data()));
  return tensor[first];
}

template <HardEvent event>
void Sync() {
  SetFlag<event>(0);
  WaitFlag<event>(0);
}

using Body = std::function<void(const LocalTensor<uint8_t> &)>;

void Kernel(const Body *body) {
  TPipe pipe;
  TBuf<TPosition::VECIN> buffer;
  pipe.InitBuffer(buffer, 128 * 1024);
  (*body)(buffer.Get<uint8_t>());
}

// Every core does the same, so one stands for them all.
void Case(const char *name, int cores, double times, const Body &body) {
  model::Session session;
  session.Map("input", input.data(), kWords * 4, model::Role::kInput);
  session.Map("output", output.data(), kWords * 4, model::Role::kWorkspace);
  Kernel GNN_GRID(1, 128 * 1024, nullptr)(&body);
  std::printf("{\"name\":\"%s\",\"cores\":%d,\"times\":%f,\"launches\":%s}\n", name, cores, times,
              model::ToJson(session.launches).c_str());
}

// A tile of a matrix of 12,288 by 12,288 halves.
void CopyCase(const char *name, uint16_t rows, uint32_t row_bytes) {
  Case(name, kCores, 12288.0 * 12288 * 2 / kCores / rows / row_bytes, [=](const auto &ub) {
    DataCopyPad(ub, In<uint8_t>(input), {rows, row_bytes, 12288 * 2 - row_bytes, 0, 0}, {});
  });
}

// A tile of 4,096 of the 8,192 by 8,192 halves.
void AddCase(const char *name, int cores, bool is_scalar) {
  constexpr uint32_t kTile = 4096;
  Case(name, cores, 8192.0 * 8192 / kTile / cores, [=](const LocalTensor<uint8_t> &ub) {
    const auto x = ub.ReinterpretCast<int16_t>(), y = x[kTile], z = y[kTile];
    for (const auto &to : {x, y}) DataCopyPad(to, In<int16_t>(input), {1, 2 * kTile, 0, 0, 0}, {});
    if (is_scalar) {
      Sync<HardEvent::MTE2_S>();
      for (uint32_t i = 0; i < kTile; ++i) z.SetValue(i, x.GetValue(i) + y.GetValue(i));
      Sync<HardEvent::S_MTE3>();
    } else {
      Sync<HardEvent::MTE2_V>();
      Add(z, x, y, kTile);
      Sync<HardEvent::V_MTE3>();
    }
    DataCopyPad(In<int16_t>(output), z, {1, 2 * kTile, 0, 0, 0});
  });
}

// A tile of the 2^20 int64 columns of a graph of degree 64. Each of 40 cores takes those in its own range.
void Scan(const LocalTensor<uint8_t> &ub) {
  constexpr uint32_t kTile = 4096;
  const auto columns = ub.ReinterpretCast<int32_t>(), cursors = columns[2 * kTile];
  DataCopyPad(columns, In<int32_t>(input), {1, 8 * kTile, 0, 0, 0}, {});
  Sync<HardEvent::MTE2_S>();
  cursors.SetValue(0, 0);
  for (uint32_t i = 0; i < kTile; ++i) {
    if (i % 64 == 0) In<int64_t>(input).GetValue(i / 64);
    if (columns.GetValue(2 * i) % 40 == 0) cursors.SetValue(0, cursors.GetValue(0) + 1);
  }
}

// One of 512 rounds over 64 rows of 8 floats.
void ScaleCase(const char *name, bool is_scalar) {
  Case(name, 1, 512, [=](const LocalTensor<uint8_t> &ub) {
    const auto rows = ub.ReinterpretCast<float>(), spread = rows[512], factors = spread[512];
    if (is_scalar) {
      factors.SetValue(0, 1.0f);
      for (uint32_t row = 0; row < 64; ++row) {
        const float factor = factors.GetValue(0);
        Sync<HardEvent::S_V>();
        Muls(rows[8 * row], rows[8 * row], factor, 8);
      }
    } else {
      Brcb(spread, factors, 8, {1, 8});
      PipeBarrier<PIPE_V>();
      Mul(rows, rows, spread, 512);
    }
  });
}

#if __NPU_ARCH__ == 3510
__simt_vf__ inline void GatherThread(GNN_GM(uint32_t) words, GNN_GM(uint32_t) out) {
  for (uint32_t i = threadIdx.x; i < kWords / kCores; i += blockDim.x) out[i] = words[words[i]];
}
#endif

}  // namespace

int main() {
  std::mt19937 random;
  for (uint32_t &word : input) word = random() % kWords;
  CopyCase("copies of 128 B", 1, 128);
  CopyCase("copies of 8 KiB", 64, 128);
  CopyCase("copies of 128 KiB", 64, 2048);
  AddCase("a scalar sum", 1, true);
  AddCase("a vector sum on one core", 1, false);
  AddCase("a vector sum on all cores", kCores, false);
  Case("scans of an index", 40, 4.0 * (1 << 20) / 4096, Scan);
  ScaleCase("rows scaled by GetValue", true);
  ScaleCase("rows scaled by Brcb", false);
#if __NPU_ARCH__ == 3510
  Case("a gather by threads", kCores, 1, [](const auto &) {
    asc_vf_call<GatherThread>(dim3(2048), (GNN_GM(uint32_t)) reinterpret_cast<uint64_t>(input.data()),
                              (GNN_GM(uint32_t)) reinterpret_cast<uint64_t>(output.data()));
  });
#endif
}
