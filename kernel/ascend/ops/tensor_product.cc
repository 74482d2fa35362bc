#include "kernel/common/ops/tensor_product.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "kernel/ascend/stages/edge_list.h"
#include "kernel/ascend/stages/path_pass.h"
#include "kernel/common/products/paths.h"

namespace gnn::ascend {
namespace {

// Blocks of features, whose planes lie one after another.
struct Planes {
  PlaneBlock Append(int64_t start, int32_t dim, int32_t channels) {
    blocks.push_back({start, width, dim, channels});
    width += dim * blocks.back().pitch();
    return blocks.back();
  }

  // A block that is read needs its planes only once.
  PlaneBlock Share(int64_t start, int32_t dim, int32_t channels) {
    const auto [found, is_new] = numbers.try_emplace({start, dim, channels}, blocks.size());
    return is_new ? Append(start, dim, channels) : blocks[found->second];
  }

  Matrix New(Job &job, int64_t rows) const { return job.NewMatrix(DType::kFloat32, 1, rows, width); }

  std::vector<PlaneBlock> blocks;
  int64_t width = 0;
  std::map<std::tuple<int64_t, int32_t, int32_t>, size_t> numbers;
};

// The paths, cut to a plane's channels and grouped.
class Layout {
 public:
  Layout(const std::vector<Path> &paths, Constants &constants) {
    for (const Path &path : paths) {
      for (int64_t first = 0; first < path.channels; first += kMostPlaneChannels) Place(path, first);
    }
    std::vector<PathGroup> records;
    for (const Draft &draft : drafts_) records.push_back(Finish(draft, constants));
    groups = constants.Add(records);
  }

  Planes x, y, grad, out_sums, x_sums, y_sums;
  RecordList groups;
  PathExtremes most = {};
  int64_t ordered_coefficients = 0;

 private:
  struct Member {
    PlaneBlock y, grad;
    int64_t weight_start, coefficient_start;
  };
  struct Draft {
    PlaneBlock x;
    int64_t y_begin, y_end, out_width;
    std::vector<Member> members;
  };

  void Place(const Path &path, int64_t first) {
    const auto channels = static_cast<int32_t>(std::min<int64_t>(kMostPlaneChannels, path.channels - first));
    const PlaneBlock of_x = x.Share(path.x_start + first * path.x_dim, path.x_dim, channels);
    const PlaneBlock of_y = y.Share(path.y_start, 1, path.y_dim);
    const PlaneBlock of_grad = grad.Share(path.out_start + first * path.out_dim, path.out_dim, channels);
    const int64_t y_end = of_y.at + of_y.pitch(), out_width = of_grad.dim * of_grad.pitch();
    const auto has_room = [&](const Draft &draft) {
      return std::max(draft.y_end, y_end) - std::min(draft.y_begin, of_y.at) <= kWidestGroupY &&
             draft.out_width + out_width <= kWidestGroupOut;
    };
    if (open_.count(of_x.at) == 0 || !has_room(drafts_[open_[of_x.at]])) {
      open_[of_x.at] = drafts_.size();
      drafts_.push_back({of_x, of_y.at, y_end, 0, {}});
    }
    Draft &draft = drafts_[open_[of_x.at]];
    draft.y_begin = std::min(draft.y_begin, of_y.at), draft.y_end = std::max(draft.y_end, y_end);
    draft.out_width += out_width;
    draft.members.push_back({of_y, of_grad, path.weight_start + first, path.coefficient_start});
  }

  PathGroup Finish(const Draft &draft, Constants &constants) {
    const int32_t x_dim = draft.x.dim, channels = draft.x.channels, y_width = draft.y_end - draft.y_begin,
                  out_width = draft.out_width;
    const int64_t out_at = out_sums.width, y_at = y_sums.width;
    std::vector<GroupedPath> paths;
    std::set<int32_t> y_offsets;
    for (const Member &member : draft.members) {
      const int32_t y_dim = member.y.channels, out_dim = member.grad.dim, y_offset = member.y.at - draft.y_begin;
      const int32_t out_offset = out_sums.Append(member.grad.start, out_dim, channels).at - out_at;
      if (y_offsets.insert(y_offset).second) y_sums.blocks.push_back({member.y.start, y_at + y_offset, 1, y_dim});
      paths.push_back({member.weight_start, member.coefficient_start, member.grad.at, ordered_coefficients, y_dim,
                       out_dim, y_offset, out_offset});
      ordered_coefficients += x_dim * out_dim * member.y.pitch();
      most = {std::max(most.x_dim, x_dim),     std::max(most.y_dim, y_dim),
              std::max(most.out_dim, out_dim), std::max(most.pairs, x_dim * out_dim),
              std::max(most.y_width, y_width), std::max(most.out_width, out_width)};
    }
    y_sums.width += y_width;
    const int64_t x_at = x_sums.Append(draft.x.start, x_dim, channels).at;
    return {constants.Add(paths), draft.x.at, draft.y_begin, out_at, x_at, y_at, x_dim, channels, y_width, out_width};
  }

  std::vector<Draft> drafts_;
  // For each block of x, the group that may take more paths.
  std::map<int64_t, size_t> open_;
};

}  // namespace

void Enqueue(const TensorProduct &op, Job &job) {
  job.RequireDType("x", op.x);
  const int64_t nodes = op.x.shape[0];
  const EdgeList list = CheckEdgeList(job, op.row, op.col, op.size, nodes, op.ignore_negative);
  const bool needs_own = op.with_y_grad || op.with_weight_grad, needs_grad = needs_own || op.with_x_grad;
  if (!op.with_out && !needs_grad) return;

  Constants constants;
  const Layout layout(ReadPaths(op.paths), constants);
  const auto to_planes = [&](bool is_needed, const Planes &planes) {
    return is_needed ? PlanToPlanes(constants, planes.blocks) : RecordList{};
  };
  const auto from_planes = [&](const Planes &planes, const Array &result) {
    return result.Count() > 0 ? PlanFromPlanes(constants, planes.blocks, result.shape[1]) : RecordList{};
  };
  const RecordList of_x = to_planes(op.with_out || needs_own, layout.x), of_y = to_planes(true, layout.y);
  const RecordList of_grad = to_planes(needs_grad, layout.grad), of_out = from_planes(layout.out_sums, op.out);
  const RecordList of_x_grad = from_planes(layout.x_sums, op.x_grad);
  const RecordList of_y_grad = from_planes(layout.y_sums, op.y_grad);

  PathPass pass{};
  pass.constants = constants.Upload(job);
  const auto split = [&](const RecordList &plan, const Planes &planes, const Array &array) {
    const Matrix to = planes.New(job, array.shape[0]);
    MoveColumns(job, pass.constants, plan, MatrixOf(array), to);
    return to;
  };
  pass.groups = layout.groups, pass.most = layout.most, pass.ordered_coefficients = layout.ordered_coefficients;
  pass.weight = MatrixOf(op.weight), pass.coefficients = MatrixOf(op.coefficients);
  pass.y = split(of_y, layout.y, op.y);
  const Matrix x = op.with_out || needs_own ? split(of_x, layout.x, op.x) : Matrix{};

  if (op.with_out) {
    pass.segments = SortEdgeList(job, list, /*by_row=*/true, pass.order);
    pass.far = x, pass.far_ends = list.columns;
    pass.sums = layout.out_sums.New(job, op.size);
    Enqueue(pass, job);
    MoveColumns(job, pass.constants, of_out, pass.sums, MatrixOf(op.out));
  }
  if (!needs_grad) return;
  pass.is_by_column = true;
  pass.segments = SortEdgeList(job, list, /*by_row=*/false, pass.order);
  pass.far = split(of_grad, layout.grad, *op.grad), pass.far_ends = list.rows;
  pass.own = needs_own ? x : Matrix{};
  pass.sums = op.with_x_grad ? layout.x_sums.New(job, nodes) : Matrix{};
  if (op.with_y_grad) pass.y_sums = layout.y_sums.New(job, list.edges);
  if (op.with_weight_grad) pass.weight_grad = MatrixOf(op.weight_grad);
  Enqueue(pass, job);
  if (op.with_x_grad) MoveColumns(job, pass.constants, of_x_grad, pass.sums, MatrixOf(op.x_grad));
  if (op.with_y_grad) MoveColumns(job, pass.constants, of_y_grad, pass.y_sums, MatrixOf(op.y_grad));
}

GNN_ASCEND_OP(TensorProduct);

}  // namespace gnn::ascend
