#include "kernel/common/index_errors.h"

#include <cctype>
#include <cmath>
#include <cstdio>

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/error.h"

namespace gnn {
namespace {

std::string Fill(std::string text, int64_t number) {
  const size_t gap = text.find("{}");
  return gap == std::string::npos ? text : text.replace(gap, 2, std::to_string(number));
}

std::string Quote(const IndexEntry &entry) {
  Shape coordinates(entry.shape.size());
  int64_t rest = entry.position;
  for (size_t axis = coordinates.size(); axis-- > 0;) {
    coordinates[axis] = rest % entry.shape[axis];
    rest /= entry.shape[axis];
  }
  if (const size_t words = entry.caller.find(": "); words != std::string::npos) {
    return Fill(Fill(entry.caller.substr(words + 2), coordinates.back()), entry.value);
  }
  return entry.name + ToString(coordinates) + " = " + std::to_string(entry.value);
}

// ms_ops_gnn/_fallback/checks.py says the same. A function is named in full, since compat and utils share its name.
std::string AdviceOnPadding(const std::string &caller, const std::string &quote) {
  const std::string name = caller.substr(0, caller.find(": ")), start = ". If that is padding, ";
  const auto starts = [](const std::string &text, const char *prefix) { return text.rfind(prefix, 0) == 0; };
  const bool is_of_class = std::isupper(static_cast<unsigned char>(name[0])) && starts(quote, "edge_index");
  if (is_of_class && name != "Graph") return start + "give the layer a Graph(..., ignore_negative=True)";
  if (is_of_class || starts(name, "global_")) return start + "pass ignore_negative=True";
  for (const char *prefix : {"scatter", "gather_rows", "spmm_coo", "sddmm_coo", "tensor_product", "edge_index_to_csr",
                             "triplets", "knn", "radius", "nearest", "fps"}) {
    if (starts(name, prefix)) return start + "call ms_ops_gnn." + name + " with ignore_negative=True";
  }
  return "";
}

}  // namespace

void FailNegative(const IndexEntry &entry) {
  FailValue(entry.caller, Quote(entry), " is negative", AdviceOnPadding(entry.caller, Quote(entry)));
}

void FailUnsorted(const IndexEntry &entry, int64_t previous) {
  FailValue(entry.caller, Quote(entry), " is below the ", previous, " before it: ", entry.name, " must be sorted");
}

void FailPastEnd(const IndexEntry &entry, int64_t length, const std::string &rows) {
  FailValue(entry.caller, Quote(entry), " is past the ", length, " ", rows);
}

void FailOutOfRange(const IndexEntry &entry, int64_t size) {
  if (entry.value < 0) FailNegative(entry);
  FailValue(entry.caller, Quote(entry), " is out of range for size ", size);
}

void FailRepeated(const IndexEntry &entry) {
  if (entry.name == "edge_index") {
    FailValue(entry.caller, "edge_index[:, ", entry.position, "] is there twice. Pass the shifts of radius_graph_pbc ",
              "to tell periodic images apart, or shifts of 0 if the edges are the same");
  }
  const char *rule = entry.name == "seeds" ? " must be distinct" : " must be a permutation";
  FailValue(entry.caller, Quote(entry), " repeats an earlier entry: ", entry.name, rule);
}

void FailBadWeight(const std::string &caller, int64_t position, DType dtype, uint64_t bits) {
  const WeightFormat format = FormatOf(dtype);
  const uint64_t size = bits & (format.Sign() - 1);
  const Magnitude magnitude = format.Decode(bits);
  const double value = format.IsValid(size) ? std::ldexp(magnitude.mantissa, magnitude.exponent) : HUGE_VAL;
  char text[32];
  std::snprintf(text, sizeof(text), "%g", bits == size ? value : -value);
  FailValue(caller, "weight[", position, "] = ", size > format.Infinity() ? "nan" : text,
            " is not a finite number of at least 0");
}

void CheckHolds(const std::string &caller, const char *name, DType dtype, int64_t positions) {
  if (dtype != DType::kInt32 || positions <= std::numeric_limits<int32_t>::max()) return;
  FailValue(caller, name, " must be int64 to number ", positions, " positions");
}

void FailWrongTranspose(const std::string &caller) {
  FailValue(caller, "transposed is not csr_transpose(indptr, indices, num_cols) of this graph");
}

}  // namespace gnn
