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

// Every message starts with `caller`, the public function that the user called.
template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void FailValue(const std::string &caller, const Parts &...parts) {
  throw Error(ErrorKind::kValue, ((caller + ": ") + ... + Text(parts)));
}

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void FailType(const std::string &caller, const Parts &...parts) {
  throw Error(ErrorKind::kType, ((caller + ": ") + ... + Text(parts)));
}

}  // namespace gnn
