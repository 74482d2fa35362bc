#pragma once

#include "kernel/ascend/device/indices.h"
#include "kernel/ascend/stages/constants.h"

namespace gnn::ascend {

template <class Record>
GNN_INLINE Record RecordAt(const IndexArray &constants, const RecordList &list, int64_t at) {
  constexpr int64_t kWords = sizeof(Record) / sizeof(int64_t);
  int64_t words[kWords];
  for (int64_t i = 0; i < kWords; ++i) words[i] = Read(constants, list.first + at * kWords + i);
  Record record;
  __builtin_memcpy(&record, words, sizeof(record));
  return record;
}

}  // namespace gnn::ascend
