// How a host runs a primitive on an Ascend device. Plain C++: it needs neither the toolkit nor MindSpore.
//
// Op is a struct of kernel/common/ops whose Infer() has run and whose arrays, outputs included, are dense and on the
// device. Each file of kernel/ascend/ops instantiates both templates for its own op. Both throw gnn::Error for what
// the kernels cannot take, such as float64, before anything is enqueued.
#pragma once

#include <cstddef>

#include "kernel/ascend/status.h"
#include "kernel/common/array.h"

namespace gnn::ascend {

// A call of the vendor's grouped matrix product, which runs on the cube unit. Group g is the rows from ends[g - 1], or
// 0, to ends[g], an int64. The shapes are SegmentMatmul's, with x [rows, depth] and `columns` in the result.
struct GroupedMatmul {
  DType dtype;
  uint64_t x, weight, ends, out;
  int64_t rows, depth, columns, groups;
  bool transpose_x, transpose_weight;
};

struct Cube {
  // The workspace that it needs, or -1 if the vendor's library lacks it or refuses. It reads no address.
  int64_t (*workspace_bytes)(const GroupedMatmul &product) = nullptr;
  void (*launch)(const GroupedMatmul &product, void *workspace, int64_t bytes, void *stream) = nullptr;
};

// The chip is fixed when the kernels are compiled.
struct Device {
  int cores;  // vector cores
  // Waits for the stream, and reads an int64 of device memory. Only a result with an open length needs it.
  int64_t (*fetch)(void *stream, const void *address) = nullptr;
  Cube cube = {};
};

// Depends on shapes, dtypes and attributes only, so the data pointers may be null. It is enough for fewer cores too.
template <class Op>
size_t WorkspaceBytes(const Op &op, const Device &device);

// Enqueues the op's kernels on `stream`, and waits only for a length that is open. `workspace` need not be initialised.
// `status` is the device's status block (status.h).
template <class Op>
void Launch(const Op &op, const Device &device, void *stream, void *workspace, void *status);

}  // namespace gnn::ascend
