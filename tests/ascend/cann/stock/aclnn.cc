// The two phases of an aclnn call, and the handles that it takes.
#include "stock/aclnn.h"

#include <algorithm>
#include <memory>

namespace cann {

using TensorList = std::vector<Tensor *>;

Tensors Passed<Tensors>::Get(const TensorList *list) {
  Tensors tensors;
  if (list == nullptr) return tensors;
  for (const Tensor *tensor : *list) tensors.push_back(*tensor);
  return tensors;
}

void Collect(Operands &operands, const Tensor &tensor) { operands.push_back({tensor}); }
void Collect(Operands &operands, const OptionalTensor &tensor) {
  operands.push_back(tensor ? Tensors{*tensor} : Tensors{});
}
void Collect(Operands &operands, const Tensors &tensors) { operands.push_back(tensors); }

aclError Plan(Executor executor, const Documented &documented, uint64_t *workspace_bytes, Executor **planned) {
  return Answer(executor.name, [&] {
    Operands operands;
    executor.bind(operands);
    CheckDTypes(operands, documented);
    *workspace_bytes = 0;
    *planned = new Executor(executor);
  });
}

aclError Execute(Executor *executor, aclrtStream stream) {
  const std::unique_ptr<Executor> used_up(executor->repeatable ? nullptr : executor);
  return AnswerOnDevice(executor->name, [&] {
    Operands operands;
    const Task compute = executor->bind(operands);
    for (const Tensors &operand : operands) {
      for (const Tensor &tensor : operand) {
        Require(tensor.Size() == 0 || IsDeviceMemory(tensor.data), kInvalidOperand, "a tensor is not on the device");
      }
    }
    LaunchStock(stream, executor->name, operands, compute);
  });
}

template <class T>
aclError Destroy(T *handle) {
  delete handle;
  return ACL_SUCCESS;
}

extern "C" {

Tensor *aclCreateTensor(const int64_t *shape, uint64_t rank, DType dtype, const int64_t *strides, int64_t offset,
                        int /*format*/, const int64_t * /*storage shape*/, uint64_t /*its rank*/, char *data) {
  return new Tensor{dtype, Ints(shape, shape + rank), Ints(strides, strides + rank), offset, data};
}
Scalar *aclCreateScalar(const void *value, DType dtype) { return new Scalar(Load(dtype, value)); }
Ints *aclCreateIntArray(const int64_t *values, uint64_t count) { return new Ints(values, values + count); }
TensorList *aclCreateTensorList(Tensor **tensors, uint64_t count) { return new TensorList(tensors, tensors + count); }

aclError aclDestroyTensor(Tensor *tensor) { return Destroy(tensor); }
aclError aclDestroyScalar(Scalar *scalar) { return Destroy(scalar); }
aclError aclDestroyIntArray(Ints *values) { return Destroy(values); }
aclError aclDestroyAclOpExecutor(Executor *executor) { return Destroy(executor); }
aclError aclDestroyTensorList(TensorList *list) {
  if (list) std::for_each(list->begin(), list->end(), aclDestroyTensor);
  return Destroy(list);
}

aclError aclSetAclOpExecutorRepeatable(Executor *executor) {
  executor->repeatable = true;
  return ACL_SUCCESS;
}

aclError aclSetTensorAddr(Executor *, size_t, Tensor *tensor, char *data) {
  tensor->data = data;
  return ACL_SUCCESS;
}

aclError aclSetDynamicTensorAddr(Executor *executor, size_t argument, size_t position, TensorList *list, char *data) {
  return aclSetTensorAddr(executor, argument, list->at(position), data);
}

aclError aclGetViewShape(const Tensor *tensor, int64_t **shape, uint64_t *rank) {
  *rank = tensor->Rank();
  *shape = new int64_t[*rank];
  std::copy(tensor->shape.begin(), tensor->shape.end(), *shape);
  return ACL_SUCCESS;
}
}

}  // namespace cann
