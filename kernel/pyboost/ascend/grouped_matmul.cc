// Its library moves between releases and may not be installed, so it is looked up and not linked.
#include "kernel/pyboost/ascend/grouped_matmul.h"

#include <dlfcn.h>

#include <vector>

#include "kernel/pyboost/ascend/acl.h"

namespace gnn::pyboost {
namespace {

using Handle = void *;

template <class Function>
bool Find(Function *&function, const char *name) {
  for (const char *library : {"libnnopbase.so", "libopapi_transformer.so", "libopapi.so"}) {
    void *opened = dlopen(library, RTLD_LAZY);
    function = opened ? reinterpret_cast<Function *>(dlsym(opened, name)) : nullptr;
    if (function) return true;
  }
  return false;
}

Handle (*aclCreateTensor)(const int64_t *shape, uint64_t rank, int dtype, const int64_t *strides, int64_t offset,
                          int format, const int64_t *storage_shape, uint64_t storage_rank, void *data);
Handle (*aclCreateTensorList)(const Handle *tensors, uint64_t count);
aclError (*aclDestroyTensor)(Handle);
aclError (*aclDestroyTensorList)(Handle);
aclError (*aclSetAclOpExecutorRepeatable)(Handle);
aclError (*aclDestroyAclOpExecutor)(Handle);
aclError (*aclnnGroupedMatmulV4GetWorkspaceSize)(Handle x, Handle weight, Handle, Handle, Handle, Handle, Handle,
                                                 Handle, Handle group_list, Handle, Handle, Handle, int64_t split_item,
                                                 int64_t group_type, int64_t group_list_type, int64_t activation,
                                                 Handle out, Handle, Handle, uint64_t *workspace_bytes,
                                                 Handle *executor);
aclError (*aclnnGroupedMatmulV4)(void *workspace, uint64_t workspace_bytes, Handle executor, aclrtStream stream);

// A dense array of shape `stored`, or its view with the last two axes exchanged.
Handle NewTensor(uint64_t address, DType dtype, const Shape &stored, bool is_transposed = false) {
  constexpr int kNd = 2;
  const int type = dtype == DType::kFloat32 ? 0 : dtype == DType::kFloat16 ? 1 : dtype == DType::kInt64 ? 9 : 27;
  const size_t rank = stored.size();
  Shape shape = stored, strides(rank, 1);
  for (size_t axis = rank - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * stored[axis];
  if (is_transposed) std::swap(shape[rank - 1], shape[rank - 2]), std::swap(strides[rank - 1], strides[rank - 2]);
  return aclCreateTensor(shape.data(), rank, type, strides.data(), 0, kNd, stored.data(), rank,
                         reinterpret_cast<void *>(address));
}

// The first of the call's two phases. A list owns its tensors.
class PlannedProduct {
 public:
  explicit PlannedProduct(const ascend::GroupedMatmul &p) {
    constexpr int64_t kOneResult = 3, kByRows = 0, kBySummedAxis = 2, kEnds = 0, kNoActivation = 0;
    const Shape per_row{p.rows, p.columns}, per_group{p.groups, p.depth, p.columns};
    const Shape weight = p.transpose_x ? per_row : p.transpose_weight ? Shape{p.groups, p.columns, p.depth} : per_group;
    const Handle tensors[] = {NewTensor(p.x, p.dtype, {p.rows, p.depth}, p.transpose_x),
                              NewTensor(p.weight, p.dtype, weight, p.transpose_weight),
                              NewTensor(p.out, p.dtype, p.transpose_x ? per_group : per_row)};
    for (const Handle &tensor : tensors) lists_.push_back(aclCreateTensorList(&tensor, 1));
    ends_ = NewTensor(p.ends, DType::kInt64, {p.groups});
    error = aclnnGroupedMatmulV4GetWorkspaceSize(lists_[0], lists_[1], nullptr, nullptr, nullptr, nullptr, nullptr,
                                                 nullptr, ends_, nullptr, nullptr, nullptr, kOneResult,
                                                 p.transpose_x ? kBySummedAxis : kByRows, kEnds, kNoActivation,
                                                 lists_[2], nullptr, nullptr, &workspace_bytes, &executor);
  }
  PlannedProduct(const PlannedProduct &) = delete;
  ~PlannedProduct() {
    for (const Handle list : lists_) aclDestroyTensorList(list);
    aclDestroyTensor(ends_);
  }

  aclError error;
  uint64_t workspace_bytes = 0;
  Handle executor = nullptr;

 private:
  std::vector<Handle> lists_;
  Handle ends_;
};

int64_t WorkspaceOfProduct(const ascend::GroupedMatmul &product) {
  const PlannedProduct planned(product);
  if (planned.error != ACL_SUCCESS) return -1;
  // The second phase would free the executor. Only a repeatable one can be freed without it.
  if (aclSetAclOpExecutorRepeatable(planned.executor) == ACL_SUCCESS) aclDestroyAclOpExecutor(planned.executor);
  return static_cast<int64_t>(planned.workspace_bytes);
}

void LaunchProduct(const ascend::GroupedMatmul &product, void *workspace, int64_t bytes, void *stream) {
  const PlannedProduct planned(product);
  CheckAcl(planned.error, "aclnnGroupedMatmulV4GetWorkspaceSize");
  if (planned.workspace_bytes > static_cast<uint64_t>(bytes)) {
    throw std::runtime_error("ms_ops_gnn: aclnnGroupedMatmulV4 needs more workspace than it asked for");
  }
  GNN_ACL(aclnnGroupedMatmulV4, bytes > 0 ? workspace : nullptr, planned.workspace_bytes, planned.executor, stream);
}

}  // namespace

ascend::Cube FindCube() {
#define GNN_FIND(function) Find(function, #function)
  const bool is_found = GNN_FIND(aclCreateTensor) && GNN_FIND(aclCreateTensorList) && GNN_FIND(aclDestroyTensor) &&
                        GNN_FIND(aclDestroyTensorList) && GNN_FIND(aclSetAclOpExecutorRepeatable) &&
                        GNN_FIND(aclDestroyAclOpExecutor) && GNN_FIND(aclnnGroupedMatmulV4GetWorkspaceSize) &&
                        GNN_FIND(aclnnGroupedMatmulV4);
#undef GNN_FIND
  return is_found ? ascend::Cube{WorkspaceOfProduct, LaunchProduct} : ascend::Cube{};
}

}  // namespace gnn::pyboost
