// The drawing that RowSample and RunSample share.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel/common/drawing/sampling.h"
#include "kernel/cpu/engine/drawing/row_sample.h"

namespace gnn::cpu::drawing {

// What a read at random costs, and a step of the generator.
constexpr int64_t kBytesEach = 64;

// How many rows ahead their offsets are fetched, and how many rows are drawn before their neighbours are read.
constexpr int64_t kRowsAhead = 32, kRowsAtOnce = 128;

// A draw from a Hub costs about as much as a pass over this many weights.
constexpr int64_t kEdgesForDraw = 64;

// An edge's neighbour is on its way from memory while the next edges are drawn.
template <class T>
struct Sink {
  T *next;
  const char *indices;
  int64_t bytes_each;

  void Put(int64_t edge) {
    __builtin_prefetch(indices + edge * bytes_each);
    *next++ = static_cast<T>(edge);
  }
};

// Takes places in a row.
template <class Row, class Edges>
struct RowSink {
  const Row &row;
  Edges &sink;

  void Put(int64_t i) { sink.Put(row.Edge(i)); }
};

// One thread's drawing, with its scratch space. A Row is as RowSample's.
class Sampler {
 public:
  explicit Sampler(const SampledGraph &graph) : graph_(graph) {}

  template <class Row, class Edges>
  void Draw(Random random, const Row &row, int64_t count, bool replace, Edges &sink) {
    RowSink<Row, Edges> places{row, sink};
    if (const Hub *hub = count <= row.length / kEdgesForDraw ? row.HubIn(graph_) : nullptr) {
      for (const int64_t edge : hub->Draw(random, *graph_.weights, count, replace)) sink.Put(edge);
    } else if (graph_.weights) {
      replace ? DrawTickets(random, row, count, places) : Race(random, row, count, places);
    } else if (replace) {
      for (int64_t i = 0; i < count; ++i) places.Put(random.Below(row.length));
    } else {
      ChooseEvenly(random, 0, row.length, count, places);
    }
  }

 private:
  template <class Row, class Places>
  void DrawTickets(Random &random, const Row &row, int64_t count, Places &places) {
    const EdgeWeights &weights = *graph_.weights;
    int64_t top = INT64_MIN, total = 0;
    for (int64_t i = 0; i < row.length; ++i) top = std::max(top, weights[row.Edge(i)].exponent);
    values_.resize(row.length);
    for (int64_t i = 0; i < row.length; ++i) values_[i] = total += Tickets(weights[row.Edge(i)], top, row.length);
    for (int64_t i = 0; i < count; ++i) {
      places.Put(std::upper_bound(values_.begin(), values_.end(), random.Below(total)) - values_.begin());
    }
  }

  template <class Row, class Places>
  void Race(const Random &random, const Row &row, int64_t count, Places &places) {
    const bool takes_all = count == row.available;
    values_.resize(row.length);
    for (int64_t i = 0; i < row.length; ++i) {
      const Magnitude weight = (*graph_.weights)[row.Edge(i)];
      values_[i] = weight.mantissa == 0 ? kNeverFinishes : takes_all ? 0 : FinishTime(random.Part(i), weight);
    }
    ordered_ = values_;
    const auto last = ordered_.begin() + count - 1;
    std::nth_element(ordered_.begin(), last, ordered_.end());
    int64_t ties = std::count(ordered_.begin(), last + 1, *last);
    for (int64_t i = 0; i < row.length; ++i) {
      if (values_[i] < *last || (values_[i] == *last && ties-- > 0)) places.Put(i);
    }
  }

  const SampledGraph &graph_;
  std::vector<int64_t> values_, ordered_;
};

[[noreturn]] void FailRow(const Indices &indptr, int64_t node, int64_t edges);

template <class T, class Node>
void TakeNeighbors(const Indices &indices, int64_t highest, const T *edges, int64_t begin, int64_t end, Node *out) {
  const auto *from = static_cast<const Node *>(indices.data);
  for (int64_t i = begin; i < end; ++i) {
    const Node neighbor = out[i] = from[edges[i]];
    if (neighbor < 0) FailNegative(indices.Entry(edges[i]));
    if (neighbor > highest) FailOutOfRange(indices.Entry(edges[i]), highest + 1);
  }
}

}  // namespace gnn::cpu::drawing
