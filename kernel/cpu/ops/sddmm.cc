#include "kernel/common/ops/sddmm.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/spread.h"
#include "kernel/cpu/simd/math.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kTileElements = 2048;
constexpr int64_t kPrefetchRows = 12;

// Lane i of the result is the sum of the lanes of vector i. Each level of the recursion adds neighbouring lanes of
// two vectors at once.
template <class A, int kCount = kLanes<A>>
GNN_INLINE Vec<A> SumEach(const A *vectors) {
  if constexpr (kCount == 1) {
    return Load(vectors);
  } else {
    constexpr int kHalf = kCount / 2;
    const Vec<A> first = SumEach<A, kHalf>(vectors), second = SumEach<A, kHalf>(vectors + kHalf * kLanes<A>);
    constexpr Vec<Int<A>> kLane = Iota<Int<A>>();
    const auto is_second = (kLane & kHalf) != 0;
    return (is_second ? second : first) + Permute(is_second ? first : second, kLane ^ kHalf);
  }
}

// For each edge and head, a vector whose lanes add up to the dot product. With kVectors 0 it loops over `features`.
template <class T, int kVectors, bool kOneHead, class A = Acc<T>>
void MultiplyHeads(const Tile &tile, const A *a, const Matrix &b, const int64_t *picks, int64_t features, A *out) {
  const int64_t width = kOneHead && kVectors ? kVectors * kLanes<A> : b.width,
                whole = kVectors ? kVectors * kLanes<A> : features / kLanes<A> * kLanes<A>;
  const int64_t prefetched = std::min<int64_t>(width * sizeof(T), 16 * kCacheLine);
  const auto *const base = reinterpret_cast<const T *>(b.data), *const end = reinterpret_cast<const T *>(b.end);
  const auto in_tail = Iota<Int<A>>() < static_cast<Int<A>>(features - whole);
  for (int64_t run = 0, i = 0; run < tile.runs; ++run, a += width) {
    for (const int64_t stop = tile.bounds[run + 1]; i < stop; ++i) {
      const T *const row = base + picks[i] * width;
      const int64_t ahead = picks[i + kPrefetchRows] * width * static_cast<int64_t>(sizeof(T));
      for (int64_t byte = 0; byte < prefetched; byte += kCacheLine) Prefetch(base, ahead + byte);
      for (int64_t head = 0; head < (kOneHead ? 1 : width); head += kOneHead ? 1 : features, out += kLanes<A>) {
        Vec<A> sum{};
        if constexpr (kVectors > 0) {
          Unroll<kVectors>(
              [&](auto j) GNN_LAMBDA { sum += Load(a + head + j * kLanes<A>) * Load(row + head + j * kLanes<A>); });
        } else {
          for (int64_t j = head; j < head + whole; j += kLanes<A>) sum += Load(a + j) * Load(row + j);
          if (whole < features)
            sum += in_tail ? Load(a + head + whole) * LoadBefore(row + head + whole, end) : Vec<A>{};
        }
        Store(out, sum);
      }
    }
  }
}

// Replaces `count` elements of a Buffer by the sums of their pairs.
template <class A>
void SumPairs(A *values, int64_t count) {
  constexpr Vec<Int<A>> kLane = Iota<Int<A>>(), kEven = kLane * 2 % kLanes<A>;
  for (int64_t i = 0; i < count; i += 2 * kLanes<A>) {
    const Vec<A> low = Load(values + i), high = Load(values + i + kLanes<A>);
    const Vec<A> low_sums = low + Permute(low, kLane ^ 1), high_sums = high + Permute(high, kLane ^ 1);
    Store(values + i / 2, kLane < kLanes<A> / 2 ? Permute(low_sums, kEven) : Permute(high_sums, kEven));
  }
}

// Whether several dot products fit one vector exactly. They are then element-wise products, summed afterwards.
template <class A>
bool IsPacked(int64_t features) {
  return features > 0 && features < kLanes<A> && kLanes<A> % features == 0;
}

template <class A>
class Worker {
 public:
  // `features` elements of a row make one result.
  Worker(const Sddmm &op, const Tiling &tiling, int64_t features)
      : op_(op),
        columns_(op.indices, op.caller, "indices"),
        a_(op.a),
        b_(op.b),
        out_(op.out),
        features_(features),
        picks_(tiling.rows + kLookAhead),
        by_run_(tiling.runs * a_.width),
        results_(tiling.rows * (IsPacked<A>(features) ? a_.width : out_.width)),
        spare_(IsPacked<A>(features) ? tiling.rows * a_.width : (tiling.rows * out_.width + kLanes<A>)*kLanes<A>) {}

  void operator()(const Tile &tile) {
    const Rows neighbours = columns_.Pick(op_.b.shape[0], tile.first_position, tile.Positions(), picks_.get());
    LoadRows(a_, tile.SegmentRows(), by_run_.get());
    IsPacked<A>(features_) ? Combine(tile, neighbours) : Dot(tile, neighbours);
    if (op_.edge_scale) {
      LoadRows(Matrix(*op_.edge_scale), tile.PositionRows(), spare_.get());
      ForEachVector<A>(tile.Positions() * out_.width,
                       [out = results_.get(), scale = spare_.get()](int64_t i)
                           GNN_LAMBDA { Store(out + i, Load(out + i) * Load(scale + i)); });
    }
    StoreRows(out_, tile.PositionRows(), results_.get());
  }

 private:
  void Dot(const Tile &tile, Rows neighbours) {
    const int64_t count = tile.Positions() * out_.width;
    if (features_ == 0) return static_cast<void>(std::fill_n(results_.get(), count, 0));
    WithStoredType<A>(b_.dtype, [&](auto stored) {
      using T = decltype(stored);
      const bool one_head = b_.width == features_;
      auto multiply = one_head ? MultiplyHeads<T, 0, true> : MultiplyHeads<T, 0, false>;
      Unroll<4>([&](auto i) {
        if (features_ == kLanes<A> << i)
          multiply = one_head ? MultiplyHeads<T, 1 << i, true> : MultiplyHeads<T, 1 << i, false>;
      });
      multiply(tile, by_run_.get(), b_, neighbours.picks, features_, spare_.get());
    });
    ForEachVector<A>(count, [out = results_.get(), vectors = spare_.get()](int64_t i)
                                GNN_LAMBDA { Store(out + i, SumEach(vectors + i * kLanes<A>)); });
  }

  void Combine(const Tile &tile, Rows neighbours) {
    LoadRows(b_, neighbours, results_.get());
    const auto apply = [&, out = results_.get()](auto combine) {
      ForEachVector(tile, by_run_.get(), a_.width, spare_.get(),
                    [=](int64_t i, Vec<A> a) GNN_LAMBDA { Store(out + i, combine(a, Load(out + i))); });
    };
    const Vec<A> slope = Splat(static_cast<A>(op_.negative_slope)), one = Splat(A{1});
    switch (op_.op) {
      case EdgeOp::kAdd:
        return apply(std::plus<>());
      case EdgeOp::kSub:
        return apply(std::minus<>());
      case EdgeOp::kLeakyAdd:
        return apply([=](Vec<A> a, Vec<A> b) { return LeakyRelu(a + b, slope); });
      case EdgeOp::kLeakySlope:
        return apply([=](Vec<A> a, Vec<A> b) { return a + b > 0 ? one : slope; });
      case EdgeOp::kDot:
      case EdgeOp::kMul:
        apply(std::multiplies<>());
        for (int64_t left = features_; left > 1; left /= 2)
          SumPairs(results_.get(), tile.Positions() * out_.width * left);
    }
  }

  const Sddmm &op_;
  const Indices columns_;
  const Matrix a_, b_, out_;
  const int64_t features_;
  Buffer<int64_t> picks_;
  Buffer<A> by_run_, results_, spare_;
};

}  // namespace

GNN_CPU_KERNEL(Sddmm, op) {
  const Segments graph = GraphRows(op.indptr, op.indices, op.caller);
  const Matrix a(op.a), out(op.out);
  graph.ZeroOutside(out, op.out.shape[0]);
  const int64_t features = op.op == EdgeOp::kDot ? op.a.shape.back() : 1;
  WithFloatAccumulator(op.a.dtype, [&](auto zero) {
    using A = decltype(zero);
    Tiling tiling(graph, a.width, kTileElements, 1);
    // A long dot product's scratch is one vector per result, however wide the rows.
    if (!IsPacked<A>(features)) tiling.rows = Tiling(graph, out.width * kLanes<A>, 2 * kTileElements, 1).rows;
    MapTiles(graph, tiling, [&] { return Worker<A>(op, tiling, features); });
  });
}

}  // namespace gnn::cpu::GNN_ISA
