#include "kernel/common/ops/tensor_product.h"

#include <numeric>

#include "kernel/cpu/engine/equivariant/pieces.h"
#include "kernel/cpu/engine/graph/edges.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/rows/copy.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Edges of one row that the loops take together: positions `first` to `end` of a task's list.
struct Batch {
  int64_t row, first, end;
};

// The edges of some rows that come from some columns. A row is cut at positions that depend on the graph alone, and so
// the order of every sum does too.
struct TaskEdges {
  TaskEdges(const GroupedEdges &edges, int64_t first_row, int64_t end_row, int64_t first_column, int64_t end_column) {
    for (int64_t row = first_row; row < end_row; ++row) {
      const int64_t begin = edges.segments.offsets[row], degree = edges.segments.offsets[row + 1] - begin;
      const int64_t parts = (degree + kBatchEdges - 1) / kBatchEdges;
      for (int64_t part = 0, at = begin; part < parts; ++part) {
        const auto first = static_cast<int64_t>(numbers.size());
        for (const int64_t end = at + degree / parts + (part < degree % parts); at < end; ++at) {
          const int64_t column = edges.others[at];
          if (column >= first_column && column < end_column)
            columns.push_back(column), numbers.push_back((*edges.numbers)[at]);
        }
        const auto end = static_cast<int64_t>(numbers.size());
        if (end > first) batches.push_back({row, first, end});
      }
    }
    numbers.resize(numbers.size() + kLookAhead);
  }

  std::vector<int64_t> columns, numbers;
  std::vector<Batch> batches;
};

// Moves a long sum to doubles as it goes, so that its error does not grow with its length.
template <class A>
class LongSum {
 public:
  void Drain(A *sums, int64_t width) {
    totals_.resize(width);
    for (int64_t i = 0; i < width; ++i) totals_[i] += std::exchange(sums[i], 0);
  }
  void Finish(A *sums) {
    for (size_t i = 0; i < totals_.size(); ++i) sums[i] = static_cast<A>(totals_[i] + sums[i]);
    totals_.clear();
  }

 private:
  std::vector<double> totals_;
};

// Splits the segments of `offsets` into ranges with about as many positions each, and runs body(first, end) on them.
template <class Body>
void ForEachShare(const Indices &offsets, int64_t tasks, const Body &body) {
  const int64_t count = offsets.count - 1, total = offsets[count];
  const auto start = [&](int64_t task) {
    return task == 0 ? 0 : task == tasks ? count : offsets.UpperBound(total * task / tasks) - 1;
  };
  ParallelFor(tasks, [&](int64_t task) { body(start(task), start(task + 1)); });
}

template <class A>
class Kernel {
 public:
  Kernel(const TensorProduct &op, const GroupedEdges &edges)
      : op_(op),
        edges_(edges),
        pieces_(ReadPaths(op.paths), op.coefficients.As<A>(), op.coefficients.Count()),
        y_(op.y),
        weight_(op.weight),
        nodes_(op.x.shape[0]),
        width_(pieces_.x.width()),
        most_(std::min(kBatchEdges, edges.segments.End())),
        x_(nodes_ * width_) {
    const Matrix x(op.x);
    ParallelRanges(nodes_, 2 * width_ * sizeof(A), [&](int64_t first, int64_t end) {
      const Buffer<A> plain(x.width);
      for (; first < end; ++first) pieces_.x.Turn(ViewRows(x, {first, 1}, plain.get()), &x_[first * width_]);
    });
  }

  void WriteOut() const {
    const Matrix out(op_.out);
    const int64_t width = pieces_.out.width();
    ForEachShare(edges_.segments.offsets, Tasks(), [&](int64_t first_row, int64_t end_row) {
      const TaskEdges task(edges_, first_row, end_row, 0, nodes_);
      Reader reader(*this);
      const Buffer<A> sums(width), plain(out.width);
      LongSum<A> total;
      auto batch = task.batches.begin();
      for (int64_t row = first_row; row < end_row; ++row) {
        std::fill_n(sums.get(), width, 0);
        for (int64_t done = 1; batch != task.batches.end() && batch->row == row; ++batch, ++done) {
          const EdgeRows<A> *const end = reader.Read(task, *batch);
          for (const Piece<A> &piece : pieces_.list) piece.add_out(piece, reader.rows, end, sums.get());
          if (done % (kLongSumEdges / kBatchEdges) == 0) total.Drain(sums.get(), width);
        }
        total.Finish(sums.get());
        WriteRow(pieces_.out, sums.get(), out, row, plain.get());
      }
    });
  }

  // For x_grad a task owns some columns, and goes through every row for their edges. It then reads a row of grad, which
  // is the widest of all, once for several edges.
  void WriteGrads() const {
    ZeroPadding();
    if (!op_.with_x_grad) {
      return ForEachShare(edges_.segments.offsets, Tasks(), [&](int64_t first, int64_t end) {
        AddGrads(TaskEdges(edges_, first, end, 0, nodes_), nullptr, [](const int64_t *, int64_t) {});
      });
    }
    std::vector<int64_t> offsets(nodes_ + 1), pending(nodes_);
    for (int64_t at = 0; at < edges_.segments.End(); ++at) ++offsets[edges_.others[at] + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    const Matrix x_grad(op_.x_grad);
    const Buffer<A> sums(nodes_ * width_);
    const int64_t tasks = std::min<int64_t>(Tasks(), NumThreads());
    ForEachShare({offsets.data(), true, nodes_ + 1}, tasks, [&](int64_t first, int64_t end) {
      std::fill_n(sums.get() + first * width_, (end - first) * width_, 0);
      std::map<int64_t, LongSum<A>> totals;
      AddGrads(TaskEdges(edges_, 0, op_.size, first, end), sums.get(), [&](const int64_t *columns, int64_t count) {
        for (const int64_t *column = columns; column < columns + count; ++column) {
          if (++pending[*column] % kLongSumEdges == 0) totals[*column].Drain(&sums[*column * width_], width_);
        }
      });
      for (auto &[column, total] : totals) total.Finish(&sums[column * width_]);
      const Buffer<A> plain(x_grad.width);
      for (; first < end; ++first) WriteRow(pieces_.x, &sums[first * width_], x_grad, first, plain.get());
    });
  }

 private:
  // Finds the rows of a batch's operands.
  class Reader {
   public:
    explicit Reader(const Kernel &kernel)
        : kernel_(kernel), y_(kernel.most_ * kernel.y_.width), weights_(kernel.most_ * kernel.weight_.width) {}

    // Returns the end of `rows`.
    EdgeRows<A> *Read(const TaskEdges &task, const Batch &batch) {
      const Matrix &y = kernel_.y_, &weight = kernel_.weight_;
      const int64_t count = batch.end - batch.first;
      const int64_t *const columns = &task.columns[batch.first], *const numbers = &task.numbers[batch.first];
      LoadRows(y, {0, count, numbers}, y_.get());
      for (int64_t i = 0; i < count; ++i) {
        rows[i].x = &kernel_.x_[columns[i] * kernel_.width_], rows[i].y = &y_[i * y.width];
        rows[i].weight = ViewRows(weight, {numbers[i], 1}, &weights_[i * weight.width]);
        rows[i].later_weight = weight.Row(numbers[i + kEdgeLead]);
      }
      return rows + count;
    }

    EdgeRows<A> rows[kBatchEdges];

   private:
    const Kernel &kernel_;
    const Buffer<A> y_, weights_;
  };

  int64_t Tasks() const {
    return TaskCount((edges_.segments.End() * (weight_.width + width_) + op_.size * pieces_.out.width()) * sizeof(A));
  }

  static void WriteRow(const TurnedLayout<A> &layout, const A *turned, const Matrix &matrix, int64_t row, A *scratch) {
    A *const plain = matrix.dtype == kDTypeOf<A> ? reinterpret_cast<A *>(matrix.Row(row)) : scratch;
    std::fill_n(plain, matrix.width, 0);
    layout.TurnBack(turned, plain);
    if (plain == scratch) StoreRows(matrix, {row, 1}, scratch);
  }

  void ZeroPadding() const {
    const int64_t real = edges_.segments.End();
    for (const Array *result : {&op_.y_grad, &op_.weight_grad}) {
      if (result->Count() == 0) continue;
      const Matrix matrix(*result);
      ParallelRanges(op_.row.Count() - real, matrix.RowBytes(), [&](int64_t first, int64_t end) {
        for (; first < end; ++first) std::memset(matrix.Row((*edges_.numbers)[real + first]), 0, matrix.RowBytes());
      });
    }
  }

  // Writes the results by edge, and adds to the turned rows of `x_sums`, if any. after(columns, count) ends each batch.
  template <class After>
  void AddGrads(const TaskEdges &task, A *x_sums, const After &after) const {
    const Matrix grad(*op_.grad), y_grad(op_.y_grad), weight_grad(op_.weight_grad);
    const bool is_in_place = op_.with_weight_grad && weight_grad.dtype == kDTypeOf<A>;
    const int64_t y_width = op_.with_y_grad ? y_.width : 0, weight_pitch = op_.with_weight_grad ? weight_.width : 0;
    Reader reader(*this);
    const Buffer<A> plain(grad.width), turned(pieces_.out.width()), unwanted(width_);
    const Buffer<A> y_sums(most_ * y_.width * kLanes<A>), y_rows(most_ * y_width);
    const Buffer<A> weight_rows(is_in_place ? 0 : most_ * weight_pitch + weight_.width);
    std::fill_n(unwanted.get(), width_, 0);
    int64_t turned_row = -1;
    for (const Batch &batch : task.batches) {
      if (std::exchange(turned_row, batch.row) != batch.row)
        pieces_.out.Turn(ViewRows(grad, {batch.row, 1}, plain.get()), turned.get());
      const int64_t count = batch.end - batch.first;
      const int64_t *const columns = &task.columns[batch.first], *const numbers = &task.numbers[batch.first];
      const EdgeRows<A> *const end = reader.Read(task, batch);
      for (int64_t i = 0; i < count; ++i) {
        EdgeRows<A> &edge = reader.rows[i];
        edge.x_grad = x_sums ? x_sums + columns[i] * width_ : unwanted.get();
        edge.y_sums = &y_sums[i * y_width * kLanes<A>];
        edge.weight_grad =
            is_in_place ? reinterpret_cast<A *>(weight_grad.Row(numbers[i])) : &weight_rows[i * weight_pitch];
        edge.later_weight_grad =
            is_in_place ? static_cast<void *>(weight_grad.Row(numbers[i + kEdgeLead])) : edge.weight_grad;
      }
      std::fill_n(y_sums.get(), count * y_width * kLanes<A>, 0);
      for (const Piece<A> &piece : pieces_.list)
        (op_.with_y_grad ? piece.add_grads_with_y : piece.add_grads)(piece, reader.rows, end, turned.get());
      for (int64_t i = 0; i < count * y_width; ++i) y_rows[i] = SumOfLanes(Load(&y_sums[i * kLanes<A>]));
      if (op_.with_y_grad) StoreRows(y_grad, {0, count, numbers}, y_rows.get());
      if (op_.with_weight_grad && !is_in_place) StoreRows(weight_grad, {0, count, numbers}, weight_rows.get());
      after(columns, count);
    }
  }

  static A SumOfLanes(Vec<A> value) {
    Unroll<__builtin_ctz(kLanes<A>)>([&](auto step)
                                         GNN_LAMBDA { value += Permute(value, Iota<Int<A>>() ^ (1 << step)); });
    return value[0];
  }

  const TensorProduct &op_;
  const GroupedEdges &edges_;
  const Pieces<A> pieces_;
  const Matrix y_, weight_;
  // The rows of x, the width of a turned one, and the most edges in a batch.
  const int64_t nodes_, width_, most_;
  const Buffer<A> x_;
};

}  // namespace

GNN_CPU_KERNEL(TensorProduct, op) {
  EdgeProduct list;
  list.rows = op.row, list.columns = op.col, list.ignore_negative = op.ignore_negative, list.caller = op.caller;
  list.by_row = Array{nullptr, op.x.dtype, {op.size}}, list.by_column = op.x, list.target = Side::kEdge;
  const ProductEdges edges(list);
  const bool with_grads = op.with_x_grad || op.with_y_grad || op.with_weight_grad;
  if (!op.with_out && !with_grads) return edges.Check();
  const GroupedEdges by_row = edges.By(Side::kRow);
  if (by_row.segments.End() == 0) {
    for (const Array *result : {&op.out, &op.x_grad, &op.y_grad, &op.weight_grad})
      ZeroRows(Matrix(*result), 0, result->shape[0]);
    return;
  }
  WithFloatAccumulator(op.x.dtype, [&](auto zero) {
    const Kernel<decltype(zero)> kernel(op, by_row);
    if (op.with_out) kernel.WriteOut();
    if (with_grads) kernel.WriteGrads();
  });
}

}  // namespace gnn::cpu::GNN_ISA
