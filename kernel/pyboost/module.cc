// ms_ops_gnn._C
#include "generated/bindings.h"
#include "include/runtime/utils/runtime_conf/runtime_conf.h"
#include "kernel/cpu/runtime/isa.h"
#include "kernel/cpu/runtime/threads.h"
#include "kernel/pyboost/hooks/float_identity.h"
#include "kernel/pyboost/hooks/fresh_weights.h"
#include "kernel/pyboost/hooks/method_table.h"
#include "kernel/pyboost/hooks/spinning.h"
#include "kernel/pyboost/hooks/view_history.h"
#include "kernel/pyboost/numpy_edges.h"
#include "kernel/pyboost/numpy_sampling.h"
#include "pybind11/stl.h"

namespace gnn::pyboost {
namespace {

void TranslateError(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error &error) {
    PyErr_SetString(error.kind() == ErrorKind::kType ? PyExc_TypeError : PyExc_ValueError, error.what());
  }
}

// ms.device_context.cpu.op_tuning.threads_num, when the user has set it.
int MindSporeThreads() {
  static const auto conf = mindspore::runtime::RuntimeConf::GetInstance();
  return conf->IsOpThreadsNumConfigured() ? static_cast<int>(conf->op_threads_num()) : 0;
}

}  // namespace

PYBIND11_MODULE(_C, module) {
  py::register_local_exception_translator(TranslateError);
  cpu::SetThreadHint(MindSporeThreads);
  // Importing MindSpore sets the variable to a small number of its own, but not in Python's copy of the environment.
  const py::object users = py::module_::import("os").attr("getenv")("OMP_NUM_THREADS", "");
  cpu::OverrideOpenMpVariable(users.cast<std::string>().c_str());
  BindOps(module);
  module.def("device", CurrentDevice);
  module.def("extend_method_table", ExtendMethodTable);
  module.def("add_tuple_attributes", AddTupleAttributes);
  module.def("keep_weights_fresh", KeepWeightsFresh);
  module.def("keep_view_history", KeepViewHistory);
  module.def("run_on_caller", RunOnCaller);
  module.def("set_customize", [](const std::string &device, const std::string &primitive, const py::capsule &kernel) {
    FindOp(primitive).SetCustomize(device, reinterpret_cast<Customize>(kernel.get_pointer()));
  });
  py::class_<cpu::Hubs>(module, "Hubs", py::module_local()).def(py::init<int64_t>());
  module.def("tell_floats_apart", TellFloatsApart);
  module.def("sample_arrays", SampleArrays);
  module.def("get_num_threads", cpu::NumThreads);
  module.def("set_num_threads", cpu::SetNumThreads);
  module.def("filter_edges", FilterEdgeArray);
  module.def("sort_edges", SortEdgeArray);
  module.def("instruction_set", [] { return cpu::NameOf(cpu::ActiveIsa()); });
  module.def("instruction_sets", cpu::SupportedIsaNames);
}

}  // namespace gnn::pyboost
