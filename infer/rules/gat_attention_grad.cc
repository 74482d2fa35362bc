#include "kernel/common/ops/gat_attention_grad.h"

#include "infer/rules/checks.h"
#include "kernel/common/ops/gat_attention.h"

namespace gnn {

void GatAttentionGrad::Infer() {
  GatAttention forward;
  forward.x = x, forward.score_src = score_src, forward.score_dst = score_dst;
  forward.indptr = indptr, forward.indices = indices, forward.edge_scale = edge_scale;
  forward.t_indptr = t_indptr, forward.t_indices = t_indices, forward.t_perm = t_perm;
  forward.caller = caller;
  forward.Infer();

  const Checker check(caller);
  check.SameDType("grad", grad, "x", x.dtype);
  check.HasShape("grad", grad, forward.out.shape);
  check.Output(x_grad, x.dtype, x.shape);
  check.Output(src_grad, x.dtype, score_src.shape);
  check.Output(dst_grad, x.dtype, score_dst.shape);
}

}  // namespace gnn
