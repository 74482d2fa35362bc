// SelectiveSample's CPU kernel on NumPy arrays. A data loader cannot call a primitive: it runs beside the training
// step's tape, or in a forked process, where an NPU is out of reach.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernel/common/array.h"
#include "kernel/cpu/engine/drawing/hubs.h"
#include "pybind11/numpy.h"

namespace gnn::pyboost {

// The op's results, in order. No array is copied, so each must be dense, aligned and in the machine's byte order.
// `hubs` is null, or serves these arrays alone. `more` may name the op's other arrays, flags and num_types.
std::vector<pybind11::array> SampleArrays(const pybind11::array &indptr, const pybind11::array &indices,
                                          const pybind11::array &seeds, int64_t seed,
                                          const std::optional<pybind11::array> &weight, const Shape &num_neighbors,
                                          bool replace, cpu::Hubs *hubs, const std::string &caller,
                                          const pybind11::kwargs &more);

}  // namespace gnn::pyboost
