// Points are taken in blocks, beside tables that repeat each axis's values, so that every loop runs along memory
// whatever the number of axes.
#include "kernel/common/ops/grid_cluster.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "kernel/common/points/voxels.h"
#include "kernel/cpu/engine/clouds/clouds.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kBlockElements = 512;

int64_t BlockRows(int64_t dims) { return std::max<int64_t>(kBlockElements / dims, 1); }

// One value for each axis, or for all; none if the argument is absent.
template <class T>
std::vector<T> ValuesOf(const std::string &caller, const char *name, const OptionalArray &given) {
  if (!given) return {};
  const Array flat{given->data, given->dtype, {given->Count()}};
  const Coordinates values(caller, name, flat);
  if (values.is_double) return {values.As<double>(), values.As<double>() + values.points};
  return {values.As<float>(), values.As<float>() + values.points};
}

template <class T>
void FindExtremes(const Coordinates &pos, std::vector<VoxelAxis<T>> &axes) {
  const int64_t dims = pos.dims, block = BlockRows(dims) * dims;
  const T *const x = pos.As<T>();
  for (int64_t axis = 0; axis < dims; ++axis) axes[axis].lowest = axes[axis].highest = x[axis];
  std::mutex mutex;
  ParallelRanges(pos.points, dims * sizeof(T), [&](int64_t begin, int64_t end) {
    std::vector<T> low(x + begin * dims, x + std::min(begin * dims + block, end * dims)), high = low;
    for (int64_t at = begin * dims; at < end * dims; at += block) {
      for (int64_t i = 0, count = std::min(block, end * dims - at); i < count; ++i) {
        const T value = x[at + i];
        low[i] = value < low[i] ? value : low[i];
        high[i] = value > high[i] ? value : high[i];
      }
    }
    const std::lock_guard lock(mutex);
    for (size_t i = 0; i < low.size(); ++i) {
      VoxelAxis<T> &axis = axes[i % dims];
      axis.lowest = std::min(axis.lowest, low[i]);
      axis.highest = std::max(axis.highest, high[i]);
    }
  });
}

template <class T>
void Number(const GridCluster &op, const Coordinates &pos) {
  const std::vector<T> size = ValuesOf<T>(op.caller, "size", op.size);
  const std::vector<T> start = ValuesOf<T>(op.caller, "start", op.start), end = ValuesOf<T>(op.caller, "end", op.end);
  int64_t *const out = op.out.As<int64_t>();
  if (op.pos.Count() == 0) return std::fill(out, out + pos.points, 0);

  const int64_t dims = pos.dims, rows = std::min(BlockRows(dims), pos.points);
  std::vector<VoxelAxis<T>> axes(dims);
  FindExtremes(pos, axes);
  std::vector<T> starts(rows * dims), sizes(rows * dims);
  std::vector<int64_t> strides(rows * dims);
  VoxelGrid grid;
  for (int64_t number = 0; number < dims; ++number) {
    VoxelAxis<T> &axis = axes[number];
    axis.size = size[number % size.size()];
    axis.start = op.start ? start[number % start.size()] : axis.lowest;
    axis.end = op.end ? end[number % end.size()] : axis.highest;
    for (int64_t i = number; i < rows * dims; i += dims) {
      starts[i] = axis.start, sizes[i] = axis.size, strides[i] = grid.stride();
    }
    if (const VoxelFault fault = grid.Add(axis); fault != VoxelFault::kNone) {
      FailVoxels(op.caller, fault, number, axis.size);
    }
  }

  ParallelRanges(pos.points, dims * sizeof(T) + 8, [&, dims](int64_t first, int64_t last) {
    const Buffer<int64_t> scratch(rows * dims);
    int64_t *__restrict const terms = scratch.get();
    for (; first < last; first += rows) {
      const int64_t count = std::min(rows, last - first), elements = count * dims;
      const T *const x = pos.As<T>() + first * dims;
      for (int64_t i = 0; i < elements; ++i)
        terms[i] = static_cast<int64_t>((x[i] - starts[i]) / sizes[i]) * strides[i];
      for (int64_t row = 0; row < count; ++row) out[first + row] = terms[row * dims];
      for (int64_t axis = 1; axis < dims; ++axis) {
        for (int64_t row = 0; row < count; ++row) out[first + row] += terms[row * dims + axis];
      }
    }
  });
}

}  // namespace

GNN_CPU_KERNEL(GridCluster, op) {
  const Coordinates pos(op.caller, "pos", op.pos);
  pos.is_double ? Number<double>(op, pos) : Number<float>(op, pos);
}

}  // namespace gnn::cpu::GNN_ISA
