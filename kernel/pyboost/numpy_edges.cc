#include "kernel/pyboost/numpy_edges.h"

#include <limits>

#include "kernel/cpu/engine/graph/edge_lists.h"

namespace gnn::pyboost {
namespace {

template <class Index>
bool HoldsIndices(const pybind11::array &edges, int64_t nodes) {
  return pybind11::isinstance<pybind11::array_t<Index, pybind11::array::c_style>>(edges) &&
         reinterpret_cast<uintptr_t>(edges.data()) % sizeof(Index) == 0 && nodes <= std::numeric_limits<Index>::max();
}

std::optional<cpu::EdgeList> EdgeListOf(const pybind11::array &edges, int64_t nodes) {
  const bool is_wide = HoldsIndices<int64_t>(edges, nodes);
  if (edges.ndim() != 2 || edges.shape(0) != 2 || nodes < 0) return std::nullopt;
  if (!is_wide && !HoldsIndices<int32_t>(edges, nodes)) return std::nullopt;
  return cpu::EdgeList{edges.data(), is_wide, edges.shape(1), nodes};
}

cpu::AllocateEdges EdgesLike(const pybind11::array &edges, pybind11::object &result) {
  return [&](int64_t count) {
    pybind11::array made(edges.dtype(), {int64_t{2}, count});
    result = made;
    return made.mutable_data();
  };
}

template <class T>
T *NewVector(int64_t count, pybind11::object &result) {
  pybind11::array_t<T> made(count);
  result = made;
  return made.mutable_data();
}

}  // namespace

pybind11::object FilterEdgeArray(const pybind11::array &edges, int64_t nodes, const NodeMarks &sources,
                                 const NodeMarks &targets, bool drops_loops, bool adds_loops) {
  const auto list = EdgeListOf(edges, nodes);
  if (!list || (sources && sources->size() != nodes) || (targets && targets->size() != nodes)) return pybind11::none();
  const cpu::EdgeFilter filter{sources ? sources->data() : nullptr, targets ? targets->data() : nullptr, drops_loops,
                               adds_loops};
  pybind11::object result, mask = pybind11::none();
  bool *const marks = sources || targets || drops_loops ? NewVector<bool>(list->count, mask) : nullptr;
  if (!cpu::FilterEdges(*list, filter, marks, EdgesLike(edges, result))) return pybind11::none();
  return pybind11::make_tuple(result, mask);
}

pybind11::object SortEdgeArray(const pybind11::array &edges, int64_t nodes, bool by_row, bool mirrors, bool merges,
                               bool with_order) {
  const auto list = EdgeListOf(edges, nodes);
  if (!list) return pybind11::none();
  pybind11::object result, order = pybind11::none();
  int64_t *const places = with_order ? NewVector<int64_t>(list->count * (mirrors ? 2 : 1), order) : nullptr;
  if (!cpu::SortEdges(*list, {by_row, mirrors, merges}, places, EdgesLike(edges, result))) return pybind11::none();
  return pybind11::make_tuple(result, order);
}

}  // namespace gnn::pyboost
