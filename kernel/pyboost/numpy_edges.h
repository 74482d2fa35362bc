// kernel/cpu/engine/graph/edge_lists.h on NumPy arrays, for ms_ops_gnn/utils/_on_host.py.
#pragma once

#include <optional>

#include "pybind11/numpy.h"

namespace gnn::pyboost {

using NodeMarks = std::optional<pybind11::array_t<bool, pybind11::array::c_style>>;

// Each gives None unless `edges` is a dense [2, E] of indices below `nodes`.
// (edges, mask), with no mask if the filter drops nothing.
pybind11::object FilterEdgeArray(const pybind11::array &edges, int64_t nodes, const NodeMarks &sources,
                                 const NodeMarks &targets, bool drops_loops, bool adds_loops);
// (edges, order), with an order only if it is asked for.
pybind11::object SortEdgeArray(const pybind11::array &edges, int64_t nodes, bool by_row, bool mirrors, bool merges,
                               bool with_order);

}  // namespace gnn::pyboost
