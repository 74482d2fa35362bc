#pragma once

#include "kernel/ascend/device/heads.h"
#include "kernel/ascend/device/row_values.h"
#include "kernel/ascend/stages/product.h"

namespace gnn::ascend {

// Computes tiles of Terms. A tile's rows are `pairs`, of which pair p is part p % parts of item p / parts.
class TermMaker {
 public:
  // It changes tile `work` and the scratch tiles at each call, and keeps tables in the tiles after `work`.
  GNN_INLINE TermMaker(const Terms &terms, Tiles &tiles, int32_t work, int32_t most_rows)
      : terms_(terms), tiles_(tiles), work_(work), most_rows_(most_rows), degrees_(terms.degrees) {}

  GNN_INLINE void SetColumns(const Columns &columns) {
    columns_ = columns;
    for (int32_t slot = 0, table = work_; slot < kProductSlots; ++slot) {
      const TermOperand &operand = terms_.operands[slot];
      if (operand.span <= 1) continue;
      heads_[slot].Set(columns, operand.span, kBlockBytes / static_cast<int32_t>(operand.matrix.bytes), most_rows_,
                       tiles_.Get<int32_t>(++table));
    }
  }

  GNN_INLINE void Compute(const LocalTensor<float> &to, const Range &pairs) {
    pairs_ = pairs;
    count_ = static_cast<int32_t>(pairs.end - pairs.begin) * columns_.pitch;
    AddUp(to, kByRow);
    if (terms_.is_leaky) Leak(to);
    if (Has(kFactor)) vec::Mul(to, to, Load(Work(), kFactor), count_);
    if (terms_.scale != 1.0f) vec::Muls(to, to, terms_.scale, count_);
    if (terms_.degrees.ptr.first.bytes != 0) {
      FillSizes(Work(), degrees_, List(Side::kRow, degrees_.count(), 1), columns_.pitch);
      vec::Div(to, to, Work(), count_);
    }
    if (Has(kWinners)) KeepWinners(to);
  }

  // Of the latest tile.
  GNN_INLINE void ZeroLeftOut(const LocalTensor<float> &tile) const {
    for (int64_t pair = pairs_.begin; pair < pairs_.end; ++pair) {
      const int64_t first = pair;
      while (pair < pairs_.end && EndOf(Side::kRow, pair / terms_.parts) < 0) ++pair;
      if (pair == first) continue;
      Fill(tile[static_cast<int32_t>(first - pairs_.begin) * columns_.pitch], 0.0f,
           static_cast<int32_t>(pair - first) * columns_.pitch);
    }
  }

  GNN_INLINE const Lookup &numbers() const { return terms_.ends[static_cast<int32_t>(Side::kEdge)]; }

 private:
  GNN_INLINE bool Has(int32_t slot) const { return terms_.operands[slot].matrix.bytes != 0; }
  GNN_INLINE LocalTensor<float> Work() { return tiles_.Get<float>(work_); }
  GNN_INLINE Extent All() const { return Extent::Flat(count_); }

  GNN_INLINE int64_t EndOf(Side side, int64_t item) const {
    if (side == Side::kShared) return 0;
    const Lookup &lookup = terms_.ends[static_cast<int32_t>(side)];
    if (lookup.at.bytes != 0) item = Clamp(Read(lookup.at, item), terms_.edges - 1);
    return lookup.table.bytes != 0 ? Read(lookup.table, item) : item;
  }

  // Each pair's row of a matrix that has `parts` rows for each of a side's `count`.
  __aicore__ inline const RowList &List(Side side, int64_t count, int64_t parts) {
    rows_.Clear();
    const int64_t alike = terms_.parts / parts;
    int64_t item = pairs_.begin / terms_.parts, part = pairs_.begin - item * terms_.parts;
    for (int64_t pair = pairs_.begin; pair < pairs_.end; ++item, part = 0) {
      const int64_t first = Clamp(EndOf(side, item), count - 1) * parts;
      for (; part < terms_.parts && pair < pairs_.end; ++part, ++pair) {
        rows_.Push(first + (alike == 1 ? part : part / alike));
      }
    }
    return rows_;
  }

  GNN_INLINE const RowList &List(const TermOperand &operand) {
    return List(operand.side, operand.matrix.rows / operand.parts, operand.parts);
  }

  // It changes scratch tile 0.
  __aicore__ inline LocalTensor<float> Load(const LocalTensor<float> &to, int32_t slot) {
    const TermOperand &operand = terms_.operands[slot];
    if (operand.span == 1) {
      tiles_.Load(to, operand.matrix, columns_, List(operand));
    } else {
      tiles_.Load(tiles_.Scratch<float>(0), operand.matrix, heads_[slot].compact(), List(operand));
      heads_[slot].Expand(to, tiles_.Scratch<float>(0), rows_.size());
    }
    return to;
  }

  // The operands by row, by column and by edge, from slot `first` on. Returns whether there is any.
  GNN_INLINE bool AddUp(const LocalTensor<float> &sum, int32_t first) {
    bool any = false;
    for (int32_t slot = first; slot < first + 3; ++slot) {
      if (!Has(slot)) continue;
      const LocalTensor<float> value = Load(any ? tiles_.Scratch<float>(1) : sum, slot);
      if (slot == kByColumn && terms_.subtract) vec::Muls(value, value, -1.0f, count_);
      if (any) vec::Add(sum, sum, value, count_);
      any = true;
    }
    return any;
  }

  GNN_INLINE void Leak(const LocalTensor<float> &sum) {
    const LocalTensor<float> gate = AddUp(Work(), kGateRow) ? Work() : sum;
    const LocalTensor<float> zero = tiles_.Scratch<float>(0), leaked = tiles_.Scratch<float>(1);
    Fill(zero, 0.0f, count_);
    vec::Muls(leaked, sum, terms_.negative_slope, count_);
    tiles_.Choose<AscendC::CMPMODE::GT>(sum, gate, zero, sum, leaked, All());
  }

  GNN_INLINE void KeepWinners(const LocalTensor<float> &terms) {
    const LocalTensor<int32_t> winners = As<int32_t>(Work()), numbers = tiles_.Scratch<int32_t>(0);
    const LocalTensor<float> zero = tiles_.Scratch<float>(1);
    tiles_.Load(winners, terms_.operands[kWinners].matrix, columns_, List(terms_.operands[kWinners]));
    FillRowNumbers(numbers, List(Side::kEdge, terms_.edges, 1), columns_.pitch);
    Fill(zero, 0.0f, count_);
    tiles_.Choose(terms, winners, numbers, terms, zero, All());
  }

  const Terms &terms_;
  Tiles &tiles_;
  int32_t work_, most_rows_;
  Offsets degrees_;
  Columns columns_ = {};
  Range pairs_ = {};
  int32_t count_ = 0;
  Heads heads_[kProductSlots];
  RowList rows_;
};

}  // namespace gnn::ascend
