// Declares a stock operator of CANN's aclnn interface:
//
//   ACLNN(Neg, Takes(kFloats), Tensor self, Tensor out) { Map(out, self, std::negate()); }
//
// The parameters are those of aclnnNegGetWorkspaceSize, less its last two. The body runs when its stream progresses.
// MindSpore raises for an operator that is not declared, since it finds no such symbol.
#pragma once

#include <tuple>

#include "stock/operands.h"

namespace cann {

using Scalar = Number;
using OptionalTensor = std::optional<Tensor>;

// How a parameter of a body is passed in C. A tensor's address may change until its launch, so it is read then.
template <class T>
struct Passed {
  using As = T;
  static T Get(T value) { return value; }
};
template <class T, class Handle = T>
struct PassedByHandle {
  using As = const Handle *;
  static T Get(As handle) { return handle ? T(*handle) : T(); }
};
template <>
struct Passed<Scalar> : PassedByHandle<Scalar> {};
template <>
struct Passed<Ints> : PassedByHandle<Ints> {};
template <>
struct Passed<Tensor> : PassedByHandle<Tensor> {};
template <>
struct Passed<OptionalTensor> : PassedByHandle<OptionalTensor, Tensor> {};
template <>
struct Passed<Tensors> {
  using As = const std::vector<Tensor *> *;
  static Tensors Get(As list);
};

void Collect(Operands &operands, const Tensor &tensor);
void Collect(Operands &operands, const OptionalTensor &tensor);
void Collect(Operands &operands, const Tensors &tensors);
template <class T>
void Collect(Operands &, const T &) {}

struct Executor {
  const char *name;
  // Gives the computation on the tensors' present addresses, and collects those tensors.
  std::function<Task(Operands &)> bind;
  bool repeatable = false;
};

aclError Plan(Executor executor, const Documented &documented, uint64_t *workspace_bytes, Executor **planned);
aclError Execute(Executor *executor, aclrtStream stream);

template <class Op, class Body = decltype(Op::Compute)>
struct FirstPhase;
template <class Op, class... Parameters>
struct FirstPhase<Op, void(Parameters...)> {
  static aclError Call(typename Passed<Parameters>::As... arguments, uint64_t *workspace_bytes, Executor **planned) {
    const auto bind = [=](Operands &operands) -> Task {
      const std::tuple<Parameters...> values{Passed<Parameters>::Get(arguments)...};
      std::apply([&](const auto &...value) { (Collect(operands, value), ...); }, values);
      return [values] { std::apply(Op::Compute, values); };
    };
    return Plan({Op::kName, bind}, Op::DTypes(), workspace_bytes, planned);
  }
};

// An indirect function is how a C symbol can name an instance of a template.
#define ACLNN(Name, documented, ...)                                                                                   \
  struct Aclnn##Name {                                                                                                 \
    static constexpr const char *kName = "aclnn" #Name;                                                                \
    static Documented DTypes() { return documented; }                                                                  \
    static void Compute(__VA_ARGS__);                                                                                  \
  };                                                                                                                   \
  extern "C" {                                                                                                         \
  auto *Resolve##Name() { return FirstPhase<Aclnn##Name>::Call; }                                                      \
  decltype(FirstPhase<Aclnn##Name>::Call) aclnn##Name##GetWorkspaceSize __attribute__((ifunc("Resolve" #Name)));       \
  aclError aclnn##Name(void *, uint64_t, Executor *executor, aclrtStream stream) { return Execute(executor, stream); } \
  }                                                                                                                    \
  void Aclnn##Name::Compute(__VA_ARGS__)

}  // namespace cann
