#include "tests/ascend/module/watched_launch.h"

#include <algorithm>
#include <string>

#include "session.h"
#include "tests/ascend/cann/runtime/runtime.h"
#include "tests/ascend/module/control.h"

namespace gnn::ascend {
namespace {

thread_local model::Session *latest_session = nullptr;
thread_local Cube vendors_cube;

// The model does not see the vendor's operator write. What that leaves out keeps the NaNs that it was filled with.
void LaunchOnCube(const GroupedMatmul &product, void *workspace, int64_t bytes, void *stream) {
  vendors_cube.launch(product, workspace, bytes, stream);
  const int64_t rows = product.transpose_x ? product.groups * product.depth : product.rows;
  latest_session->Define(reinterpret_cast<void *>(product.out), rows * product.columns * SizeOf(product.dtype));
}

template <class Op>
void LaunchInSession(Op op, Device device, void *stream, void *workspace, void *status) {
  model::Session session(stream);
  latest_session = &session;
  vendors_cube = device.cube;
  if (device.cube.launch) device.cube.launch = LaunchOnCube;
  const auto map_bytes = [&](const std::string &name, const void *data, size_t bytes, model::Role role) {
    cann::Require(bytes == 0 || cann::IsDeviceMemory(data), cann::kKernelFault, name + " is not on the device");
    session.Map(name, data, bytes, role);
  };
  std::vector<Shape> shapes;
  const auto map = [&](const char *name, const Array &array, model::Role role) {
    shapes.push_back(array.shape);
    map_bytes(name, array.data, array.Bytes(), role);
  };
  OpTraits<Op>::ForEachArg(op, [&](const char *name, auto &field) {
    if constexpr (std::is_same_v<decltype(field), Array &>) {
      map(name, field, model::Role::kInput);
    } else if constexpr (std::is_same_v<decltype(field), OptionalArray &>) {
      if (field) map(name, *field, model::Role::kInput);
    }
  });
  for (const Array *out : OpTraits<Op>::Outputs(op)) {
    if (out->HasShape()) map("an output", *out, model::Role::kOutput);
  }
  for (SizedArray *out : OpTraits<Op>::SizedOutputs(op)) {
    if (out == nullptr || out->HasShape()) continue;
    out->allocate = [&map, dtype = out->dtype, allocate = out->allocate](const Shape &shape) {
      const Array sized{allocate(shape), dtype, shape};
      map("an output", sized, model::Role::kOutput);
      return sized.data;
    };
  }
  map_bytes("the workspace", workspace, WorkspaceBytes(op, device), model::Role::kWorkspace);
  map_bytes("the status block", status, kStatusBytes, model::Role::kState);
  Launch<Op>(op, device, stream, workspace, status);
  session.Finish();
  if (model_control.logs) cann::Log(OpTraits<Op>::kName, shapes, "\"launches\":" + model::ToJson(session.launches));
}

template <class Op>
void LaunchOnStream(Op op, const Device &device, void *stream, void *workspace, void *status) {
  const auto kernel = [=] { LaunchInSession(op, device, stream, workspace, status); };
  const auto outputs = OpTraits<Op>::Outputs(op);
  const bool waits = !std::all_of(outputs.begin(), outputs.end(), [](const Array *out) { return out->HasShape(); });
  // The host code of an op that waits for a length cannot be put off, so it runs once the stream is empty.
  const aclError error = cann::AnswerOnDevice(OpTraits<Op>::kName, [&] {
    cann::Require(!model_control.launches_fail, cann::kInvalidArgument, "the kernel cannot be launched");
    cann::Launch(stream, OpTraits<Op>::kName, waits ? cann::Task([] {}) : kernel);
    if (waits && !cann::IsCapturing(stream)) cann::Progress(stream);
  });
  if (waits && error == ACL_SUCCESS) kernel();
}

}  // namespace

#define GNN_DEFINE(Op, Primitive, Dispatch)                                                      \
  void Launch(const Op &op, const Device &device, void *stream, void *workspace, void *status) { \
    LaunchOnStream(op, device, stream, workspace, status);                                       \
  }
GNN_FOR_EACH_ASCEND_OP(GNN_DEFINE)
#undef GNN_DEFINE

}  // namespace gnn::ascend
