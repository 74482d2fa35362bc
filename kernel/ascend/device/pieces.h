// How segments are shared between cores.
//
// A segment of at least twice `cut` items is long, and is cut into pieces of `cut` items, the last taking the
// remainder. Any other segment is one piece. A piece belongs to the core whose share of [0, length + count) holds its
// first item plus its segment's number, which weighs an item read and a segment written alike. The cuts do not depend
// on the number of cores, so neither do the bits of a result.
#pragma once

#include "kernel/ascend/device/indices.h"

namespace gnn::ascend {

// Near the square root of the length, which keeps both the longest piece and the number of pieces small. A power of
// two, so that the partial sums of ones add up exactly.
inline int64_t CutOf(int64_t length) {
  int64_t cut = 64;
  while (4 * cut <= length / cut) cut *= 2;
  return cut;
}

// The rows of a table of partial results.
inline int64_t SlotCount(int64_t length, int64_t cut) { return length >= 2 * cut ? length / cut : 0; }

struct Piece {
  int64_t segment;
  Range items;
  Range whole;  // the segment's items

  GNN_INLINE bool IsWhole() const { return items.end - items.begin == whole.end - whole.begin; }
};

// The rows of a table of partial results that these items of a long segment own. Pieces start at least `cut` apart.
GNN_INLINE Range SlotsOf(const Range &items, int64_t cut) {
  return {items.begin / cut, items.begin / cut + (items.end - items.begin) / cut};
}

// The long segments whose first slots lie in `share`: this core merges their pieces.
class LongSegments {
 public:
  GNN_INLINE LongSegments(const Offsets &offsets, int64_t cut, const Range &share)
      : offsets_(offsets), cut_(cut), left_(share) {}

  GNN_INLINE bool Next(Piece &segment, Range &slots) {
    while (left_.begin < left_.end) {
      const int64_t slot = left_.begin++;
      segment_ = offsets_.Search((slot + 1) * cut_ - 1, segment_);
      if (segment_ == offsets_.count()) return false;
      const Range whole = {offsets_[segment_], offsets_[segment_ + 1]};
      segment = {segment_, whole, whole};
      slots = SlotsOf(whole, cut_);
      if (slots.begin == slot && slots.end - slots.begin >= 2) return true;
    }
    return false;
  }

 private:
  const Offsets &offsets_;
  int64_t cut_, segment_ = 0;
  Range left_;
};

// The pieces of one lane that start within `share`, in order. A copy looks ahead.
class Pieces {
 public:
  GNN_INLINE Pieces(const Offsets &offsets, int64_t cut, const Range &share)
      : offsets_(offsets), cut_(cut), end_(share.end), segment_(offsets.Search(share.begin - 1, 0, 1)) {
    if (segment_ == offsets.count()) return;
    whole_ = {offsets[segment_], offsets[segment_ + 1]};
    const int64_t passed = Greatest(0, share.begin - segment_ - whole_.begin);
    at_ = whole_.begin + (passed + cut - 1) / cut * cut;
    if (passed > 0 && at_ + cut > whole_.end) NextSegment();
  }

  GNN_INLINE bool Next(Piece &piece) {
    if (segment_ == offsets_.count() || at_ + segment_ >= end_) return false;
    piece = {segment_, {at_, at_ + 2 * cut_ > whole_.end ? whole_.end : at_ + cut_}, whole_};
    at_ = piece.items.end;
    if (at_ == whole_.end) NextSegment();
    return true;
  }

 private:
  GNN_INLINE void NextSegment() {
    at_ = whole_.end;
    if (++segment_ < offsets_.count()) whole_ = {at_, offsets_[segment_ + 1]};
  }

  const Offsets &offsets_;
  int64_t cut_, end_, segment_;
  Range whole_ = {0, 0};
  int64_t at_ = 0;
};

}  // namespace gnn::ascend
