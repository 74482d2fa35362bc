// GetValue and SetValue.
#include <cstring>

#include "runtime/core.h"

namespace model {
namespace {

bool Read(Bytes from, void *value, int bytes) {
  std::memcpy(value, from.data, bytes);
  uint64_t undefined = 0;
  if (from.undefined != nullptr) std::memcpy(&undefined, from.undefined, bytes);
  return undefined == 0;
}

}  // namespace

void ReadScalar(Local at, void *value, int bytes) {
  Core &core = ThisCore();
  ++core.work.ub_reads;
  core.clocks.Issue(kScalar);
  core.scalar_read = core.clocks.Now(kScalar);
  Require(at.offset % bytes == 0, Rule::kAlignment, "GetValue of ", bytes, " bytes at byte ", at.offset);
  Require(Read(core.ub.Touch(kScalar, Access::kRead, at, bytes, "GetValue"), value, bytes), Rule::kUndefined,
          "GetValue reads undefined byte ", at.offset, " of buffer ", at.buffer);
}

void WriteScalar(Local at, const void *value, int bytes) {
  Core &core = ThisCore();
  ++core.work.ub_writes;
  core.clocks.Issue(kScalar);
  Require(at.offset % bytes == 0, Rule::kAlignment, "SetValue of ", bytes, " bytes at byte ", at.offset);
  const Bytes to = core.ub.Touch(kScalar, Access::kWrite, at, bytes, "SetValue");
  std::memcpy(to.data, value, bytes);
  std::memset(to.undefined, 0, bytes);
}

void ReadScalar(Global at, void *value, int bytes) {
  Core &core = ThisCore();
  ++core.work.global_reads;
  core.work.misses += core.cache.Read(at.address);
  core.work.bytes_in += bytes;
  core.clocks.Issue(kScalar);
  core.scalar_read = core.clocks.Now(kScalar);
  Require(at.address % bytes == 0, Rule::kAlignment, "GetValue of ", bytes, " misaligned bytes of global memory");
  Require(Read(core.Touch(kScalar, Access::kRead, at, bytes), value, bytes), Rule::kUndefined,
          "GetValue reads undefined global memory");
}

}  // namespace model
