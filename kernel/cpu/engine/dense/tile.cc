#include "kernel/cpu/engine/dense/tile.h"

#include "kernel/cpu/engine/rows/prefetch.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Two runs of memory, and how far each is fetched for two steps of the depth. It needs no branch.
struct Fetcher {
  const void *starts[2];
  int64_t steps[2];

  GNN_INLINE void Step() {
    Unroll<2>([&](auto i) GNN_LAMBDA {
      Prefetch<2>(starts[i], 0);
      starts[i] = reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(starts[i]) + steps[i]);
    });
  }
};

// Takes blocks of kRows from `row` on while they fit, for the panel at `column`, and returns the next row.
template <class A, int kRows, int kVectors>
__attribute__((noinline)) int64_t MultiplyBlocks(const Left<A> left, int64_t row, const A *panel, int64_t panel_step,
                                                 const Sums<A> sums, int64_t column, Fetcher &shared) {
  Fetcher fetcher = shared;
  for (; row + kRows <= left.rows; row += kRows) {
    Vec<A> held[kRows][kVectors];
    Unroll<kRows>([&](auto i) GNN_LAMBDA {
      const A *const from = sums.data + (row + i) * sums.pitch + column;
      Unroll<kVectors>([&](auto j) GNN_LAMBDA { held[i][j] = sums.is_begun ? Load(from + j * kLanes<A>) : Vec<A>{}; });
    });
    // Two pointers and their strides reach every row, where an address for each would spill registers.
    constexpr int kHalf = (kRows + 1) / 2;
    const A *upper = left.data + row * left.row_step, *lower = upper + kRows / 2 * left.row_step, *right = panel;
    const auto step = [&]() GNN_LAMBDA {
      Vec<A> factors[kVectors];
      Unroll<kVectors>([&](auto j) GNN_LAMBDA { factors[j] = Load(right + j * kLanes<A>); });
      Unroll<kRows>([&](auto i) GNN_LAMBDA {
        const Vec<A> scale = Splat((i < kHalf ? upper : lower)[i % kHalf * left.row_step]);
        Unroll<kVectors>([&](auto j) GNN_LAMBDA { held[i][j] += scale * factors[j]; });
      });
      upper += left.depth_step, lower += left.depth_step, right += panel_step;
      asm("" : "+r"(upper), "+r"(lower), "+r"(right));
    };
    for (int64_t pairs = left.depth / 2; pairs > 0; --pairs) fetcher.Step(), step(), step();
    if (left.depth % 2) step();
    Unroll<kRows>([&](auto i) GNN_LAMBDA { sums.Write(row + i, column, held[i]); });
  }
  shared = fetcher;
  return row;
}

template <class A, int kVectors>
void MultiplyPanel(const Left<A> &left, const A *panel, int64_t step, const Sums<A> &sums, int64_t column,
                   Fetcher &fetcher) {
  constexpr int kSizes[] = {ProductRows(kVectors), 4, 2, 1};
  int64_t row = 0;
  Unroll<4>([&](auto i) GNN_LAMBDA {
    if (row + kSizes[i] <= left.rows)
      row = MultiplyBlocks<A, kSizes[i], kVectors>(left, row, panel, step, sums, column, fetcher);
  });
}

}  // namespace

template <class A>
void Multiply(const Left<A> &left, const Right<A> &right, const Sums<A> &sums, Ahead one, Ahead other) {
  const int64_t panels = (right.vectors + kPanelVectors - 1) / kPanelVectors;
  const int64_t blocks = (left.rows - 1) / ProductRows(std::min<int64_t>(right.vectors, kPanelVectors)) + 1;
  const int64_t steps = std::max<int64_t>(panels * blocks * (left.depth / 2), 1);
  const auto step = [=](Ahead ahead) { return std::min<int64_t>((ahead.bytes + steps - 1) / steps, kCacheLine); };
  Fetcher fetcher{{one.start, other.start}, {step(one), step(other)}};
  const int64_t slices = (left.depth - 1) / kProductDepth + 1, most = (left.depth - 1) / slices + 1;
  for (int64_t k = 0; k < left.depth; k += most) {
    Left<A> slice = left;
    slice.data += k * left.depth_step, slice.depth = std::min(most, left.depth - k);
    Sums<A> part = sums;
    part.is_begun |= k > 0;
    if (k + most < left.depth) part.bias = nullptr, part.relu = false;
    for (int64_t first = 0; first < right.vectors; first += kPanelVectors) {
      const A *const panel = right.Column(first) + k * right.depth_step;
      Unroll<kPanelVectors>([&](auto i) GNN_LAMBDA {
        if (std::min<int64_t>(right.vectors - first, kPanelVectors) == i + 1)
          MultiplyPanel<A, i + 1>(slice, panel, right.depth_step, part, first * kLanes<A>, fetcher);
      });
    }
  }
}

template void Multiply(const Left<float> &, const Right<float> &, const Sums<float> &, Ahead, Ahead);
template void Multiply(const Left<double> &, const Right<double> &, const Sums<double> &, Ahead, Ahead);

}  // namespace gnn::cpu::GNN_ISA
