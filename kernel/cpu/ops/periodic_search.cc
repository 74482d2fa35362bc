#include "kernel/common/ops/periodic_search.h"

#include <algorithm>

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

}  // namespace

GNN_CPU_KERNEL(PeriodicSearch, op) {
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
  NeighborLists lists(op.caller, op.pos.shape[0], op.size, 5 * SizeOf(op.shifts.dtype));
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
}

}  // namespace gnn::cpu::GNN_ISA
