#include "kernel/common/ops/periodic_search.h"

#include <algorithm>

#include "kernel/cpu/engine/index/images.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/search/search.h"
#include "kernel/cpu/runtime/pages.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class Index>
__attribute__((noinline)) void WriteImages(const Image *images, Image own, NeighborLists::List list, Index *sources, Index *shifts) {
  for (int64_t i = 0; i < list.count; ++i, shifts += 3) {
    const Image image = images[list.ids[i]];
    sources[i] = image.atom;
    Unroll<3>([&](auto a) GNN_LAMBDA { shifts[a] = image.shift[a] - own.shift[a]; });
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
  for (const Cloud &cloud : all.clouds) {
    rules.clouds.push_back({all.first[cloud.begin], all.first[cloud.end], cloud.begin, cloud.size()});
  }
  NeighborLists lists(op.caller, op.pos.shape[0], op.size, 5 * SizeOf(op.shifts.dtype));
  Search(rules, all.positions.get(), nullptr, lists);

  const int64_t total = lists.total();
  const Array edge_index = SizeResult(op.caller, op.edge_index, 1, total);
  const Array shift_rows = SizeResult(op.caller, op.shifts, 0, total);
  for (const Array *out : {&edge_index, &shift_rows}) PreferHugePages(out->data, out->Bytes());
  const int64_t length = edge_index.shape[1];
  Indices(edge_index).Visit([&](auto *sources) {
    auto *const targets = sources + length, *const shifts = static_cast<decltype(sources)>(shift_rows.data);
    lists.ForEach([=, &all, &lists](int64_t target, NeighborLists::List list, int64_t place) {
      const NeighborLists::List later = lists.Soon(target);
      for (int64_t i = 0; i < later.count; ++i) __builtin_prefetch(&all.images[later.ids[i]]);
      std::fill_n(targets + place, list.count, target);
      WriteImages(all.images.get(), all.images[all.home[target]], list, sources + place, shifts + 3 * place);
    });
    for (auto *row : {sources, targets}) std::fill(row + total, row + length, -1);
    std::fill(shifts + 3 * total, shifts + 3 * length, 0);
  });
}

}  // namespace gnn::cpu::GNN_ISA
