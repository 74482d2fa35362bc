// One seeded random problem: its arrays, and running an op on several numbers of cores. The include path chooses the
// device: test_device.h is in tests/cpp/cpu for the CPU, and in tests/ascend/kernels for the Ascend host model.
#pragma once

#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "kernel/common/array.h"
#include "kernel/common/error.h"
#include "test_device.h"

namespace gnn::test {

// Wide enough for every int64.
using Number = long double;
using Numbers = std::vector<Number>;

Numbers ValuesOf(const Array &array);
// What an integer of this dtype keeps of a value.
Number Wrapped(__int128 value, DType dtype);
void Require(bool condition, const std::string &what);
// `got` starts with `expected`.
void ExpectText(const std::string &got, const std::string &expected);
void ExpectThrown(ErrorKind kind, const std::string &expected, const std::function<void()> &call);
void ExpectEqual(const char *name, const Array &got, const Numbers &expected);
// Within the dtype's rounding, and its accumulator's on terms of about `scale`.
void ExpectClose(const char *name, const Array &got, const Numbers &expected, Number scale = 1);

class Trial {
 public:
  explicit Trial(unsigned seed) : seed(seed), device(seed), random_(seed) {}

  // Whether to make a problem that is worth several threads, with segments longer than any tile.
  bool IsLarge() const { return TestDevice::kTakesLargeProblems && seed % 4 == 3; }
  bool Suits(int64_t elements) const {
    return IsLarge() ? elements > 130000 && elements <= 300000 : elements <= 100000;
  }

  int64_t Below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }
  bool OneIn(int64_t odds) { return Below(odds) == 0; }
  template <class T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  DType FloatType() {
    constexpr DType kWidest = TestDevice::kHasFloat64 ? DType::kFloat64 : DType::kFloat32;
    return Pick({DType::kFloat32, kWidest, DType::kFloat16, DType::kBFloat16});
  }
  DType IndexType() { return Pick({DType::kInt32, DType::kInt64}); }
  DType AnyType();
  // Mostly narrow, and able to leave any tail in any number of vectors.
  int64_t Width() { return OneIn(6) ? 16 * (1 + Below(9)) : 1 + Below(Pick({4, 20, 140})); }

  Array Make(DType dtype, const Shape &shape, const Numbers &values);
  // Floats are eighths from -4 to 4, so they tie and their sums are exact, with one of `specials` now and then.
  // Integers span their dtype.
  Array Random(DType dtype, const Shape &shape, const Numbers &specials = {});
  // `count` entries below `bound`: even, or mostly one hub.
  Numbers Keys(int64_t count, int64_t bound);
  // Makes none, some, the last or all of the keys padding.
  Numbers Padded(Numbers keys);
  // Offsets of `segments` segments, which may leave out some of the `length` items at either end.
  Numbers Offsets(int64_t segments, int64_t length);
  // Overwrites some entries of an index, at least one with a value that is bad in any index below `bound`.
  void Corrupt(const Array &index, int64_t bound, bool is_padded = false);

  // Runs the op with each number of cores, requires the same bits of all, and returns the error that it reported.
  template <class Op, class... Outputs>
  std::string Error(Op &op, Outputs... outputs) {
    op.Infer();
    const std::vector<Array *> results = {&(op.*outputs)...};
    return RunOnEach(results, [&](int cores) { return device.Run(op, cores, inputs_, results); });
  }

  template <class Op, class... Outputs>
  void Run(Op &op, Outputs... outputs) {
    const std::string error = Error(op, outputs...);
    Require(error.empty(), "good input was refused: " + error);
  }

  const unsigned seed;
  TestDevice device;

 private:
  std::string RunOnEach(const std::vector<Array *> &outputs, const std::function<std::string(int)> &run);

  std::mt19937_64 random_;
  std::vector<Array> inputs_;
  std::vector<std::shared_ptr<char[]>> input_memory_, output_memory_;
};

// Registers a test that main runs with `seeds` seeds.
bool AddTest(const char *name, int seeds, void (*test)(Trial &));

#define KERNEL_TEST(name, seeds)                                        \
  void name(Trial &trial);                                              \
  const bool k##name##Added = ::gnn::test::AddTest(#name, seeds, name); \
  void name([[maybe_unused]] Trial &trial)

}  // namespace gnn::test
