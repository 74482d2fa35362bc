// How a host runs a primitive on an Ascend device. Plain C++: it needs neither the toolkit nor MindSpore.
//
// Op is a struct of kernel/common/ops whose Infer() has run and whose arrays, outputs included, are dense and on the
// device. Each file of kernel/ascend/ops instantiates both templates for its own op. Both throw gnn::Error for what
// the kernels cannot take, such as float64, before anything is enqueued.
#pragma once

#include <cstddef>

#include "kernel/ascend/status.h"

namespace gnn::ascend {

// The chip is fixed when the kernels are compiled.
struct Device {
  int cores;  // vector cores
  // Waits for the stream, and reads an int64 of device memory. Only a result with an open length needs it.
  int64_t (*fetch)(void *stream, const void *address) = nullptr;
};

// Depends on shapes, dtypes and attributes only, so the data pointers may be null. It is enough for fewer cores too.
template <class Op>
size_t WorkspaceBytes(const Op &op, const Device &device);

// Enqueues the op's kernels on `stream`, and waits only for a length that is open. `workspace` need not be initialised.
// `status` is the device's status block (status.h).
template <class Op>
void Launch(const Op &op, const Device &device, void *stream, void *workspace, void *status);

}  // namespace gnn::ascend
