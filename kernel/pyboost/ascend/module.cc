// ms_ops_gnn._ascend_C. Loading it registers the graph kernels; _ascend.py installs the customize kernels.
#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

PYBIND11_MODULE(_ascend_C, module) {
  py::dict kernels;
#define GNN_EXPORT(Op, Primitive, Dispatch) \
  kernels[#Primitive] = py::capsule(reinterpret_cast<void *>(Customize{Dispatch##Customize}));
  GNN_FOR_EACH_ASCEND_OP(GNN_EXPORT)
#undef GNN_EXPORT
  module.attr("customize_kernels") = kernels;
  module.def("set_immediate_errors", [](bool on) { immediate_errors = on; });
  module.def("raise_on_reads", RaiseOnReads);
  module.def("synchronize", [] {
    try {
      Synchronize();
    } catch (const Error &error) {
      throw py::value_error(error.what());
    }
  });
}

}  // namespace gnn::pyboost
