#include "work.h"

namespace model {
namespace {

void Append(std::string &list, const std::string &item) { list += (list.empty() ? "" : ",") + item; }

std::string Field(const char *name, const std::string &value) { return '"' + (name + ("\":" + value)); }

std::string ToJson(const Work &work) {
  std::string fields, calls;
#define MODEL_FIELD(name) \
  if (work.name != 0) Append(fields, Field(#name, std::to_string(work.name)));
  MODEL_COUNTERS(MODEL_FIELD)
#undef MODEL_FIELD
  for (int op = 0; op < static_cast<int>(Op::kCount); ++op) {
    const auto [count, elements] = work.vector[op];
    if (count == 0) continue;
    Append(calls,
           Field(NameOf(static_cast<Op>(op)), "[" + std::to_string(count) + "," + std::to_string(elements) + "]"));
  }
  Append(fields, Field("vector", "{" + calls + "}"));
  return "{" + fields + "}";
}

}  // namespace

const char *NameOf(Op op) {
  // clang-format off
  constexpr const char *kNames[] = {
      "Add", "Sub", "Mul", "Div", "Max", "Min", "Compare", "Select", "Adds", "Muls", "Maxs", "Mins", "ShiftLeft",
      "ShiftRight", "Exp", "Ln", "Sqrt", "Cast", "Duplicate", "Gather", "ReduceRepeat", "ReduceDataBlock", "Brcb",
      "GatherMask", "Sort32", "MrgSort"};
  // clang-format on
  static_assert(std::size(kNames) == static_cast<int>(Op::kCount));
  return kNames[static_cast<int>(op)];
}

std::string ToJson(const std::vector<Launched> &launches) {
  std::string list;
  for (const Launched &launch : launches) {
    std::string cores;
    for (const Work &work : launch.cores) Append(cores, ToJson(work));
    Append(list, "{" + Field("kernel", '"' + launch.kernel + '"') + "," + Field("cores", "[" + cores + "]") + "}");
  }
  return "[" + list + "]";
}

}  // namespace model
