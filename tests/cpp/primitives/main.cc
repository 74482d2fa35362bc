// Runs a device's kernels against scalar references. Usage: PROGRAM [ROUNDS [TEST | -TEST]].
// Each round runs every test with a new set of seeds; a fraction of a round takes some of them. TEST runs alone,
// and -TEST is left out.
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

struct Test {
  std::string name;
  int seeds;
  void (*run)(Trial &);
};

std::vector<Test> &Tests() {
  static std::vector<Test> tests;
  return tests;
}

}  // namespace

bool AddTest(const char *name, int seeds, void (*test)(Trial &)) {
  Tests().push_back({name, seeds, test});
  return true;
}

}  // namespace gnn::test

int main(int argc, char **argv) {
  constexpr int kSkipped = 77;
  if (!gnn::test::TestDevice::IsPresent()) return kSkipped;
  const double rounds = argc > 1 ? std::atof(argv[1]) : 1;
  int trials = 0, failures = 0;
  for (const auto &test : gnn::test::Tests()) {
    if (argc > 2 && (argv[2][0] == '-' ? test.name == argv[2] + 1 : test.name != argv[2])) continue;
    for (int seed = 0; seed < rounds * test.seeds; ++seed, ++trials) {
      try {
        gnn::test::Trial trial(seed);
        test.run(trial);
      } catch (const std::exception &error) {
        std::printf("FAILED %s, seed %d: %s\n", test.name.c_str(), seed, error.what());
        ++failures;
      }
    }
  }
  std::printf("%d of %d trials passed\n", trials - failures, trials);
  return failures > 0 || trials == 0;
}
