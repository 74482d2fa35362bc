#include "kernel/common/ops/masked_norm.h"

#include <cmath>

#include "kernel/cpu/engine/statistics/columns.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class T>
void NormalizeRow(const T *x, const T *centre, const T *scale, const T *shift, T *__restrict out, int64_t width) {
  for (int64_t j = 0; j < width; ++j) out[j] = (x[j] - centre[j]) * scale[j] + shift[j];
}

template <class T>
void Normalize(const MaskedNorm &op) {
  const MaskedRows<T> in(op.x, op.mask);
  const Columns batch = op.is_training ? SumColumns<false>(in) : Columns{};
  const Buffer<T> centre(in.width), scale(in.width), shift(in.width);
  for (int64_t j = 0; j < in.width; ++j) {
    const double old_mean = op.running_mean.As<T>()[j], old_variance = op.running_var.As<T>()[j];
    const double mean = batch.count > 0 ? batch.mean[j] : old_mean;
    const double variance = batch.count > 0 ? batch.squares[j] / batch.count : old_variance;
    const double factor = op.weight.As<T>()[j] / std::sqrt(variance + op.eps);
    centre[j] = mean;
    scale[j] = factor;
    shift[j] = op.bias.As<T>()[j] + (centre[j] - mean) * factor;
    const auto moved = [&](double old, double target) { return old + op.momentum * (target - old); };
    op.mean.As<T>()[j] = batch.count > 1 ? moved(old_mean, mean) : old_mean;
    op.variance.As<T>()[j] = batch.count > 1 ? moved(old_variance, batch.squares[j] / (batch.count - 1)) : old_variance;
  }
  T *out = op.out.As<T>();
  in.Write(out, 2,
           [&](int64_t at) { NormalizeRow(in.x + at, centre.get(), scale.get(), shift.get(), out + at, in.width); });
}

}  // namespace

GNN_CPU_KERNEL(MaskedNorm, op) {
  if (op.x.shape[1] > 0) WithFloatAccumulator(op.x.dtype, [&](auto zero) { Normalize<decltype(zero)>(op); });
}

}  // namespace gnn::cpu::GNN_ISA
