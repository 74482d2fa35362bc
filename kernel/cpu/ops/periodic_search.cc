#include <algorithm>
#include <cmath>

#include "kernel/common/points/completed.h"
#include "kernel/cpu/engine/clouds/images.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/search/search.h"
#include "kernel/cpu/runtime/pages.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class Index>
GNN_INLINE void WriteImages(const Image *images, const Image &home, NeighborLists::List list, Index *sources,
                            Index *shifts) {
  using Words = VectorOf<int32_t, 4>::Type;
  const auto own = LoadAs<Words>(&home);
  for (int64_t i = 0, count = list.count(); i < count; ++i, shifts += 3) {
    const Image &image = images[list.ids()[i]];
    const auto shift = __builtin_convertvector(LoadAs<Words>(&image) - own, typename VectorOf<Index, 4>::Type);
    sources[i] = image.atom;
    // One store, whose fourth value the next edge overwrites.
    i + 1 < count ? std::memcpy(shifts, &shift, sizeof(shift)) : std::memcpy(shifts, &shift, 3 * sizeof(Index));
  }
}

// How far each atom's neighbours may be: as far as ties with its k-th, which takes a search of its own.
std::vector<double> ReachOfTies(const CellSearch &op, const PeriodicImages &all, const SearchRules &rules) {
  NeighborLists nearest(op.caller, all.real.count(), {}, 0);
  Search(rules, all.positions.get(), nullptr, nearest);
  std::vector<double> reach(all.real.count(), HUGE_VAL);
  nearest.ForEach([](NeighborLists::List, int64_t) {},
                  [&](NeighborLists::List list, int64_t) {
                    if (list.count() == rules.k)
                      reach[list.query()] = all.ReachOfTies(list.query(), list.ids(), list.count());
                  });
  return reach;
}

}  // namespace

GNN_CPU_KERNEL(CellSearch, op) {
  const PeriodicImages all(op);
  SearchRules rules;
  rules.dims = 3;
  rules.k = op.k.value_or(kNoCap);
  rules.r = RadiusOf(op.r_bits);
  rules.is_by_index = rules.drops_self = true;
  rules.query_of = all.atom_at_home.get();
  rules.blur = all.blur;
  rules.is_in_reach = [&](int32_t query, int32_t point) { return all.IsInReach(query, point); };
  for (const Cloud &cloud : all.clouds) {
    rules.clouds.push_back({all.first[cloud.begin], all.first[cloud.end], cloud.begin, cloud.size()});
  }
  std::vector<double> reach;
  if (TieShare(op) > 0) {
    reach = ReachOfTies(op, all, rules);
    rules.reach_of = reach.data(), rules.k = kNoCap;
  }
  NeighborLists lists(op.caller, all.real.count(), op.size, 5 * SizeOf(op.shifts.dtype));
  Search(rules, all.positions.get(), nullptr, lists);

  const int64_t total = lists.total();
  const Array edge_index = SizeResult(op.caller, op.edge_index, 1, total);
  const Array shift_rows = SizeResult(op.caller, op.shifts, 0, total);
  for (const Array *out : {&edge_index, &shift_rows}) PreferHugePages(out->data, out->Bytes());
  lists.WriteQueries(edge_index, 1);
  Indices(edge_index).Visit([&](auto *sources) {
    auto *const shifts = static_cast<decltype(sources)>(shift_rows.data);
    const auto prefetch = [&](NeighborLists::List list, int64_t place) {
      PrefetchRun(sources + place, list.count());
      PrefetchRun(shifts + 3 * place, 3 * list.count());
      __builtin_prefetch(&all.home[list.query()]);
      for (int64_t i = 0; i < list.count(); ++i) __builtin_prefetch(&all.images[list.ids()[i]]);
    };
    lists.ForEach(prefetch, [&](NeighborLists::List list, int64_t place) {
      WriteImages(all.images.get(), all.home[list.query()], list, sources + place, shifts + 3 * place);
    });
    std::fill(shifts + 3 * total, shifts + shift_rows.Count(), 0);
  });
  for (const int64_t row : {0, 1}) all.real.Renumber(edge_index, row * edge_index.shape[1], total);
}

GNN_CPU_KERNEL(PeriodicSearch, op) { Compute(Completed(op)); }

}  // namespace gnn::cpu::GNN_ISA
