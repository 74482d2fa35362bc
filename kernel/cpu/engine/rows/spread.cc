#include "kernel/cpu/engine/rows/spread.h"

#include <tuple>

namespace gnn::cpu::GNN_ISA {
namespace {

using Words = Vec<int32_t>;

// Rows of a power of two bytes, up to a vector's, are tiled across one. Each run writes whole blocks and lets the next
// overwrite the excess, so that most runs take the same one trip round the loop.
template <int kBytes>
void SpreadPacked(const Tile &tile, const char *rows, char *out) {
  constexpr int kBlock = kBytes >= 16 ? kBufferSlack : kBufferSlack / 2;
  for (int64_t run = 0, runs = tile.runs; run < runs; ++run, rows += kBytes) {
    Words pattern;
    if constexpr (kBytes <= 8) {
      using Word = std::tuple_element_t<__builtin_ctz(kBytes), std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;
      pattern = BitCast<Words>(Splat(LoadAs<Word>(rows)));
    } else {
      pattern = Permute(LoadAs<Words>(rows), Iota<int32_t>() & (kBytes / 4 - 1));
    }
    char *to = out + int64_t{tile.bounds[run]} * kBytes, *const end = out + int64_t{tile.bounds[run + 1]} * kBytes;
    do {
      Unroll<kBlock / kVectorBytes>([&](auto j) GNN_LAMBDA { StoreAs(to + j * kVectorBytes, pattern); });
      to += kBlock;
    } while (to < end);
  }
}

// Each row is written in whole vectors, and the next overwrites the excess.
template <int kVectors>
void SpreadHeld(const Tile &tile, const char *rows, int64_t row_bytes, char *out) {
  for (int64_t run = 0, runs = tile.runs; run < runs; ++run, rows += row_bytes) {
    Words row[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { row[j] = LoadAs<Words>(rows + j * kVectorBytes); });
    for (int32_t left = tile.bounds[run + 1] - tile.bounds[run]; left > 0; --left, out += row_bytes) {
      Unroll<kVectors>([&](auto j) GNN_LAMBDA { StoreAs(out + j * kVectorBytes, row[j]); });
    }
  }
}

}  // namespace

void Spread(const Tile &tile, const void *rows, int64_t row_bytes, void *out) {
  const auto *from = static_cast<const char *>(rows);
  auto *to = static_cast<char *>(out);
  bool done = row_bytes == 0;
  Unroll<__builtin_ctz(kVectorBytes) + 1>([&](auto i) {
    if (row_bytes == 1 << i) done = true, SpreadPacked<1 << i>(tile, from, to);
  });
  Unroll<8>([&](auto i) {
    if (!done && row_bytes <= (i + 1) * kVectorBytes) done = true, SpreadHeld<i + 1>(tile, from, row_bytes, to);
  });
  for (int64_t run = 0; !done && run < tile.runs; ++run, from += row_bytes) {
    for (int32_t left = tile.bounds[run + 1] - tile.bounds[run]; left > 0; --left, to += row_bytes) {
      std::memcpy(to, from, row_bytes);
    }
  }
}

}  // namespace gnn::cpu::GNN_ISA
