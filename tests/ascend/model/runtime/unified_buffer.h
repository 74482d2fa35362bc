// One core's Unified Buffer: its bytes, which of them are defined, and who touched each block last.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/calls.h"
#include "runtime/clocks.h"

namespace model {

constexpr int64_t kBlockBytes = 32;
constexpr int64_t kRepeatBytes = 256;
constexpr int64_t kRepeatLanes = 64;  // of 32 bits

constexpr int64_t RoundUp(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

enum class Access { kRead, kWrite };

class UnifiedBuffer {
 public:
  // `usable` excludes what the chip's own API reserves.
  UnifiedBuffer(int64_t usable, Clocks &clocks);

  int Allocate(Position position, uint32_t bytes);
  // A lease lets the kernel use a buffer until it is revoked.
  Local Lease(int buffer);
  void Revoke(Local tensor);
  void Poison(int buffer);
  Position PositionOf(Local at) const { return Held(at).position; }
  int64_t AddressOf(Local at) const { return Held(at).begin + static_cast<int64_t>(at.offset); }
  int64_t Used() const { return used_; }

  // Checks bounds and ordering for the pipe's latest instruction, and records the access.
  Bytes Touch(Pipe pipe, Access access, Local at, int64_t bytes, const char *call);
  // Whether the latest vector instruction wrote any of these bytes.
  bool JustWritten(Local at, int64_t bytes) const;

 private:
  struct Buffer {
    Position position;
    int64_t begin, bytes;
    int64_t dirty = 0;
    uint32_t lease = 0;
  };
  // The latest instruction of each pipe to write a block, and to read or write it.
  struct Block {
    Clock written, used;
  };

  const Buffer &Held(Local at) const;

  const int64_t usable_;
  Clocks &clocks_;
  int64_t used_ = 0;
  std::vector<Buffer> buffers_;
  std::vector<uint8_t> data_, undefined_;
  std::vector<Block> blocks_;
};

}  // namespace model
