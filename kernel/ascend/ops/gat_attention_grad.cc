#include "kernel/common/ops/gat_attention_grad.h"

#include "kernel/ascend/stages/attention_pass.h"
#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/spread.h"
#include "kernel/ascend/stages/transpose.h"
#include "kernel/common/error.h"

namespace gnn::ascend {

void Enqueue(const GatAttentionGrad &op, Job &job) {
  constexpr int32_t kBlock = 8;
  job.RequireDType("x", op.x);
  const int64_t columns = op.x.shape[0], heads = op.x.shape[1];
  if (op.x.shape[2] > kMostHeadColumns) {
    FailValue(op.caller, "a fused gradient takes at most ", kMostHeadColumns, " features a head, got ", op.x.shape[2]);
  }
  const auto features = static_cast<int32_t>(op.x.shape[2]);
  const Segments graph = CheckGraph(job, op.indptr, op.indices, columns, op.t_indptr);
  const Transposed transposed =
      TransposeOf(job, graph, op.indices, columns, op.t_indptr, op.t_indices, op.t_perm, /*has_sound_offsets=*/true);
  if (heads == 0 || features == 0) {
    FillWithZeros(job, MatrixOf(op.src_grad));
    return FillWithZeros(job, MatrixOf(op.dst_grad));
  }

  AttentionPass pass{};
  pass.groups = GroupHeads(heads, features);
  pass.negative_slope = static_cast<float>(op.negative_slope);
  const int32_t wide = pass.groups.heads * pass.groups.columns;
  const auto table = [&](int64_t rows, int64_t width) {
    return job.NewMatrix(DType::kFloat32, pass.groups.groups, rows, width);
  };
  pass.sources = table(columns, wide + kBlock);
  pass.targets = table(graph.count, wide + kTargetBlocks * kBlock);
  std::vector<HeadMove> inputs = {{MatrixOf(op.x), pass.sources, 0, features},
                                  {MatrixOf(op.score_src), pass.sources, wide, 0},
                                  {MatrixOf(op.grad), pass.targets, 0, features},
                                  {MatrixOf(op.score_dst), pass.targets, wide, 0}};
  if (op.edge_scale) {
    pass.scales = table(graph.length, kBlock);
    inputs.push_back({MatrixOf(op.edge_scale), pass.scales, 0, 0});
  }
  MoveHeads(job, pass.groups, inputs, /*into_tables=*/true);

  pass.segments = graph;
  pass.others = IndexOf(op.indices);
  Enqueue(pass, job);

  pass.segments = transposed.segments;
  pass.others = transposed.rows;
  pass.edges = transposed.order;
  pass.source_grads = table(columns, wide + kBlock);
  Enqueue(pass, job);

  MoveHeads(job, pass.groups,
            {{MatrixOf(op.x_grad), pass.source_grads, 0, features},
             {MatrixOf(op.src_grad), pass.source_grads, wide, 0},
             {MatrixOf(op.dst_grad), pass.targets, wide + kScoreGradBlock * kBlock, 0}},
            /*into_tables=*/false);
}

GNN_ASCEND_OP(GatAttentionGrad);

}  // namespace gnn::ascend
