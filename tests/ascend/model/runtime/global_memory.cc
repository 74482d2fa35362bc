#include "runtime/global_memory.h"

#include <algorithm>
#include <cstring>

namespace model {
namespace {

using Runs = std::map<int64_t, Region::Run>;

// Makes `at` a boundary between runs, and returns the first run from there on.
Runs::iterator Split(Runs &runs, int64_t at) {
  const auto next = runs.lower_bound(at);
  if (next == runs.begin()) return next;
  Region::Run &before = std::prev(next)->second;
  if (before.end <= at) return next;
  const auto tail = runs.emplace_hint(next, at, before);
  before.end = at;
  return tail;
}

void Record(const Region &region, int64_t begin, Region::Run &run, const Accessor &who, bool writes) {
  const char *name = region.name.c_str();
  if (run.block != who.block) {
    Require(!writes && !run.written, Rule::kCoreOverlap, "block ", who.block, writes ? " writes" : " reads", " byte ",
            begin, " of ", name, ", which another block of the launch ", run.written ? "writes" : "reads");
    run.block = Region::kManyBlocks;
  } else {
    Require(who.pipe == kScalar ? !run.written : !(writes && run.cached), Rule::kScalarCache, "byte ", begin, " of ",
            name, " is both read by GetValue and written in one launch");
    const Clock needed = {0, std::max(run.thread_write, writes ? run.thread_read : 0), writes ? run.load : 0,
                          run.store};
    for (Pipe other : {kVector, kLoad, kStore}) {
      const bool same = other == who.pipe;
      if (needed[other] <= who.clocks.Known(who.pipe)[other]) continue;
      if (same && needed[other] == who.clocks.Now(other)) continue;
      Break(same ? Rule::kMissingBarrier : Rule::kMissingWait, kPipeNames[who.pipe], writes ? " writes" : " reads",
            " byte ", begin, " of ", name, " while ", kPipeNames[other], " may still be using it");
    }
  }
  run.written |= writes;
  run.cached |= who.pipe == kScalar;
  if (who.pipe == kLoad) run.load = who.clocks.Now(kLoad);
  if (who.pipe == kStore) run.store = who.clocks.Now(kStore);
  if (who.pipe == kVector) (writes ? run.thread_write : run.thread_read) = who.clocks.Now(kVector);
}

}  // namespace

void GlobalMemory::Map(const std::string &name, const void *data, size_t bytes, Role role) {
  if (bytes == 0) return;
  Region region{name, static_cast<uint8_t *>(const_cast<void *>(data)), static_cast<int64_t>(bytes), role, {}, {}};
  if (role != Role::kInput) region.undefined.assign(bytes, role == Role::kState ? 0 : 0xff);
  if (role == Role::kOutput || role == Role::kWorkspace) std::memset(region.data, 0xff, bytes);
  regions_.push_back(std::move(region));
}

Region &GlobalMemory::Find(Global at, int64_t bytes, Access access) {
  const Region *origin = nullptr;
  // Inputs may alias each other, so more than one region can hold the origin.
  for (Region &region : regions_) {
    const auto begin = reinterpret_cast<uintptr_t>(region.data);
    if (at.origin - begin >= static_cast<uint64_t>(region.bytes)) continue;
    origin = &region;
    if (bytes > region.bytes || at.address - begin > static_cast<uint64_t>(region.bytes - bytes)) continue;
    Require(access == Access::kRead || region.role != Role::kInput, Rule::kGlobalBounds, "a write to the input ",
            region.name.c_str());
    return region;
  }
  Require(origin != nullptr, Rule::kGlobalBounds, "a pointer into no argument of the launch");
  Break(Rule::kGlobalBounds, bytes, " bytes at byte ",
        static_cast<int64_t>(at.address - reinterpret_cast<uintptr_t>(origin->data)), " of ", origin->name,
        ", which has ", origin->bytes);
}

Bytes GlobalMemory::Touch(const Accessor &who, Access access, Global at, int64_t bytes) {
  Region &region = Find(at, bytes, access);
  const auto begin = static_cast<int64_t>(at.address - reinterpret_cast<uintptr_t>(region.data));
  if (region.role == Role::kInput) return {region.data + begin, nullptr};

  const int64_t end = begin + bytes;
  Split(region.runs, end);
  auto run = Split(region.runs, begin);
  for (int64_t next = begin; next < end; next = run++->second.end) {
    if (run == region.runs.end() || run->first > next) {
      const int64_t gap_end = run == region.runs.end() ? end : std::min(end, run->first);
      run = region.runs.emplace_hint(run, next, Region::Run{gap_end, who.block});
    }
    Record(region, next, run->second, who, access == Access::kWrite);
  }
  return {region.data + begin, region.undefined.data() + begin};
}

void GlobalMemory::EndLaunch() {
  for (Region &region : regions_) region.runs.clear();
}

void GlobalMemory::CheckOutputs() const {
  for (const Region &region : regions_) {
    if (region.role != Role::kOutput && region.role != Role::kState) continue;
    const auto bad = std::find_if(region.undefined.begin(), region.undefined.end(), [](uint8_t b) { return b != 0; });
    Require(bad == region.undefined.end(), Rule::kUndefined, "byte ", bad - region.undefined.begin(), " of ",
            region.name.c_str(), " (", region.bytes, " bytes) was never written, or came from undefined memory");
  }
}

}  // namespace model
