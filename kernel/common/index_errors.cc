#include "kernel/common/index_errors.h"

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

}  // namespace

void FailNegative(const IndexEntry &entry) { FailValue(entry.caller, Quote(entry), " is negative"); }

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
