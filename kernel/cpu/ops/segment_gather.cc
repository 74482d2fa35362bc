#include "kernel/common/ops/segment_gather.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/rows/cells.h"
#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/engine/rows/spread.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Calls body(T{}) with an unsigned type of `bytes`: a gather moves bits and never looks at them.
template <class Body>
void WithBits(int64_t bytes, Body &&body) {
  bytes == 4 ? body(uint32_t{}) : bytes == 2 ? body(uint16_t{}) : bytes == 8 ? body(uint64_t{}) : body(uint8_t{});
}

// Calls body(T{}, const I *args) for the element size of `values` and the dtype of `args`.
template <class Body>
void WithBitsAndArgs(const Matrix &values, const Matrix &args, Body &&body) {
  WithBits(values.element_bytes, [&](auto bits) {
    Indices(args.data, args.dtype == DType::kInt64, 0).Visit([&](const auto *arg) { body(bits, arg); });
  });
}

// Fills the tile with zeros, but for each segment's element at the position that its arg names.
void PlaceWinners(const Tile &tile, const Matrix &source, const Matrix &args, char *scratch) {
  std::memset(scratch, 0, tile.Positions() * source.RowBytes());
  WithBitsAndArgs(source, args, [&](auto bits, const auto *all_args) {
    using T = decltype(bits);
    T *const out = reinterpret_cast<T *>(scratch);
    const int64_t width = source.width, first = tile.first_position, slack = tile.Positions() * width;
    for (int64_t run = 0; run < tile.runs; ++run) {
      const int64_t begin = tile.bounds[run], length = tile.bounds[run + 1] - begin;
      const auto *values = reinterpret_cast<const T *>(source.Row(tile.first_segment + run));
      const auto *arg = all_args + (tile.first_segment + run) * args.stride;
      for (int64_t column = 0; length > 0 && column < width; ++column) {
        const int64_t row = arg[column] - first;
        out[static_cast<uint64_t>(row - begin) < static_cast<uint64_t>(length) ? row * width + column : slack] =
            values[column];
      }
    }
  });
}

void StreamByOffsets(const Matrix &source, const Matrix &out, const Segments &segments) {
  const Tiling tiling(segments, source.width, {16 * kGatherTileBytes, 1, kGatherTileBytes});
  MapTiles(segments, tiling, [&] {
    return [&, picks = Buffer<int64_t>(tiling.rows + kLookAhead)](const Tile &tile) {
      SegmentNumbers(tile, picks.get());
      std::fill_n(picks.get() + tile.Positions(), kLookAhead, tile.first_segment + tile.runs);
      StreamRows(source, {0, tile.Positions(), picks.get()}, out.Row(tile.first_position));
    };
  });
}

void GatherByOffsets(const Matrix &source, const Matrix &args, const Matrix &out, const Segments &segments) {
  if (!args && CanStreamRows(out) && out.RowBytes() >= kFewestStreamedRepeatBytes)
    return StreamByOffsets(source, out, segments);
  const int64_t bytes = source.RowBytes();
  const Tiling tiling(segments, source.width, {kGatherTileBytes / source.element_bytes, 1});
  MapTiles(segments, tiling, [&] {
    return
        [&, rows = Buffer<char>(tiling.runs * bytes), scratch = Buffer<char>(tiling.rows * bytes)](const Tile &tile) {
          if (args) {
            PlaceWinners(tile, source, args, scratch.get());
          } else {
            CopyRowsIn(source, tile.SegmentRows(), rows.get());
            Spread(tile, rows.get(), bytes, scratch.get());
          }
          CopyRowsOut(out, tile.PositionRows(), scratch.get());
        };
  });
}

// Zeroes the elements of `scratch` whose arg is not their own position. `cells` rows make up one position.
void KeepWinners(const Matrix &source, const Matrix &args, Rows rows, int64_t first, int64_t cells, char *scratch) {
  WithBitsAndArgs(source, args, [&](auto bits, const auto *all_args) {
    using T = decltype(bits);
    using I = std::decay_t<decltype(*all_args)>;
    const int64_t width = source.width, stride = args.stride;
    const PickPrefetch prefetch(args, rows);
    for (int64_t i = 0, position = first; i < rows.count; ++position) {
      for (const int64_t end = i + cells; i < end; ++i) {
        const I *const arg = all_args + rows.picks[i] * stride;
        T *const out = reinterpret_cast<T *>(scratch) + i * width;
        if (width > 1) prefetch.Row(i, width * sizeof(I));
        for (int64_t column = 0; column < width; ++column) out[column] &= -T{arg[column] == static_cast<I>(position)};
      }
    }
  });
}

// The same picks, but with the first row for padding, which has none among the `cells`.
Rows Redirect(const Rows rows, int64_t cells, int64_t *out) {
  for (int64_t i = 0; i < rows.count + kLookAhead; ++i) out[i] = rows.picks[i] < cells ? rows.picks[i] : 0;
  return {0, rows.count, out};
}

// Each cell of the output is a row of the source seen as [segments * groups, features].
void GatherByIndex(const SegmentGather &op, const Array &src, const Grouping &grouping, int64_t outer) {
  const CellBlock block(grouping, op.index, op.caller, outer, 0, grouping.groups);
  const int64_t offset = outer * grouping.segments * grouping.RowStride(), groups = grouping.groups;
  const Matrix source(src, offset, grouping.features, grouping.features), out = block.Of(op.out, grouping.length);
  const bool is_streamed = !op.arg && groups == 1 && CanStreamRows(out);
  const bool is_redirected = grouping.is_padded && !is_streamed;
  const int64_t bytes = out.RowBytes() + groups * 8, cells = grouping.segments * groups;
  const int64_t tile_rows = std::clamp<int64_t>(kGatherTileBytes / (is_streamed ? 16 : bytes), 1, grouping.length);
  ParallelRanges(grouping.length, 2 * bytes, [&](int64_t first, int64_t end) {
    const Buffer<int64_t> picks(tile_rows * groups + kLookAhead),
        readable(is_redirected ? tile_rows * groups + kLookAhead : 0);
    const Buffer<char> scratch(is_streamed ? 0 : tile_rows * out.RowBytes());
    for (; first < end; first += tile_rows) {
      const int64_t count = std::min(tile_rows, end - first);
      const Rows picked = block.Pick(first, count, picks.get());
      if (is_streamed) {
        StreamRows(source, picked, out.Row(first), grouping.is_padded ? cells : -1);
        continue;
      }
      const Rows rows = is_redirected ? Redirect(picked, cells, readable.get()) : picked;
      CopyRowsIn(source, rows, scratch.get());
      if (op.arg)
        KeepWinners(source, Matrix(*op.arg, offset, grouping.features, grouping.features), rows, first, groups,
                    scratch.get());
      if (is_redirected) ZeroPadding(picked, cells, source.RowBytes(), scratch.get());
      CopyRowsOut(out, {first, count}, scratch.get());
    }
  });
}

// `divided` becomes the source, with each row divided by its segment's length.
template <class A>
void DivideSource(const SegmentGather &op, const Grouping &grouping, const Array &divided, const char *rows_name) {
  const auto divide = [&](int64_t lane, const Segments &segments) {
    const Matrix source(op.src, grouping, lane, grouping.segments), out(divided, grouping, lane, grouping.segments);
    const int64_t width = source.width, tile_rows = std::max<int64_t>(1, kGatherTileBytes / sizeof(A) / width);
    ParallelRanges(grouping.segments, 2 * source.RowBytes(), [&](int64_t first, int64_t end) {
      const Buffer<A> values(std::min(tile_rows, end - first) * width);
      for (; first < end; first += tile_rows) {
        const Rows rows{first, std::min(tile_rows, end - first)};
        LoadRows(source, rows, values.get());
        segments.offsets.Visit(
            [&](const auto *offsets) { DivideByLength(offsets + first, rows.count, width, values.get()); });
        StoreRows(out, rows, values.get());
      }
    });
  };
  ForEachLane(grouping, op.index, op.caller, Need::kOffsets, divide, rows_name);
}

}  // namespace

GNN_CPU_KERNEL(SegmentGather, op) {
  const Grouping grouping = op.Problem();
  const char *const rows_name = "rows of output_size";
  Array src = op.src;
  const RawBuffer divided(op.mean ? src.Bytes() : 0);
  if (op.mean) {
    src.data = divided.data();
    WithFloatAccumulator(src.dtype, [&](auto zero) { DivideSource<decltype(zero)>(op, grouping, src, rows_name); });
  }
  if (grouping.layout == Layout::kScatter && op.out.Count() > 0 && grouping.segments > 0) {
    const int64_t bytes = 2 * op.out.Bytes() / grouping.outer;
    return ForEachLane(grouping.outer, bytes, [&](int64_t outer) { GatherByIndex(op, src, grouping, outer); });
  }
  const auto gather = [&](int64_t lane, const Segments &segments) {
    const Matrix out(op.out, grouping, lane, grouping.length);
    ZeroOutside(segments, out, grouping.length);
    GatherByOffsets(Matrix(src, grouping, lane, grouping.segments),
                    op.arg ? Matrix(*op.arg, grouping, lane, grouping.segments) : Matrix(), out, segments);
  };
  ForEachLane(grouping, op.index, op.caller, Need::kOffsets, gather, rows_name);
}

}  // namespace gnn::cpu::GNN_ISA
