#include "kernel/cpu/engine/products/terms.h"

#include "kernel/cpu/engine/rows/prefetch.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kFirstRow[kMostTileRows + kLookAhead] = {};

template <class A>
struct Formula {
  typename Terms<A>::Source sources[kWinners];
  int64_t width;
  A column_sign, slope;
  bool is_leaky, has_gates;
  // By edge, or null for 1.
  const A *scales;
};

// kVectors of edge i's terms, from `column` on. Which operands there are is the same for every edge, so the branches
// cost less than a loop built for each of their combinations would. A kTail may pass the end of a row.
template <class A, int kVectors, bool kTail = false>
GNN_INLINE void ComputeVectors(const Formula<A> &formula, int64_t i, int64_t column, A *out) {
  const auto take = [&](int slot, auto use) GNN_LAMBDA {
    const auto &source = formula.sources[slot];
    if (source.base == nullptr) return;
    const A *const from = source.base + source.picks[i] * formula.width + column;
    if (source.is_far) {
      const int64_t later = (source.picks[i + kPickLead] * formula.width + column) * sizeof(A);
      Prefetch<PickLevel(kIsa), kVectors * kVectorBytes + 1>(source.base, later);
    }
    Unroll<kVectors>([&](auto j)
                         GNN_LAMBDA { use(j, kTail ? LoadBefore(from, source.end) : Load(from + j * kLanes<A>)); });
  };
  const auto add_up = [&](int row_slot, Vec<A> *sum) GNN_LAMBDA {
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { sum[j] = Splat(-A{0}); });
    take(row_slot, [&](int j, Vec<A> value) GNN_LAMBDA { sum[j] = value; });
    take(row_slot + 1, [&](int j, Vec<A> value) GNN_LAMBDA { sum[j] += value * formula.column_sign; });
    take(row_slot + 2, [&](int j, Vec<A> value) GNN_LAMBDA { sum[j] += value; });
  };
  Vec<A> terms[kVectors];
  add_up(kByRow, terms);
  if (formula.has_gates) {
    Vec<A> gates[kVectors];
    add_up(kGateRow, gates);
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { terms[j] = gates[j] > 0 ? terms[j] : terms[j] * formula.slope; });
  } else if (formula.is_leaky) {
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { terms[j] = terms[j] > 0 ? terms[j] : terms[j] * formula.slope; });
  }
  take(kFactor, [&](int j, Vec<A> value) GNN_LAMBDA { terms[j] *= value; });
  if (formula.scales != nullptr) Unroll<kVectors>([&](auto j) GNN_LAMBDA { terms[j] *= formula.scales[i]; });
  Unroll<kVectors>([&](auto j) GNN_LAMBDA { Store(out + column + j * kLanes<A>, terms[j]); });
}

template <class A>
void ComputeRows(const Formula<A> formula, int64_t count, A *out) {
  const int64_t width = formula.width;
  if (width <= kLanes<A>) {
    for (int64_t i = 0; i < count; ++i, out += width) ComputeVectors<A, 1, true>(formula, i, 0, out);
    return;
  }
  for (int64_t i = 0; i < count; ++i, out += width) {
    int64_t column = 0;
    for (; column + 4 * kLanes<A> <= width; column += 4 * kLanes<A>) ComputeVectors<A, 4>(formula, i, column, out);
    for (; column + 2 * kLanes<A> <= width; column += 2 * kLanes<A>) ComputeVectors<A, 2>(formula, i, column, out);
    for (; column < width; column += kLanes<A>) ComputeVectors<A, 1, true>(formula, i, column, out);
  }
}

}  // namespace

template <class A>
Terms<A>::Terms(const EdgeProduct &op, const ProductSizes &sizes, const std::optional<Indices> &row_offsets,
                int64_t most)
    : op_(op),
      row_offsets_(row_offsets),
      width_(sizes.width),
      scale_(static_cast<A>(sizes.scale)),
      scales_(row_offsets || scale_ != 1 ? most : 0),
      terms_(most * width_ + kLanes<A> * 8) {
  if (scales_.get() != nullptr) std::fill_n(scales_.get(), most, scale_);
  const auto given = OperandsOf(op);
  for (int slot = 0; slot < kWinners; ++slot) {
    if (!given[slot].array) continue;
    const Side side = operands_[slot].side = given[slot].side;
    operands_[slot].matrix =
        side == Side::kShared ? Matrix(*given[slot].array, 0, width_, width_) : Matrix(*given[slot].array);
    Prepare(operands_[slot], most);
  }
}

template <class A>
void Terms<A>::Prepare(Operand &operand, int64_t most) const {
  const int64_t heads = operand.matrix.width;
  if (operand.side == Side::kShared) {
    operand.loaded = Buffer<A>(width_);
    return LoadRows(operand.matrix, {0, 1}, operand.loaded.get());
  }
  if (operand.matrix.dtype != kDTypeOf<A> || heads != width_) operand.loaded = Buffer<A>(most * heads);
  if (heads == width_) return;
  const int64_t vectors = (width_ + kLanes<A> - 1) / kLanes<A>, features = width_ / heads;
  operand.repeated = Buffer<A>(most * width_);
  operand.first_heads = Buffer<Int<A>>(vectors), operand.lane_heads = Buffer<Int<A>>(vectors * kLanes<A>);
  for (int64_t column = 0; column < vectors * kLanes<A>; ++column) {
    if (column % kLanes<A> == 0) operand.first_heads[column / kLanes<A>] = column / features;
    operand.lane_heads[column] = column / features - operand.first_heads[column / kLanes<A>];
  }
}

template <class A>
typename Terms<A>::Source Terms<A>::Open(const Operand &operand, const EdgeBlock &block) const {
  const Matrix &matrix = operand.matrix;
  if (!matrix) return {};
  const int64_t width = width_, count = block.count;
  const auto in_scratch = [&](const A *rows, int64_t length, const int64_t *picks) {
    return Source{rows, rows + length * width + kLanes<A>, picks};
  };
  if (operand.side == Side::kShared) return in_scratch(operand.loaded.get(), 1, kFirstRow);
  if (operand.loaded.get() == nullptr) {
    const bool is_walked = operand.side == (op_.target == Side::kEdge && op_.is_csr ? Side::kRow : op_.target);
    return {reinterpret_cast<const A *>(matrix.data), reinterpret_cast<const A *>(matrix.end), block.Of(operand.side),
            IsLarge(matrix.bytes) && (!is_walked || operand.side == Side::kEdge)};
  }
  const Rows rows = operand.side == Side::kEdge ? block.Numbers() : Rows{0, count, block.Of(operand.side)};
  if (operand.repeated.get() == nullptr) {
    LoadRows(matrix, rows, operand.loaded.get());
    return in_scratch(operand.loaded.get(), count, Consecutive());
  }
  const A *from = ViewRows(matrix, rows, operand.loaded.get());
  const Int<A> *const first_heads = operand.first_heads.get(), *const lane_heads = operand.lane_heads.get();
  A *to = operand.repeated.get();
  for (int64_t i = 0, heads = matrix.width; i < count; ++i, from += heads, to += width) {
    for (int64_t j = 0, column = 0; column < width; ++j, column += kLanes<A>)
      Store(to + column, Permute(Load(from + first_heads[j]), LoadAs<Vec<Int<A>>>(lane_heads + column)));
  }
  return in_scratch(operand.repeated.get(), count, Consecutive());
}

template <class A>
void Terms<A>::KeepWinners(const EdgeBlock &block) const {
  const Matrix winners(*op_.winners);
  const int64_t *const rows = block.Of(Side::kRow), *const numbers = block.Of(Side::kEdge);
  const PickPrefetch prefetch(winners, {0, block.count, rows});
  Indices(*op_.winners).Visit([=, width = width_, count = block.count, terms = terms_.get()](const auto *all) {
    using I = std::decay_t<decltype(*all)>;
    using Args = typename VectorOf<I, kLanes<A>>::Type;
    const auto *const end = reinterpret_cast<const I *>(winners.end);
    for (int64_t i = 0; i < count; ++i) {
      prefetch.Row(i, width * sizeof(I));
      const I *const row = all + rows[i] * width;
      A *const out = terms + i * width;
      // An int32 that cannot hold the number equals none.
      const auto number = static_cast<I>(numbers[i] == static_cast<I>(numbers[i]) ? numbers[i] : -1);
      const auto wins = [=](const I *args) GNN_LAMBDA {
        return __builtin_convertvector(LoadAs<Args>(args) == number, Vec<Int<A>>) != 0;
      };
      int64_t column = 0;
      for (; column + kLanes<A> <= width; column += kLanes<A>)
        Store(out + column, wins(row + column) ? Load(out + column) : Vec<A>{});
      if (column == width) continue;
      I padded[kLanes<A>];
      const auto is_later = Iota<Int<A>>() >= static_cast<Int<A>>(width - column);
      Store(out + column, (wins(ReadableFrom(row + column, end, padded)) | is_later) ? Load(out + column) : Vec<A>{});
    }
  });
}

template <class A>
const A *Terms<A>::Compute(const EdgeBlock &block) {
  if (block.count == 0) return terms_.get();
  Formula<A> formula{{},
                     width_,
                     op_.subtract ? A{-1} : A{1},
                     static_cast<A>(op_.negative_slope.value_or(1)),
                     op_.negative_slope.has_value(),
                     op_.gate_row || op_.gate_column || op_.gate_edge,
                     scales_.get()};
  for (int slot = 0; slot < kWinners; ++slot) formula.sources[slot] = Open(operands_[slot], block);
  if (row_offsets_) {
    row_offsets_->Visit([&, rows = block.Of(Side::kRow)](const auto *offsets) {
      for (int64_t i = 0; i < block.count; ++i)
        scales_[i] = scale_ / static_cast<A>(offsets[rows[i] + 1] - offsets[rows[i]]);
    });
  }
  ComputeRows(formula, block.count, terms_.get());
  if (op_.winners) KeepWinners(block);
  return terms_.get();
}

template class Terms<float>;
template class Terms<double>;

}  // namespace gnn::cpu::GNN_ISA
