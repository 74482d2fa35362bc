// cmake/CpuKernels.cmake turns fused multiply-adds off for this file: engine/farthest/tree.h says why.
#include "kernel/common/points/completed.h"
#include "kernel/common/points/farthest.h"
#include "kernel/cpu/engine/clouds/clouds.h"
#include "kernel/cpu/engine/farthest/sampler.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// About what one coordinate costs, from building to the last sample.
constexpr int64_t kBytesEach = 256;

// first[i] is where the samples of clouds[i] go.
template <class T, int kDims>
void SampleClouds(const PaddedFps &op, const Coordinates &x, const std::vector<Cloud> &clouds,
                  const std::vector<int64_t> &first, const Indices &out) {
  // The tasks share the points evenly, and each takes the clouds that start in its share. One cloud is one task, which
  // leaves the threads to its sampler.
  const int64_t tasks = clouds.size() == 1 ? 1 : TaskCount(x.points * std::max<int64_t>(x.dims, 1) * kBytesEach);
  ParallelFor(tasks, [&](int64_t task) {
    const int64_t begin = x.points * task / tasks, end = x.points * (task + 1) / tasks;
    const auto is_earlier = [&](const Cloud &cloud) { return cloud.begin < begin; };
    FarthestSampler<T, kDims> sampler(x.dims);
    std::vector<int64_t> rows;
    for (size_t i = std::partition_point(clouds.begin(), clouds.end(), is_earlier) - clouds.begin();
         i < clouds.size() && clouds[i].begin < end; ++i) {
      const Cloud &cloud = clouds[i];
      const int64_t count = first[i + 1] - first[i];
      const int64_t start = op.seed ? RandomStart(Indices(*op.seed)[0], cloud.number, cloud.size()) : 0;
      rows.resize(count);
      sampler.Sample(x.As<T>() + cloud.begin * x.dims, cloud.size(), start, count, rows.data());
      for (int64_t &row : rows) row += cloud.begin;
      out.Write(first[i], count, rows.data());
    }
  });
}

}  // namespace

GNN_CPU_KERNEL(PaddedFps, op) {
  const RealRows real(op.x.shape[0], op.batch, op.ignore_negative);
  const Coordinates x(op.caller, "x", op.x, real);
  const std::vector<Cloud> clouds = CloudsOf(op.caller, "batch", op.batch, real);
  const Quota quota{op.numerator, op.denominator, op.count.value_or(kByRatio)};
  std::vector<int64_t> first{0};
  for (const Cloud &cloud : clouds) first.push_back(first.back() + quota.Of(cloud.size()));

  const Array result = SizeResult(op.caller, op.out, 0, first.back());
  const Indices out(result);
  out.Visit([&](auto *rows) { std::fill(rows + first.back(), rows + out.count, -1); });
  if (first.back() == 0) return;
  const auto sample = x.is_double   ? SampleClouds<double, 0>
                      : x.dims == 3 ? SampleClouds<float, 3>
                                    : SampleClouds<float, 0>;
  sample(op, x, clouds, first, out);
  real.Renumber(result, 0, first.back());
}

GNN_CPU_KERNEL(Fps, op) { Compute(Completed(op)); }

}  // namespace gnn::cpu::GNN_ISA
