// Where MindSpore does not export the table, only the function that reads it, that function's callers are given ours.
#include "kernel/pyboost/hooks/method_table.h"

#include <map>
#include <string>

#include "ir/dtype/type_id.h"
#include "kernel/pyboost/hooks/imports.h"
#include "kernel/pyboost/mindspore.h"

namespace gnn::pyboost {
namespace {

// mindspore::pipeline::Resource::GetMethodPtr. The name holds the arguments' types, so another signature is not found.
constexpr char kGetMethod[] = "_ZN9mindspore8pipeline8Resource12GetMethodPtrERKNS_6TypeIdERKSs";
constexpr char kGetAttribute[] = "_ZN9mindspore8pipeline8Resource10GetAttrPtrERKNS_6TypeIdERKSs";

void *g_get_stock_method = nullptr, *g_get_stock_attribute = nullptr;
std::map<std::string, std::string> g_tuple_attributes;
// It lives as long as the process, so that no destructor needs the GIL.
pybind11::handle g_lookup;

mindspore::Any GetMethod(const mindspore::TypeId &type, const std::string &name) {
  mindspore::Any stock = reinterpret_cast<decltype(&GetMethod)>(g_get_stock_method)(type, name);
  if (!stock.empty() || type != mindspore::kObjectTypeTensorType) return stock;
  const pybind11::gil_scoped_acquire locked;
  const auto function = g_lookup(name).cast<std::string>();
  return function.empty() ? mindspore::Any() : mindspore::Any(function);
}

mindspore::Any GetAttribute(const mindspore::TypeId &type, const std::string &name) {
  mindspore::Any stock = reinterpret_cast<decltype(&GetAttribute)>(g_get_stock_attribute)(type, name);
  if (!stock.empty() || type != mindspore::kObjectTypeTuple) return stock;
  const auto found = g_tuple_attributes.find(name);
  return found == g_tuple_attributes.end() ? mindspore::Any() : mindspore::Any(found->second);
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

bool AddTupleAttributes(const pybind11::dict &functions) {
  for (const auto &[name, function] : functions) {
    g_tuple_attributes[name.cast<std::string>()] = function.cast<std::string>();
  }
  if (auto *const table = TupleAttributeTable()) {
    for (const auto &[name, function] : g_tuple_attributes) table->emplace(name, function);
    return true;
  }
  return g_get_stock_attribute ||
         RedirectImports(kGetAttribute, reinterpret_cast<void *>(GetAttribute), &g_get_stock_attribute);
}

}  // namespace gnn::pyboost
