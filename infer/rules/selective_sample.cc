#include "kernel/common/ops/selective_sample.h"

#include "infer/rules/graphs.h"
#include "kernel/common/drawing/subgraph.h"

namespace gnn {
namespace {

void CheckFanouts(const Checker &check, const SelectiveSample &op) {
  const auto count = static_cast<int64_t>(op.num_neighbors.size()), each = FanoutsOfHop(op);
  check.Require(op.num_types >= 0 && count % each == 0, "num_neighbors has ", count,
                " entries, which is no multiple of num_types = ", op.num_types);
  check.Require(op.num_types == 0 || op.edge_type, "num_neighbors has a fan-out for each type, which needs edge_type");
  for (int64_t i = 0; i < count; ++i) {
    const int64_t fanout = op.num_neighbors[i];
    if (fanout >= -1 || fanout == kAnyValue) continue;
    FailValue(op.caller, "num_neighbors[", i / each, op.num_types == 0 ? "" : "][" + Text(i % each), "] = ", fanout,
              " is negative, and only -1 takes all");
  }
}

void CheckSampleTimes(const Checker &check, const SelectiveSample &op, const GraphSize &graph) {
  if (!TimesOf(op)) {
    check.Require(!op.seed_time, "seed_time needs edge_time or node_time");
    check.Require(!op.takes_last, "temporal_strategy=\"last\" needs edge_time or node_time");
    return;
  }
  const char *name = op.node_time ? "node_time" : "edge_time";
  const Array &times = *TimesOf(op);
  check.Require(!op.edge_time || !op.node_time, "give edge_time or node_time, not both");
  check.Require(op.disjoint, name, " needs disjoint=True, since each seed has a time of its own");
  const bool is_float = times.dtype == DType::kFloat32 || times.dtype == DType::kFloat64;
  if (!is_float && times.dtype != DType::kInt32 && times.dtype != DType::kInt64) {
    FailType(op.caller, name, " must be a Tensor of int32, int64, float32 or float64, got ",
             times.dtype == DType::kOther ? times.description : NameOf(times.dtype));
  }
  check.HasShape(name, times, {op.node_time ? graph.rows : graph.edges});
  check.Require(!op.takes_last || (!op.replace && !op.weight),
                "temporal_strategy=\"last\" draws nothing at random: leave out ", op.replace ? "replace" : "weight");
  check.Require(op.seed_time || op.node_time, "edge_time needs seed_time, a time for each seed");
  if (!op.seed_time) return;
  is_float ? check.SameDType("seed_time", *op.seed_time, name, times.dtype) : check.Index("seed_time", *op.seed_time);
  check.HasShape("seed_time", *op.seed_time, {LengthOf(op.seeds, 0)});
}

}  // namespace

void SelectiveSample::Infer() {
  const Checker check(caller);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Index("seeds", seeds);
  check.Rank("seeds", seeds, 1, 1);
  check.Seed(seed);
  if (weight) check.Float("weight", *weight);
  if (weight) check.HasShape("weight", *weight, {graph.edges});
  if (edge_type) check.Index("edge_type", *edge_type);
  if (edge_type) check.HasShape("edge_type", *edge_type, {graph.edges});
  if (exclude) check.Index("exclude", *exclude);
  if (exclude) check.Rank("exclude", *exclude, 1, 1);
  CheckFanouts(check, *this);
  CheckSampleTimes(check, *this, graph);
  if (node_size) check.Size(node_size == edge_size ? "size" : "size[0]", *node_size);
  if (edge_size) check.Size("size[1]", *edge_size);
  check.Holds("indptr", indptr.dtype, AsLength(edge_size));
  check.Holds("indptr", indptr.dtype, graph.rows);
  check.Holds("indices", indices.dtype, graph.rows);
  if (disjoint) check.Holds("indices", indices.dtype, AsLength(node_size));
  if (disjoint) check.Holds("indptr", indptr.dtype, LengthOf(seeds, 0));
  check.Output(row, indices.dtype, {AsLength(edge_size)});
  check.Output(col, indices.dtype, {AsLength(edge_size)});
  check.Output(node_id, indices.dtype, disjoint ? Shape{AsLength(node_size), 2} : Shape{AsLength(node_size)});
  check.Output(edge_id, indptr.dtype, {AsLength(edge_size)});
  check.Output(nodes_per_hop, indptr.dtype, {HopsOf(*this) + 1});
  check.Output(edges_per_hop, indptr.dtype, {HopsOf(*this)});
}

}  // namespace gnn
