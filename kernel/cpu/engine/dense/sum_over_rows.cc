#include "kernel/cpu/engine/dense/pieces.h"
#include "kernel/cpu/engine/dense/products.h"
#include "kernel/cpu/engine/dense/tile.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// left.T @ right for each segment. A band is some columns of `left`, and so some rows of that product.
template <class A>
class RowSums {
 public:
  // With `is_swapped`, `out` takes the products' transposes.
  RowSums(const Segments &segments, const Matrix &left, const Matrix &right, const Matrix &out, bool is_swapped)
      : left_(left),
        right_(right),
        out_(out),
        is_swapped_(is_swapped),
        height_(left.width),
        width_(right.width),
        pitch_(VectorsIn<A>(width_) * kLanes<A>),
        tile_(std::min(kSummedTileRows, segments.End() - segments.Begin())),
        pieces_(segments, SummedPieceRows(segments.End() - segments.Begin(), std::min(height_, width_)), true),
        parts_(pieces_.Parts() * height_ * pitch_) {}

  void Run() const {
    const int64_t band = SummedBand(height_, pitch_ * sizeof(A), pieces_.Count(), NumThreads());
    pieces_.Share((height_ - 1) / band + 1, band, width_, [&](int64_t number, auto begin, auto end) {
      const Rows rows{number * band, std::min(band, height_ - number * band)};
      const int64_t size = rows.count * pitch_;
      const Scratch scratch{RightReader<A>(tile_, width_, false), Buffer<A>(tile_ * band), Buffer<int32_t>(band)};
      const Buffer<A> whole(size), spare(size);
      for (auto piece = begin; piece != end; ++piece) {
        A *const sums = piece->part < 0 ? whole.get() : Part(piece->part, rows.first);
        SumStretch(scratch, rows, piece->first, piece->end, sums);
        for (int64_t first = piece->first + kSummedStretchRows; first < piece->end; first += kSummedStretchRows) {
          A *const more = spare.get();
          SumStretch(scratch, rows, first, piece->end, more);
          for (int64_t i = 0; i < size; i += kLanes<A>) Store(sums + i, Load(sums + i) + Load(more + i));
        }
        if (piece->part < 0) Write(piece->segment, rows, sums, spare.get());
      }
    });
    MergeParts();
  }

 private:
  struct Scratch {
    RightReader<A> reader;
    Buffer<A> widened;
    Buffer<int32_t> places;
  };

  A *Part(int64_t part, int64_t row) const { return parts_.get() + (part * height_ + row) * pitch_; }

  // Over kSummedStretchRows from `first`, or up to `end`.
  void SumStretch(const Scratch &scratch, Rows band, int64_t first, int64_t end, A *to) const {
    std::fill_n(to, band.count * pitch_, A{0});
    const Sums<A> sums{to, pitch_, true};
    Matrix columns = left_;
    columns.data += band.first * columns.element_bytes, columns.width = band.count;
    for (end = std::min(end, first + kSummedStretchRows); first < end; first += tile_) {
      const Rows rows{first, std::min(tile_, end - first)};
      const Left<A> left{ViewRows(columns, rows, scratch.widened.get()), band.count, rows.count, 1, band.count};
      const Right<A> right = scratch.reader.Read(right_, rows, rows.count, band.count);
      if constexpr (std::is_same_v<A, float>) {
        if (AddNonZeros(left, right, sums, scratch.places.get())) continue;
      }
      const auto next = [=](const Matrix &matrix, bool is_wanted) {
        return Ahead{matrix.Row(first + rows.count), is_wanted ? rows.count * matrix.RowBytes() : 0};
      };
      Multiply(left, right, sums, next(left_, band.count == height_), next(right_, true));
    }
  }

  // Adding +0 leaves no sum as -0. `spare` is as large as `sums`.
  void Write(int64_t segment, Rows band, const A *sums, A *spare) const {
    Matrix to = out_.From(segment);
    const int64_t width = width_, pitch = pitch_;
    if (is_swapped_) {
      for (int64_t j = 0; j < width; ++j) {
        for (int64_t i = 0; i < band.count; ++i) spare[j * band.count + i] = sums[i * pitch + j] + 0;
      }
      to.data += band.first * to.element_bytes, to.width = band.count, to.stride = height_;
      return StoreRows(to, {0, width}, spare);
    }
    for (int64_t i = 0; i < band.count; ++i) {
      for (int64_t j = 0; j < pitch; j += kLanes<A>) Store(spare + i * width + j, Load(sums + i * pitch + j) + 0);
    }
    to.width = to.stride = width;
    StoreRows(to, band, spare);
  }

  // Adds up the parts of each segment that was cut, in order and in double.
  void MergeParts() const {
    constexpr int64_t kRows = 16;
    const auto &cuts = pieces_.Cuts();
    if (cuts.empty()) return;
    const int64_t bands = (height_ - 1) / kRows + 1, count = cuts.size(), most = kRows * pitch_;
    ParallelRanges(count * bands, (pieces_.Parts() / count + 4) * most * sizeof(A), [&](int64_t begin, int64_t end) {
      const Buffer<double> wide(most);
      const Buffer<A> rounded(most), spare(most);
      double *const sums = wide.get();
      for (int64_t i = begin; i < end; ++i) {
        const Pieces::Cut &cut = cuts[i / bands];
        const Rows band{i % bands * kRows, std::min(kRows, height_ - i % bands * kRows)};
        const int64_t size = band.count * pitch_;
        std::fill_n(sums, size, 0.0);
        for (int64_t part = cut.first_part; part < cut.end_part; ++part) {
          const A *const from = Part(part, band.first);
          for (int64_t j = 0; j < size; ++j) sums[j] += from[j];
        }
        std::copy_n(sums, size, rounded.get());
        Write(cut.segment, band, rounded.get(), spare.get());
      }
    });
  }

  const Matrix &left_, &right_, &out_;
  const bool is_swapped_;
  const int64_t height_, width_, pitch_, tile_;
  const Pieces pieces_;
  const Buffer<A> parts_;
};

}  // namespace

void SumOverRows(const Segments &segments, const Matrix &x, const Matrix &other, const Matrix &out) {
  WithFloatAccumulator(x.dtype, [&](auto zero) {
    using A = decltype(zero);
    const int64_t rows = (segments.End() - segments.Begin()) / segments.Count();
    const bool is_swapped = SwapsFactors(rows, x.width, other.width, kLanes<A>);
    RowSums<A>(segments, is_swapped ? other : x, is_swapped ? x : other, out, is_swapped).Run();
  });
}

}  // namespace gnn::cpu::GNN_ISA
