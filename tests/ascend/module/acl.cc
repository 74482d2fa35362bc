// A CANN runtime for the model. Kernels run when they are launched, but a copy reaches the host only as its stream
// progresses.
#include "acl/acl.h"

#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "tests/ascend/module/control.h"

Control model_control;

namespace {

constexpr aclError kInvalid = 100000;

struct Event {
  aclrtStream stream = nullptr;
  int unfinished = 0;
};

std::deque<std::vector<uint8_t>> allocations;
std::deque<Event> events;
std::map<aclrtStream, std::vector<std::function<void()>>> queued;

void Progress(aclrtStream stream) {
  for (const auto &task : queued[stream]) task();
  queued[stream].clear();
}

}  // namespace

aclError aclrtGetDeviceInfo(uint32_t, aclrtDevAttr, int64_t *value) {
  *value = model_control.cores;
  return *value > 0 ? ACL_SUCCESS : kInvalid;
}

aclError aclrtMallocHost(void **memory, size_t bytes) {
  *memory = allocations.emplace_back(bytes, 0xff).data();
  return ACL_SUCCESS;
}

aclError aclrtMalloc(void **memory, size_t bytes, aclrtMemMallocPolicy) { return aclrtMallocHost(memory, bytes); }

aclError aclrtMemsetAsync(void *memory, size_t capacity, int32_t value, size_t bytes, aclrtStream) {
  if (bytes > capacity) return kInvalid;
  std::memset(memory, value, bytes);
  return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void *to, size_t capacity, const void *from, size_t bytes, aclrtMemcpyKind,
                          aclrtStream stream) {
  if (bytes > capacity) return kInvalid;
  const auto *first = static_cast<const uint8_t *>(from);
  std::memset(to, 0xff, bytes);
  queued[stream].push_back(
      [to, data = std::vector(first, first + bytes)] { std::memcpy(to, data.data(), data.size()); });
  return ACL_SUCCESS;
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t) {
  *event = &events.emplace_back();
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent handle, aclrtStream stream) {
  auto *event = static_cast<Event *>(handle);
  event->stream = stream;
  ++event->unfinished;
  queued[stream].push_back([event] { --event->unfinished; });
  return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent handle, aclrtEventRecordedStatus *status) {
  const auto *event = static_cast<Event *>(handle);
  if (!model_control.streams_held) Progress(event->stream);
  *status = event->unfinished > 0 ? ACL_EVENT_RECORDED_STATUS_NOT_READY : ACL_EVENT_RECORDED_STATUS_COMPLETE;
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  ++model_control.stream_waits;
  Progress(stream);
  return ACL_SUCCESS;
}
