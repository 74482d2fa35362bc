#include "kernel/common/ops/masked_norm_grad.h"

#include <cmath>

#include "kernel/cpu/engine/statistics/columns.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// In training, what the batch's statistics take back is removed: grad's mean, and its part along x.
template <class T>
void ProjectRow(const T *grad, const T *x, const T *centre, const T *along, const T *offset, const T *scale,
                T *__restrict out, int64_t width) {
  for (int64_t j = 0; j < width; ++j) out[j] = (grad[j] - offset[j] - (x[j] - centre[j]) * along[j]) * scale[j];
}

template <class T>
void ScaleRow(const T *grad, const T *scale, T *__restrict out, int64_t width) {
  for (int64_t j = 0; j < width; ++j) out[j] = grad[j] * scale[j];
}

template <class T>
void Differentiate(const MaskedNormGrad &op) {
  const MaskedRows<T> in(op.x, op.mask);
  const T *grad = op.grad.As<T>();
  const Columns batch = SumColumns<true>(in, grad, op.is_training ? nullptr : op.mean.As<T>());
  const double count = std::max<int64_t>(batch.count, 1);
  const Buffer<T> centre(in.width), along(in.width), offset(in.width), scale(in.width);
  for (int64_t j = 0; j < in.width; ++j) {
    const double variance = op.is_training ? batch.squares[j] / count : op.variance.As<T>()[j];
    const double inverse = batch.count > 0 ? 1 / std::sqrt(variance + op.eps) : 0;
    const double part = batch.products[j] * inverse * inverse / count;
    centre[j] = batch.mean[j];
    along[j] = part;
    offset[j] = batch.grads[j] / count + (centre[j] - batch.mean[j]) * part;
    scale[j] = op.weight.As<T>()[j] * inverse;
    op.weight_grad.As<T>()[j] = batch.products[j] * inverse;
    op.bias_grad.As<T>()[j] = batch.grads[j];
    op.slope.As<T>()[j] = op.is_training ? inverse / count : 0;
  }
  T *out = op.x_grad.As<T>();
  in.Write(out, 3, [&](int64_t at) {
    if (!op.is_training) return ScaleRow(grad + at, scale.get(), out + at, in.width);
    ProjectRow(grad + at, in.x + at, centre.get(), along.get(), offset.get(), scale.get(), out + at, in.width);
  });
}

}  // namespace

GNN_CPU_KERNEL(MaskedNormGrad, op) {
  if (op.x.shape[1] > 0) WithFloatAccumulator(op.x.dtype, [&](auto zero) { Differentiate<decltype(zero)>(op); });
}

}  // namespace gnn::cpu::GNN_ISA
