// The CPU as the device of tests/cpp/primitives.
#pragma once

#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "kernel/common/array.h"
#include "kernel/cpu/run.h"

namespace gnn::test {

class TestDevice {
 public:
  static constexpr bool kHasFloat64 = true;
  static constexpr bool kTakesLargeProblems = true;

  explicit TestDevice(unsigned seed) : random_(seed) {}

  // False, with the reason printed, when MS_OPS_GNN_ISA names an instruction set that this CPU lacks.
  static bool IsPresent();

  // Aligned to its element and seldom to more, and with nothing readable after it.
  std::shared_ptr<char[]> Allocate(const Array &array);

  template <class Op>
  std::string Run(const Op &op, int threads, const std::vector<Array> &inputs, const std::vector<Array *> &) {
    return Call([&] { cpu::Run(op); }, threads, inputs);
  }

  std::vector<int> core_counts = {1, 2, 5};

 private:
  static std::string Call(const std::function<void()> &run, int threads, const std::vector<Array> &inputs);

  std::minstd_rand random_;
};

}  // namespace gnn::test
