#include "kernel/pyboost/numpy_sampling.h"

#include "generated/ops.h"
#include "kernel/common/error.h"
#include "kernel/cpu/engine/drawing/subgraph.h"
#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/float_mode.h"

namespace gnn::pyboost {
namespace {

Array ViewOfNumpy(const std::string &caller, const char *name, const pybind11::array &array) {
  const pybind11::object flags = array.attr("flags");
  if (!flags.attr("c_contiguous").cast<bool>() || !flags.attr("aligned").cast<bool>()) {
    FailValue(caller, name, " must be dense and aligned in memory");
  }
  const Shape shape(array.shape(), array.shape() + array.ndim());
  const std::string dtype_name = pybind11::str(array.dtype());
  for (const DType dtype :
       {DType::kInt32, DType::kInt64, DType::kFloat32, DType::kFloat16, DType::kBFloat16, DType::kFloat64}) {
    if (dtype_name == NameOf(dtype)) return {const_cast<void *>(array.data()), dtype, shape};
  }
  return {nullptr, DType::kOther, shape, dtype_name};
}

}  // namespace

std::vector<pybind11::array> SampleArrays(const pybind11::array &indptr, const pybind11::array &indices,
                                          const pybind11::array &seeds, int64_t seed,
                                          const std::optional<pybind11::array> &weight, const Shape &num_neighbors,
                                          bool replace, cpu::Hubs *hubs, const std::string &caller,
                                          const pybind11::kwargs &more) {
  SelectiveSample op;
  op.indptr = ViewOfNumpy(caller, "indptr", indptr);
  op.indices = ViewOfNumpy(caller, "indices", indices);
  op.seeds = ViewOfNumpy(caller, "seeds", seeds);
  op.seed = {&seed, DType::kInt64, {}};
  if (weight) op.weight = ViewOfNumpy(caller, "weight", *weight);
  op.num_neighbors = num_neighbors;
  op.replace = replace;
  op.caller = caller;
  const auto optional = [&](const char *name) -> OptionalArray {
    if (!more.contains(name) || more[name].is_none()) return {};
    // A cast of anything else would make an array that does not outlive this function.
    if (!pybind11::isinstance<pybind11::array>(more[name])) FailType(caller, name, " must be a NumPy array");
    return ViewOfNumpy(caller, name, more[name].cast<pybind11::array>());
  };
  op.edge_type = optional("edge_type");
  op.edge_time = optional("edge_time");
  op.node_time = optional("node_time");
  op.seed_time = optional("seed_time");
  op.exclude = optional("exclude");
  const auto number = [&](const char *name) { return more.contains(name) ? more[name].cast<int64_t>() : 0; };
  op.num_types = number("num_types");
  op.disjoint = number("disjoint");
  op.takes_last = number("takes_last");
  op.Infer();

  const auto outputs = OpTraits<SelectiveSample>::Outputs(op);
  const auto sized = OpTraits<SelectiveSample>::SizedOutputs(op);
  std::vector<pybind11::array> results(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const auto allocate = [&result = results[i], dtype = outputs[i]->dtype](const Shape &shape) {
      const pybind11::gil_scoped_acquire locked;
      result = pybind11::array(pybind11::dtype(NameOf(dtype)), shape);
      return result.mutable_data();
    };
    if (sized[i] != nullptr) {
      sized[i]->allocate = allocate;
    } else {
      outputs[i]->data = allocate(outputs[i]->shape);
    }
  }
  try {
    const pybind11::gil_scoped_release unlocked;
    const cpu::StandardFloatMode float_mode;
    cpu::SampleSubgraph(op, hubs);
  } catch (const std::bad_alloc &) {
    cpu::FailNoScratch(caller);
  }
  return results;
}

}  // namespace gnn::pyboost
