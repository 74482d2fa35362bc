// One seeded random problem: its arrays, and running an op on the host model with 1, 3 and 48 cores.
#pragma once

#include <functional>
#include <list>
#include <random>
#include <string>
#include <vector>

#include "kernel/ascend/launch.h"
#include "kernel/common/array.h"
#include "session.h"

namespace gnn::test {

// Wide enough for every int64.
using Number = long double;
using Numbers = std::vector<Number>;

Numbers ValuesOf(const Array &array);
// What an integer of this dtype keeps of a value.
Number Wrapped(__int128 value, DType dtype);
void Require(bool condition, const std::string &what);
void ExpectEqual(const char *name, const Array &got, const Numbers &expected);
// Within the dtype's rounding, and float32's on terms of about `scale`.
void ExpectClose(const char *name, const Array &got, const Numbers &expected, Number scale = 1);

class Trial {
 public:
  explicit Trial(unsigned seed) : random_(seed) {}

  int64_t Below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }
  bool OneIn(int64_t odds) { return Below(odds) == 0; }
  template <class T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  DType FloatType() { return Pick({DType::kFloat32, DType::kFloat32, DType::kFloat16, DType::kBFloat16}); }
  DType IndexType() { return Pick({DType::kInt32, DType::kInt64}); }
  DType AnyType();

  Array Make(DType dtype, const Shape &shape, const Numbers &values);
  // Floats are eighths from -4 to 4, so they tie and their sums are exact, with one of `specials` now and then.
  // Integers span their dtype.
  Array Random(DType dtype, const Shape &shape, const Numbers &specials = {});
  // `count` entries below `bound`: even, or mostly one hub.
  Numbers Keys(int64_t count, int64_t bound);
  // Offsets of `segments` segments, which may leave out some of the `length` items at either end.
  Numbers Offsets(int64_t segments, int64_t length);
  // Overwrites some entries of an index, at least one with a value that is bad in any index below `bound`.
  void Corrupt(const Array &index, int64_t bound);

  // Runs the op with each number of cores, requires the same bits of all, and returns the error that it reported.
  template <class Op, class... Outputs>
  std::string Error(Op &op, Outputs... outputs) {
    op.Infer();
    return RunOnEach(
        {&(op.*outputs)...}, [&](const ascend::Device &device) { return ascend::WorkspaceBytes(op, device); },
        [&](const ascend::Device &device, void *workspace, void *status) {
          ascend::Launch(op, device, nullptr, workspace, status);
        });
  }

  template <class Op, class... Outputs>
  void Run(Op &op, Outputs... outputs) {
    const std::string error = Error(op, outputs...);
    Require(error.empty(), "good input was refused: " + error);
  }

  std::vector<int> core_counts = {1, 3, 48};
  // Inputs that Make did not make.
  std::vector<Array> borrowed;
  // Of the latest run.
  std::vector<std::vector<model::Work>> launches;

 private:
  std::string RunOnEach(const std::vector<Array *> &outputs, const std::function<size_t(const ascend::Device &)> &size,
                        const std::function<void(const ascend::Device &, void *, void *)> &launch);

  std::mt19937_64 random_;
  std::list<std::vector<char>> inputs_, outputs_;
};

// Registers a test that main runs with `seeds` seeds.
bool AddTest(const char *name, int seeds, void (*test)(Trial &));

#define KERNEL_TEST(name, seeds)                                        \
  void name(Trial &trial);                                              \
  const bool k##name##Added = ::gnn::test::AddTest(#name, seeds, name); \
  void name([[maybe_unused]] Trial &trial)

}  // namespace gnn::test
