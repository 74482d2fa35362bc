// Which lines of global memory a core's scalar cache holds: 32 KiB in lines of 64 bytes, the least recent going first.
#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>

namespace model {

class ScalarCache {
 public:
  // Returns whether the read misses.
  bool Read(uintptr_t address) {
    const uintptr_t line = address / kLineBytes;
    if (!recent_.empty() && recent_.front() == line) return false;
    const auto [place, is_new] = places_.try_emplace(line);
    if (!is_new) recent_.erase(place->second);
    place->second = recent_.insert(recent_.begin(), line);
    if (recent_.size() > kLines) {
      places_.erase(recent_.back());
      recent_.pop_back();
    }
    return is_new;
  }

 private:
  static constexpr size_t kLineBytes = 64, kLines = 512;

  std::list<uintptr_t> recent_;
  std::unordered_map<uintptr_t, std::list<uintptr_t>::iterator> places_;
};

}  // namespace model
