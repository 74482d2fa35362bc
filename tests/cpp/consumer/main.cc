#include <cstdio>
#include <vector>

#include "kernel/common/ops/segment_reduce.h"
#include "kernel/cpu/run.h"

int main() {
  std::vector<float> src{1, 6, 3, 2, 5, 4, 0, 9};
  std::vector<int32_t> indptr{0, 2, 2, 4};

  gnn::SegmentReduce op;
  op.src = {src.data(), gnn::DType::kFloat32, {4, 2}};
  op.index = {indptr.data(), gnn::DType::kInt32, {4}};
  op.layout = gnn::Layout::kCsr;
  op.reduce = gnn::Reduce::kMax;
  op.Infer();

  std::vector<float> out(op.out.Count());
  op.out.data = out.data();
  gnn::cpu::Run(op);

  for (const float value : out) std::printf("%g ", value);
  std::printf("\n");
  return out == std::vector<float>{3, 6, 0, 0, 5, 9} ? 0 : 1;
}
