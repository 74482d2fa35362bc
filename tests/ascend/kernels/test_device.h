// The host model as the device of tests/cpp/primitives.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernel/ascend/launch.h"
#include "kernel/common/error.h"
#include "session.h"

namespace gnn::test {

struct TestDevice {
  static constexpr bool kHasFloat64 = false;
  static constexpr bool kTakesLargeProblems = false;

  explicit TestDevice(unsigned /*seed*/) {}

  static bool IsPresent() { return true; }

  std::shared_ptr<char[]> Allocate(const Array &array) { return std::shared_ptr<char[]>(new char[array.Bytes()]); }

  // The model throws for any access out of bounds, overlap between cores or unwritten output.
  template <class Op>
  std::string Run(const Op &op, int cores, const std::vector<Array> &inputs, const std::vector<Array *> &outputs) {
    std::vector<char> workspace(ascend::WorkspaceBytes(op, {cores})), status(ascend::kStatusBytes);
    if (ascend::WorkspaceBytes(op, {cores + 1}) < workspace.size()) return "fewer cores need a larger workspace";
    model::Session session;
    for (const auto &arrays : {inputs, borrowed}) {
      for (const Array &input : arrays) session.Map("an input", input.data, input.Bytes(), model::Role::kInput);
    }
    for (const Array *out : outputs) session.Map("an output", out->data, out->Bytes(), model::Role::kOutput);
    session.Map("the workspace", workspace.data(), workspace.size(), model::Role::kWorkspace);
    session.Map("the status block", status.data(), status.size(), model::Role::kState);
    ascend::Launch(op, {cores}, nullptr, workspace.data(), status.data());
    session.Finish();
    launches = session.launches;
    try {
      ascend::RaiseStatus(status.data());
    } catch (const Error &error) {
      return error.what();
    }
    return "";
  }

  std::vector<int> core_counts = {1, 3, 48};
  // Inputs that the Trial did not make.
  std::vector<Array> borrowed;
  // Of the latest run.
  std::vector<model::Launched> launches;
};

}  // namespace gnn::test
