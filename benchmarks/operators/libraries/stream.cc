// The streaming limit: read one buffer once and write another once, with no work in between.

#include <omp.h>

#include <cstdint>
#include <iterator>

#ifdef __AVX__
#include <immintrin.h>
#endif

namespace {

#ifdef __AVX512F__
using Vector = long long __attribute__((vector_size(64)));
#else
using Vector = long long __attribute__((vector_size(32)));
#endif
constexpr int64_t kLine = 64 / sizeof(Vector), kBlock = 8 * kLine;  // In vectors. A block is moved in one step.
constexpr int64_t kPrefetchAhead = 2 * kBlock;

template <bool kBypassCache>
void Store(Vector *to, Vector value) {
#if defined(__AVX512F__)
  if constexpr (kBypassCache) return _mm512_stream_si512(reinterpret_cast<__m512i *>(to), value);
#elif defined(__AVX__)
  if constexpr (kBypassCache) return _mm256_stream_si256(reinterpret_cast<__m256i *>(to), value);
#endif
  *to = value;
}

// Reads and writes advance together. The source is read as kStreams runs at once, which some CPUs fetch faster.
// It is prefetched into cache level kLevel, or with 0 left to the hardware.
template <int kStreams, int kLevel, bool kBypassCache>
Vector StreamShare(const Vector *source, int64_t reads, Vector *output, int64_t writes) {
  constexpr int64_t kRun = kBlock / kStreams;
  Vector seen[2] = {};
  for (int64_t read = 0, written = 0; read < reads || written < writes;) {
    if (read < reads && read * writes <= written * reads) {
      for (int64_t stream = 0; stream < kStreams; ++stream) {
        const Vector *from = source + (stream * reads + read) * kRun;
        for (int64_t i = 0; i < kRun; ++i) {
          if (kLevel > 0 && i % kLine == 0) __builtin_prefetch(from + i + kPrefetchAhead, 0, kLevel ? 4 - kLevel : 0);
          seen[i % 2] |= from[i];
        }
      }
      ++read;
    } else {
      for (int64_t i = 0; i < kBlock; ++i) Store<kBypassCache>(output + written * kBlock + i, seen[0]);
      ++written;
    }
  }
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return seen[0] | seen[1];
}

constexpr decltype(&StreamShare<1, 1, false>) kVariants[] = {
    StreamShare<1, 1, false>, StreamShare<1, 2, false>, StreamShare<4, 1, false>, StreamShare<4, 2, false>,
    StreamShare<4, 0, false>, StreamShare<8, 2, false>, StreamShare<8, 0, false>, StreamShare<1, 1, true>,
    StreamShare<1, 2, true>,  StreamShare<4, 1, true>,  StreamShare<4, 2, true>,  StreamShare<4, 0, true>,
    StreamShare<8, 2, true>,  StreamShare<8, 0, true>};

}  // namespace

extern "C" int CountVariants() { return std::size(kVariants); }

// Buffers are aligned to 64 bytes. The result depends on every byte read, so that no read can be optimised away.
extern "C" int64_t Stream(const void *source, int64_t read_bytes, void *output, int64_t write_bytes, int variant) {
  int64_t bits = 0;
#pragma omp parallel reduction(| : bits)
  {
    const int64_t step = kBlock * sizeof(Vector) * omp_get_num_threads(), thread = omp_get_thread_num();
    const int64_t reads = read_bytes / step, writes = write_bytes / step;
    const Vector seen = kVariants[variant](static_cast<const Vector *>(source) + thread * reads * kBlock, reads,
                                           static_cast<Vector *>(output) + thread * writes * kBlock, writes);
    for (size_t i = 0; i < sizeof(Vector) / sizeof(seen[0]); ++i) bits |= seen[i];
  }
  return bits;
}
