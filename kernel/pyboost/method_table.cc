// Where MindSpore does not export the table, only the function that reads it, that function's callers are given ours.
#include "kernel/pyboost/method_table.h"

#include <string>

#include "ir/dtype/type_id.h"
#include "kernel/pyboost/imports.h"
#include "kernel/pyboost/mindspore.h"

namespace gnn::pyboost {
namespace {

// mindspore::pipeline::Resource::GetMethodPtr. The name holds the arguments' types, so another signature is not found.
constexpr char kGetMethod[] = "_ZN9mindspore8pipeline8Resource12GetMethodPtrERKNS_6TypeIdERKSs";

void *g_get_stock_method = nullptr;
// It lives as long as the process, so that no destructor needs the GIL.
pybind11::handle g_lookup;

mindspore::Any GetMethod(const mindspore::TypeId &type, const std::string &name) {
  mindspore::Any stock = reinterpret_cast<decltype(&GetMethod)>(g_get_stock_method)(type, name);
  if (!stock.empty() || type != mindspore::kObjectTypeTensorType) return stock;
  const pybind11::gil_scoped_acquire locked;
  const auto function = g_lookup(name).cast<std::string>();
  return function.empty() ? mindspore::Any() : mindspore::Any(function);
}

}  // namespace

bool ExtendMethodTable(const pybind11::iterable &names, pybind11::function lookup) {
  if (auto *const table = TensorMethodTable()) {
    for (const auto name : names) table->emplace(name.cast<std::string>(), lookup(name).cast<std::string>());
    return true;
  }
  g_lookup = lookup.release();
  return RedirectImports(kGetMethod, reinterpret_cast<void *>(GetMethod), &g_get_stock_method);
}

}  // namespace gnn::pyboost
