#include "kernel/cpu/engine/search/search.h"

#include <atomic>

#include "kernel/cpu/engine/search/descent.h"
#include "kernel/cpu/engine/search/sweep.h"
#include "kernel/cpu/engine/tuning.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// A query's time, as bytes of memory traffic, which is what threads are allotted by.
constexpr int64_t kBytesPerQuery = 2048;

template <class T>
struct Problem {
  const SearchRules &rules;
  const T *points, *queries;
  Metric<T> metric;
  NeighborLists &lists;
};

// One cloud, ready to be searched by any number of threads.
template <class T>
class Prepared {
 public:
  explicit Prepared(const Problem<T> &problem) : problem_(problem), rules_(problem.rules) {}

  void Prepare(const SearchedCloud &cloud) {
    const int64_t count = cloud.end - cloud.begin, dims = rules_.dims;
    // The query itself is found too, and dropped afterwards.
    k = rules_.k < count ? rules_.k + rules_.drops_self : count + 1;
    const bool is_sure = dims <= kMostSureDims, is_large = std::min(count, 8 * cloud.queries) >= kFewestProbedPoints;
    has_tree = is_sure ? count >= kFewestTreePoints && cloud.queries >= kFewestTreeQueries
                       : dims <= kMostProbedDims && is_large;
    if (has_tree) {
      Load(points, problem_.points, cloud.begin, nullptr, count);
      order_.Arrange(points);
      boxes.Enclose(points);
      turned.Reset();
      LoadQueries(cloud, true);
      has_tree = is_sure || IsTreeFaster();
      if (has_tree) return;
    }
    const bool has_surplus = count > 4 * k + kFewestTreePoints && cloud.queries >= kSweptQueries;
    int32_t *const ids = has_surplus ? ids_.Reserve(count) : nullptr;
    const int64_t kept = ids ? WithoutSurplusCopies(problem_.points, dims, cloud.begin, cloud.end, k, ids) : count;
    Load(points, problem_.points, cloud.begin, ids, kept);
    panels.Pack(points, 0, kept);
    LoadQueries(cloud, kept == count);
  }

  GNN_INLINE void ReadQuery(int64_t at, T *query) const {
    for (int64_t d = 0; d < rules_.dims; ++d) query[d] = queries->column(d)[at];
  }

  // The room that a search needs when its bound is about right from the start.
  GNN_INLINE int64_t Room() const { return std::min<int64_t>(3 * k, 1024) + 2 * kBlock; }

  template <int kDims>
  GNN_INLINE Descent<T, kDims> Start(const T *query, T bound, Candidates<T> &candidates) const {
    candidates.Start(problem_.metric, k, bound, bound == Metric<T>::kFarthest && k > 1 ? std::min(k, Room()) : Room());
    return {points, boxes, turned, query, k, candidates};
  }

  GNN_INLINE void Charge(int64_t leaves) const {
    if (leaves > kLongDescent + k) turned.Charge(leaves, points, boxes);
  }

  Columns<T> points;
  // The one with a tree, and the other without.
  Boxes<T> boxes;
  PointPanels<T> panels;
  mutable TurnedBoxes<T> turned;
  const Columns<T> *queries = nullptr;
  // Which query each of `queries` is.
  const int32_t *numbers = nullptr;
  int64_t k = 0;
  bool has_tree = false;

 private:
  void Load(Columns<T> &to, const T *rows, int64_t first, const int32_t *ids, int64_t count) {
    to.Load(rows, rules_.dims, problem_.metric.scale, first, ids, count);
  }

  void LoadQueries(const SearchedCloud &cloud, bool has_all_points) {
    queries = &own_queries_;
    if (rules_.has_queries) {
      Load(own_queries_, problem_.queries, cloud.first_query, nullptr, cloud.queries);
      if (has_tree && points.count() >= kFewestPointsToOrderQueries * (k == 1 ? 8 : 1)) order_.Arrange(own_queries_);
    } else if (rules_.query_of) {
      LoadSomePoints(cloud, has_all_points);
    } else if (has_all_points) {
      queries = &points;
    } else {
      Load(own_queries_, problem_.points, cloud.begin, nullptr, cloud.queries);
    }
    numbers = rules_.query_of ? ids_.get() : queries->ids();
  }

  void LoadSomePoints(const SearchedCloud &cloud, bool has_all_points) {
    Columns<T> with_copies;
    if (!has_all_points) Load(with_copies, problem_.points, cloud.begin, nullptr, cloud.end - cloud.begin);
    const Columns<T> &all = has_all_points ? points : with_copies;
    int32_t *const query_of = ids_.Reserve(all.stride());
    ParallelRanges(all.count(), 64, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) query_of[i] = rules_.query_of[all.ids()[i]];
    });
    own_queries_.Filter(all, cloud.queries, query_of);
  }

  bool IsTreeFaster() const {
    Candidates<T> candidates;
    const Buffer<T> query(rules_.dims);
    int64_t budget = kProbes * BlocksOf(points.count()) / kLeafCost;
    for (int64_t probe = 0; probe < kProbes && budget > 0; ++probe) {
      ReadQuery((2 * probe + 1) * queries->count() / (2 * kProbes), query.get());
      auto descent = Start<0>(query.get(), problem_.metric.outer, candidates);
      budget -= descent.Run() ? descent.leaves() : 2 * BlocksOf(points.count()) / kLeafCost;
    }
    return budget > 0;
  }

  const Problem<T> &problem_;
  const SearchRules &rules_;
  Columns<T> own_queries_;
  TreeOrder<T> order_;
  Scratch<int32_t> ids_;
};

// One thread's searching, with its scratch space.
template <class T>
class Searcher {
 public:
  explicit Searcher(const Problem<T> &problem)
      : rules_(problem.rules), metric_(problem.metric), writer_(problem.lists) {
    query_.Reserve(rules_.dims + 1);
  }

  // Queries [begin, end), in the cloud's order.
  void Answer(const Prepared<T> &cloud, int64_t begin, int64_t end) {
    if (!cloud.has_tree) {
      for (int64_t at = begin; at < end; at += kSweptQueries) Sweep(cloud, at, std::min(kSweptQueries, end - at));
    } else if (rules_.dims == 3) {
      Descend<3>(cloud, begin, end);
    } else {
      Descend<0>(cloud, begin, end);
    }
  }

  void Finish() { writer_.Flush(); }

 private:
  template <int kDims>
  void Descend(const Prepared<T> &cloud, int64_t begin, int64_t end) {
    const int64_t dims = kDims ? kDims : rules_.dims;
    // Queries come in the tree's order, so the last one's k-th distance is a guess at the next one's. This much more
    // holds k points nearly always.
    const auto margin = static_cast<T>(std::pow(1 + 3.2 / std::sqrt(cloud.k), 2.0 / std::min<int64_t>(dims, 6)));
    Candidates<T> &candidates = candidates_[0];
    T *const query = query_.get();
    T guess = metric_.outer;
    for (int64_t at = begin; at < end; ++at) {
      writer_.Expect(cloud.numbers[std::min(at + 4, end - 1)]);
      // Atoms that are rounded to one place may still differ in what they reach.
      bool is_repeat = at > begin && rules_.blur == 0;
      for (int64_t d = 0; d < dims; ++d) {
        const T value = cloud.queries->column(d)[at];
        is_repeat &= at > begin && value == query[d];
        query[d] = value;
      }
      if (!is_repeat) {
        const T outer = Outer(cloud, at);
        const auto descend = [&](T bound) GNN_LAMBDA {
          auto descent = cloud.template Start<kDims>(query, bound, candidates);
          const bool is_whole = descent.Run();
          cloud.Charge(descent.leaves());
          return is_whole;
        };
        bool is_done = descend(std::min(guess, outer));
        if (is_done && guess < outer && !candidates.HasNearest(guess)) is_done = descend(outer);
        is_done ? List(cloud, at, candidates) : ListExactly(cloud, at);
        const bool is_full = is_done && found_ == cloud.k && cloud.k > 1 && candidates.last() > metric_.kTiny;
        guess = is_full && candidates.last() * margin < metric_.inner ? candidates.last() * margin : metric_.outer;
      }
      Record(cloud, at);
    }
  }

  void Sweep(const Prepared<T> &cloud, int64_t first_query, int64_t queries) {
    const int64_t total = cloud.points.count();
    T *const tile = tile_.Reserve(kSweptQueries * kSweptPitch);
    query_panels_.Pack(*cloud.queries, first_query, queries);
    for (int64_t first = 0; first < total; first += kSweptPoints) {
      const int64_t count = std::min(kSweptPoints, total - first);
      FillTile<T>(cloud.panels, first, count, query_panels_, queries, tile);
      for (int64_t q = 0; q < queries; ++q) {
        Candidates<T> &candidates = candidates_[total > kSweptPoints ? q : 0];
        const T *const row = tile + q * kSweptPitch;
        if (first == 0) {
          const T bound = std::min(metric_.Beyond(BoundOfRow(row, count, cloud.k)), Outer(cloud, first_query + q));
          candidates.Start(metric_, cloud.k, bound, cloud.Room());
        }
        OfferRow(row, cloud.points.ids() + first, count, candidates);
        if (first + count < total) continue;
        cloud.ReadQuery(first_query + q, query_.get());
        List(cloud, first_query + q, candidates);
        Record(cloud, first_query + q);
      }
    }
  }

  GNN_INLINE double SquareOfReach(const Prepared<T> &cloud, int64_t at) const {
    const double reach = rules_.reach_of[cloud.numbers[at]] * metric_.scale;
    return reach * reach;
  }

  // A point with an estimate above this is out of the query's reach.
  GNN_INLINE T Outer(const Prepared<T> &cloud, int64_t at) const {
    if (!rules_.reach_of) return metric_.outer;
    return static_cast<T>(std::min<double>(SquareOfReach(cloud, at) * metric_.doubt + metric_.kTiny, metric_.outer));
  }

  GNN_INLINE void List(const Prepared<T> &cloud, int64_t at, Candidates<T> &candidates) {
    const int32_t self = cloud.queries->ids()[at];
    int32_t *const out = neighbors_.Reserve(candidates.count() + kBlock);
    if (rules_.reach_of) candidates.DropBeyond(query_.get(), SquareOfReach(cloud, at));
    found_ = rules_.is_by_index ? candidates.ListByIndex(query_.get(), self, out, writer_.IsStoring())
                                : candidates.ListByDistance(query_.get(), self, out);
  }

  void ListExactly(const Prepared<T> &cloud, int64_t at) {
    Neighbor *const nearest = nearest_.Reserve(cloud.k);
    const int32_t self = cloud.queries->ids()[at];
    ExactDescent<T> descent{cloud.points, cloud.boxes, cloud.turned, metric_, query_.get(), self, cloud.k, nearest};
    descent.Run();
    cloud.Charge(2 * descent.leaves);
    found_ = descent.found;
    int32_t *const out = neighbors_.Reserve(found_ + kBlock);
    for (int64_t i = 0; i < found_; ++i) out[i] = nearest[i].id;
    if (rules_.is_by_index) std::sort(out, out + found_);
  }

  // A point is missing from its own list only if k others coincide with it. The last of them is then dropped.
  GNN_INLINE void Record(const Prepared<T> &cloud, int64_t at) {
    const int64_t found = found_, count = rules_.drops_self && found > 0 ? found - 1 : found;
    const int32_t *const from = neighbors_.get(), self = rules_.drops_self ? cloud.queries->ids()[at] : -1;
    if (writer_.IsStoring()) {
      int32_t *to = writer_.Room(found + kBlock);
      for (int64_t i = 0; i < found; i += kBlock) {
        const auto block = Block<int32_t>::Load(from + i);
        const Mask others = block.Below(self) | block.Above(self);
        block.Pack(to, others);
        to += CountOf(others);
      }
    }
    writer_.Add(cloud.numbers[at], count);
  }

  const SearchRules &rules_;
  const Metric<T> metric_;
  NeighborLists::Writer writer_;
  Candidates<T> candidates_[kSweptQueries];
  QueryPanels<T> query_panels_;
  Scratch<T> query_, tile_;
  Scratch<int32_t> neighbors_;
  Scratch<Neighbor> nearest_;
  int64_t found_ = 0;
};

int64_t WorkOf(const SearchedCloud &cloud, int64_t dims) {
  const int64_t count = cloud.end - cloud.begin,
                compared = dims > kMostSureDims ? count : std::min<int64_t>(count, 256);
  const double bytes = cloud.queries * (kBytesPerQuery / 2.0 + compared * (dims + 1.0)) + count * (dims + 1.0) * 64;
  return static_cast<int64_t>(std::min(bytes, 0x1p42));
}

template <class T>
void SearchClouds(const Problem<T> &problem) {
  const std::vector<SearchedCloud> &clouds = problem.rules.clouds;
  const int64_t dims = problem.rules.dims;
  int64_t work = 0;
  for (const SearchedCloud &cloud : clouds) work += WorkOf(cloud, dims);
  const int64_t tasks = TaskCount(work);
  // All threads share a cloud that one alone would be left waiting for. The others are dealt out whole.
  const int64_t most_dealt = tasks == 1 ? work : work / (4 * NumThreads());

  struct Batch {
    size_t begin, end;
  };
  std::vector<Batch> batches;
  Prepared<T> shared(problem);
  int64_t batch_work = 0;
  for (size_t i = 0; i < clouds.size(); ++i) {
    const int64_t own = WorkOf(clouds[i], dims);
    if (own > most_dealt) {
      shared.Prepare(clouds[i]);
      ParallelRanges(BlocksOf(clouds[i].queries), kBlock * (own / clouds[i].queries), [&](int64_t begin, int64_t end) {
        Searcher<T> searcher(problem);
        searcher.Answer(shared, begin * kBlock, std::min(end * kBlock, clouds[i].queries));
        searcher.Finish();
      });
    } else if (!batches.empty() && batches.back().end == i && batch_work < work / tasks) {
      ++batches.back().end, batch_work += own;
    } else {
      batches.push_back({i, i + 1}), batch_work = own;
    }
  }
  ParallelFor(batches.size(), [&](int64_t task) {
    Prepared<T> cloud(problem);
    Searcher<T> searcher(problem);
    for (size_t i = batches[task].begin; i < batches[task].end; ++i) {
      cloud.Prepare(clouds[i]);
      searcher.Answer(cloud, 0, clouds[i].queries);
    }
    searcher.Finish();
  });
}

// The exponent of a power of two above every coordinate.
template <class T>
int ExponentOf(const SearchRules &rules, const T *points, const T *queries) {
  std::atomic<Int<T>> largest{0};
  const auto scan = [&](const T *values, int64_t count) {
    ParallelRanges(count, sizeof(T), [&](int64_t begin, int64_t end) {
      Int<T> own = 0;
      for (int64_t i = begin; i < end; ++i) own = std::max(own, BitCast<Int<T>>(std::abs(values[i])));
      for (Int<T> seen = largest; own > seen && !largest.compare_exchange_weak(seen, own);) {
      }
    });
  };
  const SearchedCloud &last = rules.clouds.back();
  scan(points, last.end * rules.dims);
  if (rules.has_queries) scan(queries, (last.first_query + last.queries) * rules.dims);
  int exponent;
  std::frexp(BitCast<T>(largest.load()), &exponent);
  return exponent;
}

template <class T>
void SearchScaled(const SearchRules &rules, const T *points, const T *queries, int exponent, NeighborLists &lists) {
  const double scale = std::ldexp(1, std::min(kTopExponent<T> - exponent, 1000));
  const Problem<T> problem{rules, points, queries, {rules, points, scale}, lists};
  do {
    SearchClouds(problem);
  } while (lists.NeedsAnotherPass());
}

Buffer<double> Widened(const float *values, int64_t count) {
  Buffer<double> wide(count + 1);
  std::copy_n(values, count, wide.get());
  return wide;
}

}  // namespace

void Search(const SearchRules &rules, const double *points, const double *queries, NeighborLists &lists) {
  if (rules.clouds.empty() || rules.k == 0 || rules.r == 0) return;
  SearchScaled(rules, points, queries, ExponentOf(rules, points, queries), lists);
}

void Search(const SearchRules &rules, const float *points, const float *queries, NeighborLists &lists) {
  if (rules.clouds.empty() || rules.k == 0 || rules.r == 0) return;
  const int exponent = ExponentOf(rules, points, queries);
  if (exponent <= kTopExponent<float>) return SearchScaled(rules, points, queries, exponent, lists);
  // Scaling down could round the smallest coordinates.
  const SearchedCloud &last = rules.clouds.back();
  const Buffer<double> wide =
      rules.has_queries ? Widened(queries, (last.first_query + last.queries) * rules.dims) : Buffer<double>();
  Search(rules, Widened(points, last.end * rules.dims).get(), wide.get(), lists);
}

}  // namespace gnn::cpu::GNN_ISA
