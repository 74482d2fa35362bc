// Loop::kQuarters. Some cores read several distant streams faster than one, as long as no software prefetch disturbs
// their own, so the quarters of a tile are reduced side by side. To even them out, long runs are cut into pieces, which
// depend on the run's length alone: its bits do not depend on the tile that it falls in.
#include "kernel/cpu/engine/reduce/reduction.h"
#include "kernel/cpu/engine/reduce/runs.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int kStreams = 4;
constexpr int32_t kPieceRows = 128;

// Rows `begin` to `end` of the tile, and where their result goes.
template <class A>
struct Piece {
  int32_t begin, end;
  A *to;
};

template <class T>
struct Stream {
  const Piece<Acc<T>> *piece, *last;
  // The next row, and how many of the piece are left.
  const T *row;
  int64_t left;
  // The piece's result so far, in whole vectors. If the row does not fill the last, that holds its last columns.
  Acc<T> *running;
};

// Advances kCount streams in step until one of them ends, then carries on with the others.
template <class T, Reduce kReduce, int kCount>
void Advance(Stream<T> *streams, int64_t width, Vec<Acc<T>> start) {
  using A = Acc<T>;
  using Cell = Reducer<A, kReduce, false>;
  const int64_t last = width - kLanes<A>;
  while (true) {
    Stream<T> *next = streams;
    const T *rows[kCount];
    A *running[kCount];
    Unroll<kCount>([&](auto i) GNN_LAMBDA {
      next = streams[i].left < next->left ? streams + i : next;
      rows[i] = streams[i].row, running[i] = streams[i].running;
    });
    const int64_t steps = next->left;
    for (int64_t step = 0; step < steps; ++step) {
      const auto fold = [&](int64_t column, int64_t place) GNN_LAMBDA {
        Cell cells[kCount];
        Unroll<kCount>([&](auto i) GNN_LAMBDA {
          cells[i].value = Load(running[i] + place);
          cells[i].Add(Load(rows[i] + column), Vec<Int<A>>{});
        });
        Unroll<kCount>([&](auto i) GNN_LAMBDA { Store(running[i] + place, cells[i].value); });
      };
      int64_t column = 0;
      for (; column + kLanes<A> < last; column += 2 * kLanes<A>)
        fold(column, column), fold(column + kLanes<A>, column + kLanes<A>);
      if (column < last) fold(column, column), column += kLanes<A>;
      fold(last, column);
      Unroll<kCount>([&](auto i) GNN_LAMBDA { rows[i] += width; });
    }
    Unroll<kCount>([&](auto i) GNN_LAMBDA { streams[i].row = rows[i], streams[i].left -= steps; });

    const auto emit = [start, from = next->running, to = next->piece->to](int64_t column, int64_t place) GNN_LAMBDA {
      Store(to + column, Cell{Load(from + place), {}}.Result());
      Store(from + place, start);
    };
    int64_t column = 0;
    for (; column < last; column += kLanes<A>) emit(column, column);
    emit(last, column);
    if (next->piece++ != next->last) {
      next->left = next->piece->end - next->piece->begin;
      continue;
    }
    *next = streams[kCount - 1];
    if constexpr (kCount > 1) Advance<T, kReduce, kCount - 1>(streams, width, start);
    return;
  }
}

template <class T, Reduce kReduce, class A>
void ReducePieces(const Piece<A> *first, const Piece<A> *end, const Matrix &source, A empty, A *scratch,
                  int64_t pitch) {
  const A start = IsExtremum(kReduce) ? Identity<A>(kReduce) : empty;
  std::fill_n(scratch, kStreams * pitch, start);
  Stream<T> streams[kStreams];
  int count = 0;
  for (; first < end; ++count) {
    const int32_t cut = first->begin + (end[-1].end - first->begin) / (kStreams - count);
    const Piece<A> *const stop =
        std::partition_point(first + 1, end, [=](const Piece<A> &piece) { return piece.begin + piece.end < 2 * cut; });
    streams[count] = {first, stop - 1, reinterpret_cast<const T *>(source.Row(first->begin)), first->end - first->begin,
                      scratch + count * pitch};
    first = stop;
  }
  Unroll<kStreams>([&](auto i) {
    if (count == i + 1) Advance<T, kReduce, i + 1>(streams, source.width, Splat(start));
  });
}

int64_t Pitch(int64_t width) { return (width + kLanes<float> - 1) / kLanes<float> * kLanes<float>; }

}  // namespace

int64_t QuartersScratch(const Tiling &tiling, int64_t width) {
  return (kStreams + tiling.rows / kPieceRows) * Pitch(width);
}

template <class A>
void ReduceQuarters(Reduce reduce, const Tile &tile, const Matrix &source, A empty, A *values, A *scratch) {
  const int64_t width = source.width, pitch = Pitch(width);
  // A run's last piece goes to its row of `values`, and the others to spare rows.
  Piece<A> pieces[kMostTileRuns + kMostTileRows / kPieceRows], *end = pieces, *spares[kMostTileRows / kPieceRows];
  int64_t spare_count = 0;
  for (int64_t run = 0; run < tile.runs; ++run) {
    int32_t begin = tile.bounds[run];
    const int32_t stop = tile.bounds[run + 1];
    for (; stop - begin > kPieceRows; begin += kPieceRows, ++spare_count) {
      spares[spare_count] = end;
      *end++ = {begin, begin + kPieceRows, scratch + (kStreams + spare_count) * pitch};
    }
    *end = {begin, stop, values + run * width};
    end += begin < stop;
  }
  if (end - pieces - spare_count < tile.runs) std::fill_n(values, tile.runs * width, empty);

  WithStoredType<A>(source.dtype, [&](auto stored) {
    using T = decltype(stored);
    WithReduce(reduce, [&](auto kind) {
      if constexpr (HasQuarters(kIsa) && kind != Reduce::kMul) {
        ReducePieces<T, kind>(pieces, end, source, empty, scratch, pitch);
      }
    });
  });
  for (int64_t i = 0; i < spare_count; ++i)
    FoldStart<A, int64_t>(reduce, spares[i]->to, width, spares[i][1].to, nullptr);
}

template void ReduceQuarters(Reduce, const Tile &, const Matrix &, float, float *, float *);

}  // namespace gnn::cpu::GNN_ISA
