// Records that the host works out and kernels read. They travel in kernels' arguments, so nothing waits for a copy, and
// a captured graph replays them.
#pragma once

#include <cstring>
#include <type_traits>
#include <vector>

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// `count` records of one type, from word `first` on. device/constants.h reads them.
struct RecordList {
  int64_t first, count;
};

class Constants {
 public:
  template <class Record>
  RecordList Add(const std::vector<Record> &records) {
    static_assert(std::has_unique_object_representations_v<Record> && sizeof(Record) % sizeof(int64_t) == 0);
    const size_t first = words_.size();
    words_.resize(first + records.size() * sizeof(Record) / sizeof(int64_t));
    if (!records.empty()) std::memcpy(&words_[first], records.data(), records.size() * sizeof(Record));
    return {static_cast<int64_t>(first), static_cast<int64_t>(records.size())};
  }

  IndexArray Upload(Job &job) const;

 private:
  std::vector<int64_t> words_;
};

}  // namespace gnn::ascend
