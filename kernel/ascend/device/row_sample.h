// Draws edges from one row of a graph on the scalar unit. Nothing of the row is kept: it is read again.
#pragma once

#include "kernel/ascend/device/indices.h"
#include "kernel/ascend/device/report.h"
#include "kernel/common/drawing/runs.h"

namespace gnn::ascend {

struct SampleGraph {
  IndexArray indptr, nodes, weight;
  DType dtype;  // the weights'
  WeightFormat format;
  int64_t rows, edges, node_count, fanout;
  bool replace;
};

template <class Op>
SampleGraph SampleGraphOf(const Job &job, const Op &op, const IndexArray &nodes, int64_t node_count, int64_t fanout) {
  if (op.weight) job.RequireDType("weight", *op.weight);
  const IndexArray weight = op.weight ? IndexOf(*op.weight) : IndexArray{};
  const DType dtype = op.weight ? op.weight->dtype : DType::kFloat32;
  const int64_t rows = op.indptr.Count() - 1, edges = op.indices.Count();
  return {IndexOf(op.indptr), nodes, weight, dtype, FormatOf(dtype), rows, edges, node_count, fanout, op.replace};
}

// The edges of a node, or a run of them: none where the node or its offsets are bad.
class SampledRow : public EdgeRun {
 public:
  GNN_INLINE SampledRow(const SampleGraph &graph, const EdgeRun &run, const IndexArray &exclude)
      : EdgeRun(run), graph_(graph), exclude_(exclude) {}
  GNN_INLINE SampledRow(const SampleGraph &graph, int64_t node)
      : EdgeRun{0, 0, 0, 0}, graph_(graph), exclude_{0, 0, 0} {
    if (node < 0 || node >= graph.rows) return;
    const int64_t begin = Read(graph.indptr, node), end = Read(graph.indptr, node + 1);
    const bool is_begin_bad = begin < 0 || begin > graph.edges;
    const int64_t at = is_begin_bad ? node : node + 1, value = is_begin_bad ? begin : end;
    if (value < 0 || value > graph.edges) {
      finding = {value < 0 ? Fault::kNegative : Fault::kPastEnd, at, value, graph.edges};
    } else if (end < begin) {
      finding = {Fault::kUnsorted, at, end, begin};
    } else {
      first = begin;
      length = end - begin;
    }
  }

  GNN_INLINE int64_t Edge(int64_t i) const { return EdgeOf(*this, exclude_, i); }
  GNN_INLINE bool IsWeighted() const { return graph_.weight.bytes != 0; }
  GNN_INLINE Magnitude Weight(int64_t i) const { return graph_.format.Decode(Bits(i)); }

  // How many edges may be drawn: none where a weight is bad.
  GNN_INLINE int64_t Available() {
    if (!IsWeighted()) return length;
    int64_t count = 0;
    for (int64_t i = 0; i < length; ++i) {
      const uint64_t bits = Bits(i);
      if (!graph_.format.IsValid(bits)) {
        finding = {Fault::kBadWeight, Edge(i), static_cast<int64_t>(bits), static_cast<int64_t>(graph_.dtype)};
        return 0;
      }
      count += graph_.format.IsZero(bits) ? 0 : 1;
    }
    return count;
  }

  Finding finding = {Fault::kNone, 0, 0, 0};

 private:
  GNN_INLINE uint64_t Bits(int64_t i) const {
    if (graph_.weight.bytes == sizeof(uint16_t)) return Global<uint16_t>(graph_.weight.address).GetValue(Edge(i));
    return Global<uint32_t>(graph_.weight.address).GetValue(Edge(i));
  }

  const SampleGraph &graph_;
  const IndexArray exclude_;
};

// Takes places in a row.
template <class Sink>
struct RowSink {
  const SampledRow &row;
  Sink &out;

  GNN_INLINE void Put(int64_t i) { out.Put(row.Edge(i)); }
};

template <class Sink>
GNN_INLINE void DrawTickets(Random &random, const SampledRow &row, int64_t count, Sink &out) {
  int64_t top = row.Weight(0).exponent, total = 0;
  for (int64_t i = 1; i < row.length; ++i) top = Greatest(top, row.Weight(i).exponent);
  for (int64_t i = 0; i < row.length; ++i) total += Tickets(row.Weight(i), top, row.length);
  for (int64_t drawn = 0; drawn < count; ++drawn) {
    int64_t i = -1;
    for (int64_t ticket = random.Below(total); ticket >= 0;) ticket -= Tickets(row.Weight(++i), top, row.length);
    out.Put(i);
  }
}

GNN_INLINE int64_t TimeOf(const Random &random, const SampledRow &row, int64_t i) {
  const Magnitude weight = row.Weight(i);
  return weight.mantissa == 0 ? kNeverFinishes : FinishTime(random.Part(i), weight);
}

// The time by which `count` edges have finished, and how many of them finish just then.
struct Cutoff {
  int64_t time, ties;
};

// Bisects, and moves each end of the range to a time that occurs, so that few passes are needed.
GNN_INLINE Cutoff FindCutoff(const Random &random, const SampledRow &row, int64_t count) {
  int64_t low = -kLatestFinish, high = kLatestFinish, before_low = 0;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    int64_t finished = 0, latest = low, earliest = high;
    for (int64_t i = 0; i < row.length; ++i) {
      const int64_t time = TimeOf(random, row, i);
      finished += time <= middle ? 1 : 0;
      latest = time <= middle ? Greatest(latest, time) : latest;
      earliest = time > middle ? Least(earliest, time) : earliest;
    }
    if (finished >= count) {
      high = latest;
    } else {
      low = earliest;
      before_low = finished;
    }
  }
  return {low, count - before_low};
}

template <class Sink>
GNN_INLINE void Race(const Random &random, SampledRow &row, int64_t count, Sink &out) {
  Cutoff cutoff = count == row.Available() ? Cutoff{kLatestFinish, 0} : FindCutoff(random, row, count);
  for (int64_t i = 0; i < row.length; ++i) {
    const int64_t time = TimeOf(random, row, i);
    if (time < cutoff.time || (time == cutoff.time && cutoff.ties-- > 0)) out.Put(i);
  }
}

// Gives `out` the `count` edges that `row` draws.
template <class Sink>
GNN_INLINE void DrawRow(SampledRow &row, Random random, int64_t count, bool replace, Sink &out) {
  if (count == 0) return;
  RowSink<Sink> places{row, out};
  if (row.IsWeighted()) {
    replace ? DrawTickets(random, row, count, places) : Race(random, row, count, places);
  } else if (replace) {
    for (int64_t i = 0; i < count; ++i) places.Put(random.Below(row.length));
  } else {
    ChooseEvenly(random, 0, row.length, count, places);
  }
}

}  // namespace gnn::ascend
