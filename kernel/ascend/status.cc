#include "kernel/ascend/status.h"

#include <cstring>
#include <optional>
#include <utility>

#include "kernel/common/drawing/runs.h"
#include "kernel/common/index_errors.h"
#include "kernel/common/points/point_errors.h"
#include "kernel/common/points/voxels.h"
#include "kernel/common/sized_array.h"

namespace gnn::ascend {

void RaiseStatus(const void *host_copy) {
  const auto order = [](const StatusSlot &slot) { return std::pair(slot.subject.ticket, slot.position); };
  std::optional<StatusSlot> first;
  for (int core = 0; core < kMaxCores; ++core) {
    StatusSlot slot;
    std::memcpy(&slot, static_cast<const char *>(host_copy) + core * sizeof slot, sizeof slot);
    if (slot.fault != Fault::kNone && (!first || order(slot) < order(*first))) first = slot;
  }
  if (!first) return;

  const Subject &subject = first->subject;
  const IndexEntry entry{subject.caller, subject.name, Shape(subject.shape, subject.shape + subject.rank),
                         first->position, first->value};
  switch (first->fault) {
    case Fault::kNegative:
      FailNegative(entry);
    case Fault::kUnsorted:
      FailUnsorted(entry, first->bound);
    case Fault::kPastEnd:
      FailPastEnd(entry, first->bound, subject.rows);
    case Fault::kOutOfRange:
      FailOutOfRange(entry, first->bound);
    case Fault::kRepeated:
      FailRepeated(entry);
    case Fault::kNotFinite:
      FailNotFinite(entry, static_cast<DType>(first->bound));
    case Fault::kEmptyCloud:
      FailEmptyCloud(entry.caller, entry.position, entry.value);
    case Fault::kSingularCell:
      FailSingularCell(entry.caller, entry.value);
    case Fault::kManyImages:
      FailManyImages(entry.caller, entry.value, first->bound);
    case Fault::kFarAtom:
      FailFarAtom(entry.caller, entry.position, first->bound);
    case Fault::kBadWeight:
      FailBadWeight(entry.caller, entry.position, static_cast<DType>(first->bound), entry.value);
    case Fault::kBadRun:
      FailRun(entry.caller, {static_cast<RunFault>(first->bound), entry.position, entry.value});
    case Fault::kTooMany:
      FailTooMany(entry.caller, entry.value, first->bound);
    case Fault::kBadVoxels: {
      const auto bits = static_cast<uint32_t>(entry.value);
      float size;
      std::memcpy(&size, &bits, sizeof size);
      FailVoxels(entry.caller, static_cast<VoxelFault>(first->bound), entry.position, size);
    }
    default:
      FailWrongTranspose(entry.caller);
  }
}

}  // namespace gnn::ascend
