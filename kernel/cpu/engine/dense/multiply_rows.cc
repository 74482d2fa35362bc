#include <optional>

#include "kernel/cpu/engine/dense/pieces.h"
#include "kernel/cpu/engine/dense/products.h"
#include "kernel/cpu/engine/dense/tile.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Moves rows of whole vectors together, to rows of `width`.
template <class A>
void CloseGaps(A *rows, int64_t count, int64_t pitch, int64_t width) {
  for (int64_t i = 1; i < count && pitch > width; ++i) {
    for (int64_t j = 0; j < pitch; j += kLanes<A>) Store(rows + i * width + j, Load(rows + i * pitch + j));
  }
}

template <class A>
void MultiplyRowsIn(const Segments &segments, const Matrix &x, const Matrix &weights, bool is_transposed,
                    const Matrix &given_bias, bool relu, const Matrix &out) {
  const int64_t depth = x.width, width = out.width, pitch = VectorsIn<A>(width) * kLanes<A>;
  const int64_t tile = std::min(kProductTileRows, segments.End() - segments.Begin());
  // Panels of a shallow product would write strips of the output faster than those can be fetched.
  const bool is_direct =
      out.dtype == kDTypeOf<A> && pitch == width && !out.streaming && (width <= kPanel<A> || depth >= kPanel<A>);
  // Zeros if there is none, so that no sum is left as -0.
  const Buffer<A> bias(pitch);
  if (given_bias) LoadRows(given_bias, {0, width}, bias.get());
  std::fill(bias.get() + (given_bias ? width : 0), bias.get() + pitch, A{0});

  const auto read = [&](const RightReader<A> &reader, int64_t segment, bool is_shared) {
    const int64_t uses = segments.offsets[segment + 1] - segments.offsets[segment];
    return reader.Read(weights, {segment, 1}, depth, uses, is_shared);
  };
  std::optional<RightReader<A>> shared;
  Right<A> only{};
  if (segments.Count() == 1) only = read(shared.emplace(depth, width, is_transposed), 0, true);

  Pieces(segments, kProductTileRows, false).Share(1, depth, width, [&](int64_t, auto begin, auto end) {
    const RightReader<A> reader(shared ? 0 : depth, width, is_transposed);
    const Buffer<A> widened(tile * depth), results(is_direct ? 0 : tile * pitch);
    const Buffer<int32_t> places(depth);
    Right<A> right = only;
    for (auto piece = begin; piece != end; ++piece) {
      if (!shared && (piece == begin || piece[-1].segment != piece->segment))
        right = read(reader, piece->segment, false);
      const Rows rows{piece->first, piece->end - piece->first};
      const Left<A> left{ViewRows(x, rows, widened.get()), rows.count, depth, depth, 1};
      A *const to = is_direct ? reinterpret_cast<A *>(out.Row(rows.first)) : results.get();
      const Sums<A> sums{to, pitch, false, bias.get(), relu};
      bool is_done = false;
      if constexpr (std::is_same_v<A, float>) is_done = MultiplyNonZeros(left, right, sums, places.get());
      if (!is_done) {
        const Ahead next_out = out.streaming ? Ahead{to, 0} : Ahead{out.Row(piece->end), rows.count * out.RowBytes()};
        Multiply(left, right, sums, {x.Row(piece->end), rows.count * x.RowBytes()}, next_out);
      }
      if (is_direct) continue;
      CloseGaps(to, rows.count, pitch, width);
      StoreRows(out, rows, to);
    }
  });
}

}  // namespace

void MultiplyRows(const Segments &segments, const Matrix &x, const Matrix &weights, bool is_transposed,
                  const Matrix &bias, bool relu, const Matrix &out) {
  WithFloatAccumulator(x.dtype, [&](auto zero) {
    MultiplyRowsIn<decltype(zero)>(segments, x, weights, is_transposed, bias, relu, out);
  });
}

}  // namespace gnn::cpu::GNN_ISA
