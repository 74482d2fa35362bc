#include "kernel/common/ops/segment_matmul.h"

#include <algorithm>
#include <vector>

#include "kernel/cpu/engine/index/segments.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/engine/tuning.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int kPanelVectors = ProductVectors(kIsa);
template <class A>
constexpr int64_t kPanel = kPanelVectors * kLanes<A>;

// Element (i, k) of a left factor is data[i * row_step + k * depth_step].
template <class A>
struct Left {
  const A *data;
  int64_t row_step, depth_step;
};

// Row k of a right factor's panel p starts at data[k * depth_step + p * panel_step]. A vector may run past a row.
template <class A>
struct Right {
  const A *data;
  int64_t depth_step, panel_step;
};

// The rows that the next product will read or write, which this one asks for a line at a time.
struct Ahead {
  const char *next = nullptr, *end = nullptr;

  Ahead() = default;
  Ahead(const Matrix &matrix, int64_t first)
      : next(matrix.Row(first)), end(next + std::min(kProductTileRows * matrix.RowBytes(), matrix.end - next)) {}
  GNN_INLINE void Step() {
    if (next < end) __builtin_prefetch(next, 0, 2), next += kCacheLine;
  }
};

template <class A, int kRows, int kVectors>
GNN_INLINE void MultiplyBlock(const Left<A> &left, int64_t row, const A *right, int64_t right_step, int64_t depth,
                              A *out, int64_t width, Ahead &one, Ahead &other) {
  Vec<A> sums[kRows][kVectors] = {};
  const A *column = left.data + row * left.row_step;
  for (int64_t k = 0; k < depth; ++k, column += left.depth_step, right += right_step) {
    one.Step(), other.Step();
    Vec<A> factors[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { factors[j] = Load(right + j * kLanes<A>); });
    Unroll<kRows>([&](auto i) GNN_LAMBDA {
      const Vec<A> scale = Splat(column[i * left.row_step]);
      Unroll<kVectors>([&](auto j) GNN_LAMBDA { sums[i][j] += scale * factors[j]; });
    });
  }
  Unroll<kRows>([&](auto i) GNN_LAMBDA {
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { Store(out + (row + i) * width + j * kLanes<A>, sums[i][j]); });
  });
}

struct Sides {
  int64_t rows, depth, width;
};

template <class A, int kVectors>
__attribute__((noinline)) void MultiplyPanel(const Left<A> left, const A *right, int64_t right_step, const Sides sides,
                                             A *out, Ahead one, Ahead other) {
  constexpr int kRows = ProductRows(kVectors);
  int64_t row = 0;
  for (; row + kRows <= sides.rows; row += kRows)
    MultiplyBlock<A, kRows, kVectors>(left, row, right, right_step, sides.depth, out, sides.width, one, other);
  for (; row < sides.rows; ++row)
    MultiplyBlock<A, 1, kVectors>(left, row, right, right_step, sides.depth, out, sides.width, one, other);
}

// `out` is a Buffer. The last panel goes first: its vectors may run into the next row, which is then written over.
template <class A>
void Multiply(const Left<A> &left, const Right<A> &right, const Sides &sides, A *out, Ahead one, Ahead other) {
  for (int64_t panel = (sides.width - 1) / kPanel<A>; panel >= 0; --panel) {
    const int64_t first = panel * kPanel<A>, vectors = (std::min(sides.width - first, kPanel<A>) - 1) / kLanes<A> + 1;
    Unroll<kPanelVectors>([&](auto i) {
      if (vectors != i + 1) return;
      MultiplyPanel<A, i + 1>(left, right.data + panel * right.panel_step, right.depth_step, sides, out + first,
                              panel == 0 ? one : Ahead(), panel == 0 ? other : Ahead());
    });
  }
}

// Brings rows of an argument into the form of a right factor, of at most `depth` rows of `width`.
template <class A>
class RightReader {
 public:
  RightReader(int64_t depth, int64_t width, bool is_transposed)
      : width_(width),
        step_(std::min(kPanel<A>, (width + kLanes<A> - 1) / kLanes<A> * kLanes<A>)),
        is_transposed_(is_transposed),
        is_packed_(is_transposed || width * int64_t{sizeof(A)} > kMostUnpackedBytes),
        widened_(depth * width),
        panels_(is_packed_ ? (width + step_ - 1) / step_ * step_ * depth : 0) {}

  Right<A> Read(const Matrix &matrix, Rows rows, int64_t depth) const {
    const A *const from = ViewRows(matrix, rows, widened_.get());
    if (!is_packed_) return {from, width_, kPanel<A>};
    A *to = panels_.get();
    for (int64_t first = 0; first < width_; first += step_) {
      const int64_t count = std::min(step_, width_ - first);
      for (int64_t k = 0; k < depth; ++k, to += step_) {
        if (is_transposed_) {
          Store(to + (count - 1) / kLanes<A> * kLanes<A>, Vec<A>{});
          for (int64_t j = 0; j < count; ++j) to[j] = from[(first + j) * depth + k];
        } else {
          for (int64_t j = 0; j < count; j += kLanes<A>) Store(to + j, Load(from + k * width_ + first + j));
        }
      }
    }
    return {panels_.get(), step_, step_ * depth};
  }

 private:
  const int64_t width_, step_;
  const bool is_transposed_, is_packed_;
  const Buffer<A> widened_, panels_;
};

// Consecutive rows of one segment.
struct Piece {
  int64_t segment, first, end;
  // Its number among the pieces of segments that have several, or -1.
  int64_t part;
  // The work of the pieces before it, in rows.
  int64_t work;
};

// The segments, cut at places that do not depend on the number of threads.
class Pieces {
 public:
  Pieces(const Segments &segments, int64_t most_rows, bool with_empty) {
    for (int64_t segment = 0; segment < segments.Count(); ++segment) {
      const int64_t begin = segments.offsets[segment], end = segments.offsets[segment + 1];
      if (begin == end && !with_empty) continue;
      const bool is_cut = end - begin > most_rows;
      if (is_cut) cuts_.push_back({segment, parts_, parts_ + (end - begin - 1) / most_rows + 1});
      for (int64_t first = begin; first == begin || first < end; first += most_rows) {
        const int64_t stop = std::min(first + most_rows, end);
        list_.push_back({segment, first, stop, is_cut ? parts_++ : -1, work_});
        work_ += stop - first + kProductSetUpRows;
      }
    }
  }

  struct Cut {
    int64_t segment, first_part, end_part;
  };
  const std::vector<Cut> &Cuts() const { return cuts_; }
  int64_t Parts() const { return parts_; }

  // body(first, end) for runs of pieces with about equal work, on matrices of `depth` by `width`.
  template <class Body>
  void Share(int64_t depth, int64_t width, const Body &body) const {
    const auto from = [&](int64_t work) {
      return std::partition_point(list_.begin(), list_.end(), [=](const Piece &piece) { return piece.work < work; });
    };
    // A vector of products takes about as long as moving four bytes.
    ParallelRanges(work_, 4 * (depth + width + depth * width / kLanes<float>), [&](int64_t begin, int64_t end) {
      if (from(begin) != from(end)) body(from(begin), from(end));
    });
  }

 private:
  std::vector<Piece> list_;
  std::vector<Cut> cuts_;
  int64_t parts_ = 0, work_ = 0;
};

template <class A>
void MultiplyRows(const SegmentMatmul &op, const Segments &segments) {
  const Matrix x(op.x), weight(op.weight), out(op.out);
  const int64_t depth = x.width, width = out.width, tile = std::min(kProductTileRows, op.x.shape[0]);
  ZeroOutside(segments, out, op.out.shape[0]);
  Pieces(segments, kProductPieceRows, false).Share(depth, width, [&](auto begin, auto end) {
    const RightReader<A> reader(depth, width, op.transpose_weight);
    const Buffer<A> widened(tile * depth), results(tile * width);
    Right<A> right{};
    for (auto piece = begin; piece != end; ++piece) {
      if (piece == begin || piece[-1].segment != piece->segment)
        right = reader.Read(weight, {piece->segment, 1}, depth);
      for (int64_t first = piece->first; first < piece->end; first += tile) {
        const Rows rows{first, std::min(tile, piece->end - first)};
        Multiply<A>({ViewRows(x, rows, widened.get()), depth, 1}, right, {rows.count, depth, width}, results.get(),
                    {x, first + rows.count}, out.streaming ? Ahead() : Ahead(out, first + rows.count));
        StoreRows(out, rows, results.get());
      }
    }
  });
}

// Adds up the parts of each segment that was cut, in order and in double.
template <class A>
void MergeParts(const Pieces &pieces, const A *parts, const Array &result) {
  constexpr int64_t kBlock = 512;
  const auto &cuts = pieces.Cuts();
  if (cuts.empty()) return;
  const int64_t size = Matrix(result).width, blocks = (size + kBlock - 1) / kBlock, count = cuts.size();
  ParallelRanges(count * blocks, pieces.Parts() / count * kBlock * sizeof(A), [&](int64_t begin, int64_t end) {
    const Buffer<A> rounded(kBlock);
    for (int64_t i = begin; i < end; ++i) {
      const Pieces::Cut &cut = cuts[i / blocks];
      const int64_t first = i % blocks * kBlock, length = std::min(kBlock, size - first);
      double sums[kBlock] = {};
      for (int64_t part = cut.first_part; part < cut.end_part; ++part) {
        for (int64_t j = 0; j < length; ++j) sums[j] += parts[part * size + first + j];
      }
      std::copy_n(sums, length, rounded.get());
      StoreRows(Matrix(result, cut.segment * size + first, length, length), {0, 1}, rounded.get());
    }
  });
}

template <class A>
void SumOverRows(const SegmentMatmul &op, const Segments &segments) {
  const Matrix x(op.x), other(op.weight), out(op.out);
  const int64_t height = x.width, width = other.width, size = out.width;
  const int64_t tile = std::min(kProductTileRows, op.x.shape[0]);
  const Pieces pieces(segments, SummedPieceRows(segments.End() - segments.Begin(), std::min(height, width)), true);
  const Buffer<A> parts(pieces.Parts() * size);
  pieces.Share(height, width, [&](auto begin, auto end) {
    const RightReader<A> reader(tile, width, false);
    const Buffer<A> widened(tile * height), sums(size), products(size);
    for (auto piece = begin; piece != end; ++piece) {
      if (piece->first == piece->end) {
        ZeroRows(out, piece->segment, piece->segment + 1);
        continue;
      }
      for (int64_t first = piece->first; first < piece->end; first += tile) {
        const Rows rows{first, std::min(tile, piece->end - first)};
        A *const sum = sums.get(), *const product = first == piece->first ? sum : products.get();
        Multiply<A>({ViewRows(x, rows, widened.get()), 1, height}, reader.Read(other, rows, rows.count),
                    {height, rows.count, width}, product, {x, first + rows.count}, {other, first + rows.count});
        if (product == sum) continue;
        for (int64_t i = 0; i < size; i += kLanes<A>) Store(sum + i, Load(sum + i) + Load(product + i));
      }
      if (piece->part < 0) {
        StoreRows(out, {piece->segment, 1}, sums.get());
      } else {
        std::copy_n(sums.get(), size, parts.get() + piece->part * size);
      }
    }
  });
  MergeParts(pieces, parts.get(), op.out);
}

}  // namespace

GNN_CPU_KERNEL(SegmentMatmul, op) {
  const Segments segments{Indices(op.indptr, op.caller, "indptr")};
  segments.offsets.CheckOffsets(op.x.shape[0], "rows of x");
  if (op.x.Count() == 0 || op.weight.Count() == 0) return ZeroRows(Matrix(op.out), 0, op.out.shape[0]);
  WithFloatAccumulator(op.x.dtype, [&](auto zero) {
    using A = decltype(zero);
    op.transpose_x ? SumOverRows<A>(op, segments) : MultiplyRows<A>(op, segments);
  });
}

}  // namespace gnn::cpu::GNN_ISA
