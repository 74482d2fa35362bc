// How the rows of a matrix product are shared between threads.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel/cpu/engine/index/segments.h"
#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {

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
  int64_t Count() const { return list_.size(); }

  // body(band, first, end) for runs of pieces with about equal work, on `bands` matrices of `depth` by `width` each.
  template <class Body>
  void Share(int64_t bands, int64_t depth, int64_t width, const Body &body) const {
    const auto from = [&](int64_t work) {
      return std::partition_point(list_.begin(), list_.end(), [=](const Piece &piece) { return piece.work < work; });
    };
    // Eight products take about as long as moving four bytes.
    ParallelRanges(bands * work_, 4 * (depth + width + depth * width / 8), [&](int64_t begin, int64_t end) {
      for (int64_t band = begin / work_; band * work_ < end; ++band) {
        const auto first = from(begin - band * work_), last = from(end - band * work_);
        if (first != last) body(band, first, last);
      }
    });
  }

 private:
  std::vector<Piece> list_;
  std::vector<Cut> cuts_;
  int64_t parts_ = 0, work_ = 0;
};

}  // namespace gnn::cpu
