// One call of a primitive, as the host code of its stages sees it.
#pragma once

#include <cstdint>
#include <string>

#include "kernel/ascend/host/views.h"
#include "kernel/ascend/launch.h"
#include "kernel/common/sized_array.h"

namespace gnn::ascend {

constexpr int64_t CeilDiv(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr int64_t RoundUp(int64_t value, int64_t multiple) { return CeilDiv(value, multiple) * multiple; }

// An op's host code runs first as a rehearsal, which sizes the workspace and throws for what the kernels cannot take,
// and then live.
class Job {
 public:
  Job(const std::string &caller, const Device &device);
  Job(const std::string &caller, const Device &device, void *stream, void *workspace, void *status);

  const std::string &caller() const { return caller_; }
  bool live() const { return live_; }
  void *stream() const { return stream_; }
  uint64_t status() const { return status_; }
  const Cube &cube() const { return device_.cube; }
  int64_t workspace_bytes() const { return used_; }

  // How many cores to launch, so that each gets about `grain` units of `work` or more.
  uint32_t Cores(int64_t work, int64_t grain) const;

  // Uninitialised workspace.
  IndexArray NewIndex(const Shape &shape);
  IndexArray NewShortIndex(const Shape &shape);  // of int32
  Matrix NewMatrix(DType dtype, int64_t lanes, int64_t rows, int64_t features);

  // Waits for the kernels so far, and gives the first entry of a NewIndex. A rehearsal gets 0.
  int64_t Fetch(const IndexArray &index) const;
  // As in kernel/common/sized_array.h. A rehearsal allocates nothing.
  Array SizeResult(const SizedArray &result, int64_t axis, int64_t count) const;

  // Throws for a dtype that the chips lack.
  void RequireDType(const char *name, const Array &array) const;
  // Throws unless the positions along an axis fit the 32 bits that they have in UB.
  void RequireShortAxis(const char *what, int64_t length) const;

 private:
  uint64_t Allocate(int64_t element_bytes, const Shape &shape);

  const std::string &caller_;
  Device device_;
  bool live_ = false;
  void *stream_ = nullptr;
  uint64_t workspace_ = 0;
  uint64_t status_ = 0;
  int64_t used_ = 0;
};

template <class Op>
size_t WorkspaceBytes(const Op &op, const Device &device) {
  Job rehearsal(op.caller, device);
  Enqueue(op, rehearsal);
  return rehearsal.workspace_bytes();
}

template <class Op>
void Launch(const Op &op, const Device &device, void *stream, void *workspace, void *status) {
  WorkspaceBytes(op, device);
  Job job(op.caller, device, stream, workspace, status);
  Enqueue(op, job);
}

// Defines launch.h's functions for an op, from its `void Enqueue(const Op &, Job &)`.
#define GNN_ASCEND_OP(Op)                                     \
  template size_t WorkspaceBytes(const Op &, const Device &); \
  template void Launch(const Op &, const Device &, void *, void *, void *)

}  // namespace gnn::ascend
