#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu {

// The nodes met so far, in order and in a hash table that is as large as the sample, whatever the graph is.
template <class Node>
class NodeSet {
 public:
  explicit NodeSet(int64_t rows) : rows_(rows) {}

  int64_t count() const { return count_; }
  Indices From(int64_t first) const { return {nodes_.get() + first, sizeof(Node) == 8, count_ - first}; }

  // Forgets every node, and keeps the memory. It then has room for `capacity` nodes.
  void Clear(int64_t capacity) {
    capacity_ = std::min(capacity, rows_);
    if (capacity_ > allocated_) {
      allocated_ = capacity_;
      nodes_ = Buffer<Node>(capacity_ + 1);
      slots_ = Buffer<Slot>(kSlotsEach * capacity_);
    }
    std::memset(slots_.get(), -1, kSlotsEach * capacity_ * sizeof(Slot));
    count_ = 0;
  }

  // Replaces each of `values` by its number, and adds those that are new.
  void Number(const Indices &values) {
    Reserve(std::min(count_ + values.count, rows_));
    values.Visit([&](auto *data) { Insert(data, values.count); });
  }

 private:
  struct Slot {
    Node node, number;
  };

  void Reserve(int64_t capacity) {
    if (capacity <= capacity_) return;
    const Buffer<Node> known = std::move(nodes_);
    const int64_t count = count_;
    allocated_ = 0;
    Clear(capacity);
    Insert(known.get(), count);
  }

  // Whether a node is new cannot be predicted, so only a collision branches.
  template <class T>
  void Insert(T *values, int64_t length) {
    constexpr int64_t kAhead = 32;
    Slot *const slots = slots_.get();
    Node *const nodes = nodes_.get();
    const uint64_t size = kSlotsEach * capacity_;
    const auto home = [size](uint64_t node) {
      return static_cast<uint64_t>(static_cast<unsigned __int128>(node * 0x9e3779b97f4a7c15) * size >> 64);
    };
    int64_t count = count_;
    for (int64_t i = 0; i < length; ++i) {
      __builtin_prefetch(slots + home(values[std::min(i + kAhead, length - 1)]), 1);
      const auto node = static_cast<Node>(values[i]);
      uint64_t at = home(node);
      // Only an empty slot is negative, so this is above 0 where the slot holds another node.
      while ((slots[at].node ^ node) > 0) at = at + 1 == size ? 0 : at + 1;
      const Node is_new = slots[at].node < 0, number = slots[at].number + (-is_new & static_cast<Node>(count + 1));
      slots[at] = {node, number};
      nodes[count] = node;
      count += is_new;
      values[i] = number;
    }
    count_ = count;
  }

  static constexpr int64_t kSlotsEach = 2;
  const int64_t rows_;
  int64_t count_ = 0, capacity_ = 0, allocated_ = 0;
  Buffer<Node> nodes_;
  Buffer<Slot> slots_;
};

}  // namespace gnn::cpu
