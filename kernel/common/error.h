// The one exception that shape rules and kernels throw.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "kernel/common/array.h"

namespace gnn {

// Python sees kType as TypeError and kValue as ValueError.
enum class ErrorKind { kType, kValue };

class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string &message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

template <class T>
std::string Text(const T &part) {
  if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(part);
  } else if constexpr (std::is_same_v<T, Shape>) {
    return ToString(part);
  } else if constexpr (std::is_same_v<T, DType>) {
    return NameOf(part);
  } else {
    return part;
  }
}

// `caller` is the public function or layer that the user called. After ": " may follow its own words for a bad entry of
// the index, with {} for the position on the last axis and another for the value: "GCNConv: edge_index[0, {}] = {}".
inline std::string MessageStart(const std::string &caller) { return caller.substr(0, caller.find(": ")) + ": "; }

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void FailValue(const std::string &caller, const Parts &...parts) {
  throw Error(ErrorKind::kValue, (MessageStart(caller) + ... + Text(parts)));
}

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void FailType(const std::string &caller, const Parts &...parts) {
  throw Error(ErrorKind::kType, (MessageStart(caller) + ... + Text(parts)));
}

}  // namespace gnn
