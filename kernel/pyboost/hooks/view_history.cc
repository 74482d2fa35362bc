#include "kernel/pyboost/hooks/view_history.h"

#include <string>

#include "kernel/pyboost/hooks/imports.h"
#include "kernel/pyboost/mindspore.h"

namespace gnn::pyboost {
namespace {

using mindspore::ValueTuplePtr;
using mindspore::device::DeviceType;
using mindspore::kernel::pyboost::OpRunStatus;
using mindspore::tensor::TensorPtr;

void *g_stock_dense_tensor = nullptr, *g_stock_dense_tuple = nullptr, *g_stock_concat = nullptr;

bool IsCopyDifferentiated(DeviceType device) { return device == DeviceType::kCPU && OpRunStatus::Get().RequireGrad(); }

TensorPtr DenseTensor(DeviceType device, const TensorPtr &tensor) {
  if (!IsCopyDifferentiated(device) || tensor->storage_info() == nullptr) {
    return reinterpret_cast<decltype(&DenseTensor)>(g_stock_dense_tensor)(device, tensor);
  }
  OpRunStatus::Get().set_run_info(mindspore::kernel::pyboost::OpStatus(true, device));
  return mindspore::kernel::pyboost::contiguous(tensor);
}

ValueTuplePtr DenseTuple(DeviceType device, const ValueTuplePtr &tuple) {
  if (!IsCopyDifferentiated(device)) return reinterpret_cast<decltype(&DenseTuple)>(g_stock_dense_tuple)(device, tuple);
  mindspore::ValuePtrList values = tuple->value();
  for (mindspore::ValuePtr &value : values) {
    if (const auto tensor = value->cast<TensorPtr>()) value = DenseTensor(device, tensor);
  }
  return std::make_shared<mindspore::ValueTuple>(values);
}

TensorPtr Concat(const ValueTuplePtr &parts, const mindspore::Int64ImmPtr &axis) {
  const auto status = OpRunStatus::Get().op_status();
  const ValueTuplePtr dense = DenseTuple(OpRunStatus::Get().device_target(), parts);
  OpRunStatus::Get().set_run_info(mindspore::kernel::pyboost::OpStatus(status));
  return reinterpret_cast<decltype(&Concat)>(g_stock_concat)(dense, axis);
}

}  // namespace

bool KeepViewHistory() {
  // The two overloads of mindspore::runtime::ValueConverter::ContiguousTensorValue.
  const std::string name =
      "_ZN9mindspore7runtime14ValueConverter21ContiguousTensorValueENS_6device10DeviceTypeERKSt10shared_ptrINS_";
  return RedirectImports((name + "6tensor6TensorEE").c_str(), reinterpret_cast<void *>(DenseTensor),
                         &g_stock_dense_tensor) &&
         RedirectImports((name + "10ValueTupleEE").c_str(), reinterpret_cast<void *>(DenseTuple),
                         &g_stock_dense_tuple) &&
         RedirectImports("_ZN9mindspore6kernel7pyboost6concatERKSt10shared_ptrINS_10ValueTupleEERKS2_INS_8Int64ImmEE",
                         reinterpret_cast<void *>(Concat), &g_stock_concat);
}

}  // namespace gnn::pyboost
