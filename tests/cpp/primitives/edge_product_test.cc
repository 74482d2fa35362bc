#include "kernel/common/ops/edge_product.h"

#include "tests/cpp/primitives/graph_problem.h"
#include "tests/cpp/primitives/reference.h"

namespace gnn::test {
namespace {

constexpr Number kSlope = 0.25;

struct Edge {
  int64_t row, column, number;
};

Numbers Shuffled(Trial &trial, int64_t count) {
  Numbers order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int64_t i = 1; i < count; ++i) std::swap(order[i], order[trial.Below(i + 1)]);
  return order;
}

// An operand's values, by edge and by column of the terms.
struct Operand {
  Operand(const OptionalArray &array, Side side, int64_t width) : side(side), width(width) {
    if (!array) return;
    values = ValuesOf(*array);
    columns = Product(array->shape, side == Side::kShared ? 0 : 1, array->Rank());
  }

  explicit operator bool() const { return columns > 0; }

  Number At(const Edge &edge, int64_t column, Number absent = 0) const {
    const int64_t rows[] = {edge.row, edge.column, edge.number, 0};
    return *this ? values[rows[static_cast<int>(side)] * columns + column / (width / columns)] : absent;
  }

  Side side;
  int64_t width, columns = 0;
  Numbers values;
};

// Any mixture of the options that the primitive takes, for one target.
struct ProductProblem {
  ProductProblem(Trial &trial, Side target, bool is_csr) : trial(trial), graph(trial) {
    op.caller = "f";
    op.is_csr = is_csr;
    op.target = target;
    is_csr ? MakeCsr() : MakeList();
    MakeOperands();
    MakeOptions();
  }

  void MakeCsr() {
    op.rows = graph.indptr, op.columns = graph.indices;
    const Numbers perm = Shuffled(trial, graph.edges);
    if (trial.OneIn(2)) op.perm = trial.Make(trial.IndexType(), {graph.edges}, perm);
    for (int64_t at = graph.ptr.front(); at < graph.ptr.back(); ++at) {
      Add(graph.row_of[at], graph.column_of[at], op.perm ? perm[at] : at);
    }
    if (op.target == Side::kColumn && trial.OneIn(2)) GiveTranspose(trial, graph, op);
  }

  void MakeList() {
    Numbers rows = trial.Keys(graph.edges, graph.rows), columns = trial.Keys(graph.edges, graph.columns);
    op.ignore_negative = trial.OneIn(2);
    if (op.ignore_negative) rows = trial.Padded(rows), columns = trial.OneIn(2) ? trial.Padded(columns) : columns;
    for (int64_t at = 0; at < graph.edges; ++at) {
      // The other end of padding is not checked.
      if (rows[at] < 0 && trial.OneIn(2)) columns[at] = graph.columns + 7;
      if (columns[at] < 0 && trial.OneIn(2)) rows[at] = graph.rows + 7;
      if (rows[at] >= 0 && columns[at] >= 0) Add(rows[at], columns[at], at);
    }
    op.rows = trial.Make(trial.IndexType(), {graph.edges}, rows);
    op.columns = trial.Make(trial.IndexType(), {graph.edges}, columns);
  }

  void Add(int64_t row, int64_t column, int64_t number) { edges.push_back({row, column, number}); }

  Array Random(Side side, const Numbers &specials = {}) {
    const int64_t counts[] = {graph.rows, graph.columns, graph.edges, 0};
    Shape shape = {counts[static_cast<int>(side)], graph.heads, graph.features};
    if (side == Side::kShared) shape.erase(shape.begin());
    if (side == Side::kEdge) shape.resize(1 + trial.Below(3));
    const DType other = trial.FloatType();
    return trial.Random(dtype == DType::kFloat64 || other == DType::kFloat64 || !trial.OneIn(3) ? dtype : other, shape,
                        specials);
  }

  void MakeOperands() {
    op.dtype = static_cast<FloatType>(dtype);
    if (trial.OneIn(2)) op.by_row = Random(Side::kRow);
    if (!op.by_row || trial.OneIn(2)) op.by_column = Random(Side::kColumn, {kNaN});
    if (trial.OneIn(3)) op.by_edge = Random(Side::kEdge);
    op.factor_by = trial.Pick({Side::kRow, Side::kColumn, Side::kEdge, Side::kEdge, Side::kShared});
    if (!trial.OneIn(4)) op.factor = Random(op.factor_by);
    if (op.factor && op.factor_by != Side::kEdge && op.by_edge && trial.OneIn(2)) op.by_row = op.by_column = {};
    if (trial.OneIn(3)) op.negative_slope = kSlope;
    op.subtract = !op.negative_slope && trial.OneIn(3);
    if (op.negative_slope && trial.OneIn(2)) {
      if (trial.OneIn(2)) op.gate_row = Random(Side::kRow, {kNaN});
      if (trial.OneIn(2)) op.gate_column = Random(Side::kColumn);
      if (trial.OneIn(2)) op.gate_edge = Random(Side::kEdge);
    }
    if (trial.OneIn(4)) MakeWinners();
  }

  void MakeWinners() {
    const int64_t width = graph.Width();
    Numbers winners(graph.rows * width, graph.edges);
    for (const Edge &edge : edges) {
      for (int64_t i = 0; i < width; ++i) {
        if (trial.OneIn(3)) winners[edge.row * width + i] = edge.number;
      }
    }
    op.winners = trial.Make(trial.IndexType(), {graph.rows, graph.heads, graph.features}, winners);
  }

  void MakeOptions() {
    const bool has_rows = op.is_csr || op.target == Side::kRow || op.by_row;
    op.reduce = has_rows && trial.OneIn(3) ? Reduce::kMean : Reduce::kSum;
    if (op.target == Side::kRow && trial.OneIn(2)) op.reduce = trial.Pick({Reduce::kMin, Reduce::kMax});
    op.with_arg = IsExtremum(op.reduce) && !trial.OneIn(4);
    op.scale = trial.Pick({1.0, 1.0, 0.5, -0.25});
    // A root would make the terms inexact, and so their ties.
    op.by_root = !IsExtremum(op.reduce) && trial.OneIn(5);
    if (op.target == Side::kEdge && !trial.OneIn(4)) op.rank = trial.Pick({-1, -1, 1, 2, 3});
    if (op.target == Side::kColumn) op.size = graph.columns;
    if (op.target == Side::kRow && (!op.is_csr || trial.OneIn(2))) op.size = graph.rows;
  }

  // [edges, width], in the order of `edges`.
  Numbers Terms() const {
    const int64_t width = graph.Width();
    const Operand factor(op.factor, op.factor_by, width), winners(op.winners, Side::kRow, width);
    const Operand row(op.by_row, Side::kRow, width), gate_row(op.gate_row, Side::kRow, width);
    const Operand column(op.by_column, Side::kColumn, width), gate_column(op.gate_column, Side::kColumn, width);
    const Operand own(op.by_edge, Side::kEdge, width), gate_own(op.gate_edge, Side::kEdge, width);
    Numbers degrees(graph.rows, 0), terms;
    for (const Edge &edge : edges) ++degrees[edge.row];
    const Number scale = op.scale / (op.by_root ? std::sqrt(Number(graph.features)) : 1);
    for (const Edge &edge : edges) {
      for (int64_t i = 0; i < width; ++i) {
        Number term = row.At(edge, i) + (op.subtract ? -1 : 1) * column.At(edge, i) + own.At(edge, i);
        const Number gates = gate_row.At(edge, i) + gate_column.At(edge, i) + gate_own.At(edge, i);
        if (op.negative_slope && !((gate_row || gate_column || gate_own ? gates : term) > 0)) term *= kSlope;
        term *= scale * factor.At(edge, i, 1) / (op.reduce == Reduce::kMean ? degrees[edge.row] : 1);
        terms.push_back(winners.At(edge, i, edge.number) == edge.number ? term : 0);
      }
    }
    return terms;
  }

  std::string Error() { return trial.Error(op, &EdgeProduct::out, &EdgeProduct::arg); }

  void Check() {
    trial.Run(op, &EdgeProduct::out, &EdgeProduct::arg);
    const int64_t width = graph.Width(), out_width = Product(op.out.shape, 1, op.out.Rank());
    const Numbers terms = Terms();
    std::vector<std::vector<int64_t>> members(op.out.shape[0]);
    for (size_t i = 0; i < edges.size(); ++i) {
      const int64_t ends[] = {edges[i].row, edges[i].column, edges[i].number};
      members[ends[static_cast<int>(op.target)]].push_back(i);
    }
    Numbers out, arg;
    Number largest = 1;
    for (const auto &listed : members) {
      for (int64_t i = 0, group = width / out_width; i < out_width; ++i) {
        Numbers values;
        Number size = 0;
        for (const int64_t edge : listed) {
          for (int64_t j = 0; j < group; ++j) values.push_back(terms[edge * width + i * group + j]);
        }
        for (const Number value : values) size += std::isnan(value) ? 0 : std::abs(value);
        largest = std::max(largest, size);
        const Reduced reduced = ReduceValues(IsExtremum(op.reduce) ? op.reduce : Reduce::kSum, dtype, values);
        out.push_back(reduced.value);
        if (op.with_arg) arg.push_back(reduced.winner < 0 ? graph.edges : edges[listed[reduced.winner]].number);
      }
    }
    // Only a division makes these terms, or their sums, inexact.
    ExpectClose("out", op.out, out, op.by_root || op.reduce == Reduce::kMean ? largest / 4 : 1 + largest / 1000);
    ExpectEqual("arg", op.arg, arg);
  }

  Trial &trial;
  const GraphProblem graph;
  const DType dtype = trial.FloatType();
  // Those that are not left out, by position.
  std::vector<Edge> edges;
  EdgeProduct op;
};

Side AnyTarget(Trial &trial) { return trial.Pick({Side::kRow, Side::kColumn, Side::kEdge}); }

}  // namespace

KERNEL_TEST(TermsByRow, 60) { ProductProblem(trial, Side::kRow, trial.OneIn(2)).Check(); }
KERNEL_TEST(TermsByColumn, 30) { ProductProblem(trial, Side::kColumn, trial.OneIn(2)).Check(); }
KERNEL_TEST(TermsByEdge, 50) { ProductProblem(trial, Side::kEdge, trial.OneIn(2)).Check(); }

KERNEL_TEST(TermsOfBadEdges, 20) {
  ProductProblem problem(trial, AnyTarget(trial), trial.OneIn(2));
  const GraphProblem &graph = problem.graph;
  EdgeProduct &op = problem.op;
  if (graph.edges == 0) return;
  if (op.perm) {
    trial.Corrupt(*op.perm, graph.edges);
    return ExpectText(problem.Error(), "f: perm[");
  }
  if (op.is_csr) {
    trial.Corrupt(op.rows, graph.edges);
    return ExpectText(problem.Error(), "f: indptr[");
  }
  // Without an array for each, the rows or the columns have no end.
  op.by_row = problem.Random(Side::kRow), op.by_column = problem.Random(Side::kColumn);
  op.rows = trial.Make(op.rows.dtype, {graph.edges}, trial.Keys(graph.edges, graph.rows));
  op.columns = trial.Make(op.columns.dtype, {graph.edges}, trial.Keys(graph.edges, graph.columns));
  const bool in_rows = trial.OneIn(2);
  trial.Corrupt(in_rows ? op.rows : op.columns, in_rows ? graph.rows : graph.columns, op.ignore_negative);
  ExpectText(problem.Error(), in_rows ? "f: row[" : "f: col[");
}

KERNEL_TEST(TermsOfRepeatedNumbers, 6) {
  ProductProblem problem(trial, AnyTarget(trial), true);
  const int64_t edges = problem.graph.edges;
  if (edges < 3) return;
  Numbers perm = Shuffled(trial, edges);
  const int64_t first = 1 + trial.Below(edges - 2);
  perm[first] = perm[trial.Below(first)];
  perm[first + 1 + trial.Below(edges - first - 1)] = perm[0];
  problem.op.perm = trial.Make(trial.IndexType(), {edges}, perm);
  ExpectText(problem.Error(), "f: perm[" + Text(first) + "] = " + Text(static_cast<int64_t>(perm[first])) +
                                  " repeats an earlier entry: perm must be a permutation");
}

KERNEL_TEST(TermsOfWrongTransposes, 6) {
  ProductProblem problem(trial, Side::kColumn, true);
  if (problem.edges.empty()) return;
  GiveWrongTranspose(trial, problem.graph, problem.op);
  ExpectText(problem.Error(), "f: transposed");
}

KERNEL_TEST(TermsOfNoFeatures, 1) {
  EdgeProduct op;
  op.rows = op.columns = trial.Make(DType::kInt32, {3}, {0, 1, 0});
  op.factor = op.by_column = trial.Random(DType::kFloat32, {2, 2, 0});
  op.is_csr = false, op.by_root = true, op.scale = 1;
  op.factor_by = Side::kRow, op.target = Side::kEdge, op.rank = -1;
  trial.Run(op, &EdgeProduct::out, &EdgeProduct::arg);
  ExpectEqual("out", op.out, Numbers(6, 0));
}

}  // namespace gnn::test
