// The rules that the model enforces while a kernel runs, and the exception that reports a broken one.
#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>

namespace model {

enum class Rule {
  kLaunch,
  kOnePipe,
  kCapacity,
  kBufferCount,
  kQueueDepth,
  kQueuePairing,
  kFlagPairing,
  kMissingWait,
  kMissingBarrier,
  kAlignment,
  kLocalBounds,
  kUndefined,
  kCopyRange,
  kCopyRoute,
  kGlobalBounds,
  kCoreOverlap,
  kScalarCache,
  kVectorRange,
  kOperandOverlap,
  kCompare,
  kCast,
  kSaturation,
  kGather,
  kSort,
  kSimt,
  kCount,
};

struct RuleSource {
  const char *name;
  const char *page;
};
RuleSource SourceOf(Rule rule);

class Violation : public std::runtime_error {
 public:
  Violation(Rule rule, const std::string &detail);
  Rule rule() const { return rule_; }

 private:
  Rule rule_;
};

template <class T>
std::string Text(const T &part) {
  if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(part);
  } else {
    return part;
  }
}

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void Break(Rule rule, Parts... parts) {
  throw Violation(rule, (Text(parts) + ...));
}

template <class... Parts>
void Require(bool holds, Rule rule, Parts... parts) {
  if (!holds) Break(rule, parts...);
}

}  // namespace model
