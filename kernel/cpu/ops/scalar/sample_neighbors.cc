#include "kernel/common/ops/sample_neighbors.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "kernel/common/sampling.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// What a read at random costs, and a step of the generator.
constexpr int64_t kBytesEach = 64;

struct Row {
  int64_t first, length;
  int64_t available;  // edges that may be drawn
  int64_t offset;     // in the result
};

template <class T>
struct Sink {
  T *next;
  void Put(int64_t edge) { *next++ = static_cast<T>(edge); }
};

class Weights {
 public:
  explicit Weights(const Array &array) : array_(array), format_(FormatOf(array.dtype)), bytes_(SizeOf(array.dtype)) {}

  Magnitude operator[](int64_t edge) const { return format_.Decode(Bits(edge)); }

  int64_t CountPositive(const std::string &caller, const Row &row) const {
    int64_t count = 0;
    for (int64_t edge = row.first; edge < row.first + row.length; ++edge) {
      const uint64_t bits = Bits(edge);
      if (!format_.IsValid(bits)) FailBadWeight(caller, edge, array_.dtype, bits);
      count += !format_.IsZero(bits);
    }
    return count;
  }

 private:
  uint64_t Bits(int64_t edge) const {
    if (bytes_ == 4) return array_.As<uint32_t>()[edge];
    return bytes_ == 2 ? array_.As<uint16_t>()[edge] : array_.As<uint64_t>()[edge];
  }

  const Array &array_;
  const WeightFormat format_;
  const int64_t bytes_;
};

// One thread's drawing, with its scratch space.
class Sampler {
 public:
  explicit Sampler(const SampleNeighbors &op) : op_(op), seed_(Indices(op.seed)[0]) {}

  template <class T>
  void Draw(int64_t position, const Row &row, int64_t count, Sink<T> &sink) {
    if (count == 0) return;
    Random random(seed_, position);
    const bool replace = op_.replace && op_.fanout != kTakeAll;
    if (op_.weight) {
      const Weights weights(*op_.weight);
      replace ? DrawTickets(random, weights, row, count, sink) : Race(random, weights, row, count, sink);
    } else if (replace) {
      for (int64_t i = 0; i < count; ++i) sink.Put(row.first + random.Below(row.length));
    } else {
      ChooseEvenly(random, row.first, row.length, count, sink);
    }
  }

 private:
  template <class T>
  void DrawTickets(Random &random, const Weights &weights, const Row &row, int64_t count, Sink<T> &sink) {
    int64_t top = std::numeric_limits<int64_t>::min(), total = 0;
    for (int64_t i = 0; i < row.length; ++i) top = std::max(top, weights[row.first + i].exponent);
    values_.resize(row.length);
    for (int64_t i = 0; i < row.length; ++i) values_[i] = total += Tickets(weights[row.first + i], top, row.length);
    for (int64_t i = 0; i < count; ++i) {
      sink.Put(row.first + (std::upper_bound(values_.begin(), values_.end(), random.Below(total)) - values_.begin()));
    }
  }

  template <class T>
  void Race(const Random &random, const Weights &weights, const Row &row, int64_t count, Sink<T> &sink) {
    const bool takes_all = count == row.available;
    values_.resize(row.length);
    for (int64_t i = 0; i < row.length; ++i) {
      const Magnitude weight = weights[row.first + i];
      values_[i] = weight.mantissa == 0 ? kNeverFinishes : takes_all ? 0 : FinishTime(random.Part(i), weight);
    }
    ordered_ = values_;
    const auto last = ordered_.begin() + count - 1;
    std::nth_element(ordered_.begin(), last, ordered_.end());
    int64_t ties = std::count(ordered_.begin(), last + 1, *last);
    for (int64_t i = 0; i < row.length; ++i) {
      if (values_[i] < *last || (values_[i] == *last && ties-- > 0)) sink.Put(row.first + i);
    }
  }

  const SampleNeighbors &op_;
  const int64_t seed_;
  std::vector<int64_t> values_, ordered_;
};

Row RowOf(const Indices &indptr, int64_t node, int64_t edges) {
  const int64_t first = indptr[node], end = indptr[node + 1];
  if (first < 0 || end < first || end > edges) {
    for (const int64_t at : {node, node + 1}) {
      if (indptr[at] < 0) FailNegative(indptr.Entry(at));
      if (indptr[at] > edges) FailPastEnd(indptr.Entry(at), edges, "entries of indices");
    }
    FailUnsorted(indptr.Entry(node + 1), first);
  }
  return {first, end - first, end - first, 0};
}

// A loop of its own, so that many of these reads at random are in flight at once.
template <class T>
void TakeNeighbors(const Indices &indices, const T *edges, int64_t begin, int64_t end, const Array &out) {
  indices.Visit([&](auto *from) {
    auto *const to = static_cast<decltype(from)>(out.data);
    for (int64_t i = begin; i < end; ++i) {
      if ((to[i] = from[edges[i]]) < 0) FailNegative(indices.Entry(edges[i]));
    }
  });
}

}  // namespace

GNN_SCALAR_KERNEL(SampleNeighbors, op) {
  const Indices indptr(op.indptr, op.caller, "indptr"), indices(op.indices, op.caller, "indices");
  const Indices nodes(op.nodes, op.caller, "nodes");
  const int64_t rows = indptr.count - 1, weights_each = op.weight ? indices.count / std::max<int64_t>(rows, 1) : 0;
  const Buffer<Row> sampled(nodes.count + 1);
  ParallelRanges(nodes.count, kBytesEach + weights_each * 4, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      if (nodes[i] < 0 || nodes[i] >= rows) FailOutOfRange(nodes.Entry(i), rows);
      sampled[i] = RowOf(indptr, nodes[i], indices.count);
      if (op.weight) sampled[i].available = Weights(*op.weight).CountPositive(op.caller, sampled[i]);
    }
  });

  int64_t total = 0;
  for (int64_t i = 0; i < nodes.count; ++i) {
    sampled[i].offset = total;
    total = AddCounts(total, SampleCount(sampled[i].available, op.fanout, op.replace));
  }
  sampled[nodes.count].offset = total;
  if (!op.size) CheckHolds(op.caller, "indptr", op.indptr.dtype, total);
  const Array edge_id = SizeResult(op.caller, op.edge_id, 0, total);
  const Array neighbors = SizeResult(op.caller, op.out_indices, 0, total);

  Indices(edge_id).Visit([&](auto *edges) {
    using T = std::remove_pointer_t<decltype(edges)>;
    for (int64_t i = 0; i <= nodes.count; ++i) op.out_indptr.As<T>()[i] = static_cast<T>(sampled[i].offset);
    const int64_t steps_each = 1 + weights_each + total / std::max<int64_t>(nodes.count, 1);
    ParallelRanges(nodes.count, steps_each * kBytesEach, [&](int64_t begin, int64_t end) {
      Sampler sampler(op);
      Sink<T> sink{edges + sampled[begin].offset};
      for (int64_t i = begin; i < end; ++i)
        sampler.Draw(i, sampled[i], sampled[i + 1].offset - sampled[i].offset, sink);
      TakeNeighbors(indices, edges, sampled[begin].offset, sampled[end].offset, neighbors);
    });
  });
  for (const Array *out : {&edge_id, &neighbors}) {
    Indices(*out).Visit([&](auto *values) { std::fill(values + total, values + out->Count(), -1); });
  }
}

}  // namespace gnn::cpu
