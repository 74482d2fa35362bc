// Sorting all edges would take most of the time, so they are taken in bands, heaviest first. A band is sorted only
// after the edges of nodes that earlier bands have matched are dropped, which soon is nearly all of them.
#include "kernel/common/ops/graclus_cluster.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernel/common/points/matching.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// What two reads at random and a hash cost.
constexpr int64_t kBytesEach = 64;
// The bands end at 1/64, 1/32 ... 1/2 and all of the edges, going by a sample.
constexpr int64_t kSample = 1024, kFirstBand = kSample / 64;

struct Edge {
  uint64_t weight;
  int64_t tie, a, b;

  bool operator<(const Edge &other) const { return weight != other.weight ? weight < other.weight : tie < other.tie; }
};

class Matcher {
 public:
  Matcher(const GraclusCluster &op, const Array &labels)
      : op_(op),
        row_(op.row),
        col_(op.col),
        labels_(labels),
        seed_(Indices(op.seed)[0]),
        format_(FormatOf(op.weight ? op.weight->dtype : DType::kFloat32)),
        weight_bytes_(op.weight ? SizeOf(op.weight->dtype) : 0),
        is_matched_(labels_.count) {}

  void Run() {
    labels_.Visit([&](auto *labels) { std::iota(labels, labels + labels_.count, 0); });
    const int64_t edges = row_.count, tasks = TaskCount(edges * kBytesEach);
    const Buffer<int64_t> waiting(edges);
    std::iota(waiting.get(), waiting.get() + edges, 0);
    std::vector<Part> parts;
    for (int64_t task = 0; task < tasks; ++task) {
      parts.push_back({waiting.get() + edges * task / tasks, waiting.get() + edges * (task + 1) / tasks, {}});
    }
    for (const Edge &last : BandEnds()) {
      ParallelFor(tasks, [&](int64_t task) { TakeBand(parts[task], last); });
      for (int64_t step = 1; step < tasks; step *= 2) {
        ParallelFor((tasks + step - 1) / (2 * step),
                    [&](int64_t pair) { Merge(parts[2 * step * pair].band, parts[2 * step * pair + step].band); });
      }
      for (const Edge &edge : parts[0].band) Match(edge.a, edge.b);
    }
  }

 private:
  // One task's edges that are yet to be visited, and those of them that are in this band.
  struct Part {
    int64_t *begin, *end;
    std::vector<Edge> band;
  };

  Edge EdgeAt(int64_t at) const {
    const uint64_t bits = weight_bytes_ == 0   ? 0
                          : weight_bytes_ == 2 ? op_.weight->As<uint16_t>()[at]
                          : weight_bytes_ == 4 ? op_.weight->As<uint32_t>()[at]
                                               : op_.weight->As<uint64_t>()[at];
    return {WeightRank(format_, bits), TieRank(seed_, row_[at], col_[at]), row_[at], col_[at]};
  }

  std::vector<Edge> BandEnds() const {
    std::vector<Edge> ends;
    if (row_.count > 4 * kSample) {
      Random random(0, 0);
      std::vector<Edge> sample(kSample);
      for (Edge &edge : sample) edge = EdgeAt(random.Below(row_.count));
      std::sort(sample.begin(), sample.end());
      for (int64_t rank = kFirstBand; rank < kSample; rank *= 2) ends.push_back(sample[rank]);
    }
    ends.push_back({UINT64_MAX, INT64_MAX, 0, 0});
    return ends;
  }

  bool CanMatch(int64_t a, int64_t b) const { return (a != b) & !is_matched_[a] & !is_matched_[b]; }

  void TakeBand(Part &part, const Edge &last) const {
    int64_t *free_end = part.begin, *kept_end = part.begin;
    for (const int64_t *at = part.begin; at < part.end; ++at) {
      *free_end = *at;
      free_end += CanMatch(row_[*at], col_[*at]);
    }
    part.band.clear();
    for (const int64_t *at = part.begin; at < free_end; ++at) {
      if (const Edge edge = EdgeAt(*at); last < edge) {
        *kept_end++ = *at;
      } else {
        part.band.push_back(edge);
      }
    }
    part.end = kept_end;
    std::sort(part.band.begin(), part.band.end());
  }

  static void Merge(std::vector<Edge> &into, std::vector<Edge> &other) {
    std::vector<Edge> merged(into.size() + other.size());
    std::merge(into.begin(), into.end(), other.begin(), other.end(), merged.begin());
    into = std::move(merged);
    other = std::vector<Edge>();
  }

  void Match(int64_t a, int64_t b) {
    if (!CanMatch(a, b)) return;
    is_matched_[a] = is_matched_[b] = true;
    labels_.Visit([&](auto *labels) { labels[std::max(a, b)] = std::min(a, b); });
  }

  const GraclusCluster &op_;
  const Indices row_, col_, labels_;
  const int64_t seed_;
  const WeightFormat format_;
  const int64_t weight_bytes_;
  std::vector<bool> is_matched_;
};

}  // namespace

GNN_SCALAR_KERNEL(GraclusCluster, op) {
  int64_t nodes = op.num_nodes.value_or(0);
  for (const Indices &ends : {Indices(op.row, op.caller, "row"), Indices(op.col, op.caller, "col")}) {
    if (!op.num_nodes) nodes = std::max(nodes, std::min(ends.Max(-1), INT64_MAX - 1) + 1);
    ParallelRanges(ends.count, 8, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        if (ends[i] < 0 || ends[i] >= nodes) FailOutOfRange(ends.Entry(i), nodes);
      }
    });
  }
  CheckHolds(op.caller, "row", op.row.dtype, nodes);
  Matcher(op, SizeResult(op.caller, op.out, 0, nodes)).Run();
}

}  // namespace gnn::cpu
