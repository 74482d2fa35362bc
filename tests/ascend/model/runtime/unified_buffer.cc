#include "runtime/unified_buffer.h"

#include <cstring>

#include "runtime/rules.h"

namespace model {
namespace {

constexpr size_t kMaxBuffers = 64;

}  // namespace

UnifiedBuffer::UnifiedBuffer(int64_t usable, Clocks &clocks) : usable_(usable), clocks_(clocks) {}

int UnifiedBuffer::Allocate(Position position, uint32_t bytes) {
  const int64_t rounded = RoundUp(bytes, kBlockBytes);
  Require(buffers_.size() < kMaxBuffers, Rule::kBufferCount, "more than ", kMaxBuffers, " buffers in a kernel");
  Require(bytes > 0, Rule::kCapacity, "a buffer of 0 bytes");
  Require(used_ + rounded <= usable_, Rule::kCapacity, "buffers of ", used_ + rounded, " bytes, where ", usable_,
          " fit");
  buffers_.push_back({position, used_, rounded});
  used_ += rounded;
  return static_cast<int>(buffers_.size()) - 1;
}

Local UnifiedBuffer::Lease(int buffer) { return {buffer, ++buffers_[buffer].lease, 0}; }

void UnifiedBuffer::Revoke(Local tensor) {
  Held(tensor);
  ++buffers_[tensor.buffer].lease;
}

void UnifiedBuffer::Poison(int index) {
  Buffer &buffer = buffers_[index];
  if (buffer.dirty > 0) std::memset(&undefined_[buffer.begin], 0xff, buffer.dirty);
  buffer.dirty = 0;
}

const UnifiedBuffer::Buffer &UnifiedBuffer::Held(Local at) const {
  Require(at.buffer >= 0, Rule::kLocalBounds, "a tensor that no InitBuffer has given memory");
  const Buffer &buffer = buffers_[at.buffer];
  Require(at.lease == buffer.lease, Rule::kQueuePairing, "a tensor of buffer ", at.buffer,
          " is used after its EnQue or FreeTensor");
  return buffer;
}

Bytes UnifiedBuffer::Touch(Pipe pipe, Access access, Local at, int64_t bytes, const char *call) {
  const Buffer &buffer = Held(at);
  const auto offset = static_cast<int64_t>(at.offset);
  Require(offset + bytes <= buffer.bytes, Rule::kLocalBounds, call, " reaches byte ", offset + bytes, " of buffer ",
          at.buffer, ", which has ", buffer.bytes);
  if (static_cast<int64_t>(data_.size()) < used_) {
    data_.resize(used_, 0xff);
    undefined_.resize(used_, 0xff);
    blocks_.resize(used_ / kBlockBytes);
  }
  const int64_t begin = buffer.begin + offset;
  Block *const first = blocks_.data() + begin / kBlockBytes;
  Block *const last = blocks_.data() + (begin + bytes + kBlockBytes - 1) / kBlockBytes;

  const bool writes = access == Access::kWrite;
  Clock needed{};
  for (const Block *block = first; block < last; ++block) {
    const Clock &earlier = writes ? block->used : block->written;
    for (int other = 0; other < kPipes; ++other) needed[other] = std::max(needed[other], earlier[other]);
  }
  if (writes) buffers_[at.buffer].dirty = std::max(buffer.dirty, offset + bytes);

  const uint32_t now = clocks_.Now(pipe);
  for (Pipe other : {kScalar, kVector, kLoad, kStore}) {
    if (needed[other] <= clocks_.Known(pipe)[other]) continue;
    if (other == pipe && (pipe == kScalar || needed[other] == now)) continue;
    Break(other == pipe ? Rule::kMissingBarrier : Rule::kMissingWait, call, writes ? " writes" : " reads", " buffer ",
          at.buffer, " at byte ", offset, " on ", kPipeNames[pipe], " while ", kPipeNames[other],
          " may still be using it");
  }
  for (Block *block = first; block < last; ++block) {
    block->used[pipe] = now;
    if (writes) block->written[pipe] = now;
  }
  return {data_.data() + begin, undefined_.data() + begin};
}

bool UnifiedBuffer::JustWritten(Local at, int64_t bytes) const {
  const int64_t begin = Held(at).begin + static_cast<int64_t>(at.offset);
  for (int64_t block = begin / kBlockBytes; block * kBlockBytes < begin + bytes; ++block) {
    if (blocks_[block].written[kVector] == clocks_.Now(kVector)) return true;
  }
  return false;
}

}  // namespace model
