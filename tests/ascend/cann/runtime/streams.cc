// Streams, events and graph capture. A stream runs only when it is waited for or asked about, so a missing wait shows.
#include <deque>
#include <utility>
#include <vector>

#include "runtime/runtime.h"
#include "tests/ascend/module/control.h"

namespace cann {
namespace {

using Graph = std::vector<Task>;

struct Stream {
  std::deque<Task> queue;
  bool running = false;
  std::string fault;
  Graph *capture = nullptr;
  aclmdlRICaptureMode capture_mode = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
};

struct Event {
  uint32_t flag;
  aclrtStream stream = nullptr;
  int unfinished = 0;
};

// The first is the default stream. Handles stay valid for good, since a queued task may outlive its event.
auto &streams = *new std::deque<Stream>(1);
auto &events = *new std::deque<Event>;
thread_local aclmdlRICaptureMode thread_mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;

Stream &StreamOf(aclrtStream handle) { return handle ? *static_cast<Stream *>(handle) : streams.front(); }
Event &EventOf(aclrtEvent handle) { return *static_cast<Event *>(handle); }

void Wait(aclrtStream stream) {
  Require(!IsCapturing(stream), kStreamCaptured, "the stream is being captured");
  ++model_control.stream_waits;
  Progress(stream);
  const std::string fault = std::exchange(StreamOf(stream).fault, "");
  Require(fault.empty(), kKernelFault, fault);
}

void RequireNotCaptured(const Event &event) {
  Require(!IsCapturing(event.stream), kEventCaptured, "the event's stream is being captured");
}

}  // namespace

bool IsCapturing(aclrtStream stream) { return StreamOf(stream).capture != nullptr; }

void RequireSafeInCapture() {
  for (const Stream &stream : streams) {
    Require(!stream.capture || stream.capture_mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED ||
                thread_mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED,
            kCaptureModeForbids, "a stream is being captured, and not in the relaxed mode");
  }
}

void Enqueue(aclrtStream handle, Task task) {
  Stream &stream = StreamOf(handle);
  // The model runs an op's host code as one task, and what that enqueues is a part of it.
  if (stream.running) return task();
  stream.capture ? stream.capture->push_back(std::move(task)) : stream.queue.push_back(std::move(task));
}

void Progress(aclrtStream handle) {
  Stream &stream = StreamOf(handle);
  if (std::exchange(stream.running, true)) return;
  for (; !stream.queue.empty(); stream.queue.pop_front()) {
    try {
      stream.queue.front()();
    } catch (const std::exception &error) {
      if (stream.fault.empty()) stream.fault = error.what();
    }
  }
  stream.running = false;
}

extern "C" {

aclError aclrtCreateStream(aclrtStream *stream) {
  return AnswerOnDevice(__func__, [&] { *stream = &streams.emplace_back(); });
}
aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t, uint32_t) { return aclrtCreateStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return AnswerOnDevice(__func__, [&] { Wait(stream); });
}
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) { return aclrtSynchronizeStream(stream); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t) {
  return Answer(__func__, [] {
    for (Stream &stream : streams) Wait(&stream);
  });
}

aclError aclrtStreamQuery(aclrtStream stream, int *busy) {
  return Answer(__func__, [&] {
    Require(!IsCapturing(stream), kStreamCaptured, "the stream is being captured");
    if (!model_control.streams_held) Progress(stream);
    *busy = !StreamOf(stream).queue.empty();
  });
}

aclError aclrtLaunchCallback(void (*callback)(void *), void *argument, int, aclrtStream stream) {
  return AnswerOnDevice(__func__, [&] { Enqueue(stream, [=] { callback(argument); }); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flag) {
  return AnswerOnDevice(__func__, [&] { *event = &events.emplace_back(Event{flag}); });
}
aclError aclrtCreateEvent(aclrtEvent *event) { return aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC); }
aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flag) { return aclrtCreateEventExWithFlag(event, flag); }

aclError aclrtRecordEvent(aclrtEvent handle, aclrtStream stream) {
  return AnswerOnDevice(__func__, [&] {
    Event &event = EventOf(handle);
    if (IsCapturing(stream)) {
      Require(!(event.flag & ACL_EVENT_SYNC), kUnsupported, "the stand-in does not model a capture across streams");
      return;  // CANN drops such a record, and reports success.
    }
    event.stream = stream;
    ++event.unfinished;
    Enqueue(stream, [&event] { --event.unfinished; });
  });
}

aclError aclrtQueryEventStatus(aclrtEvent handle, aclrtEventRecordedStatus *status) {
  return Answer(__func__, [&] {
    const Event &event = EventOf(handle);
    RequireNotCaptured(event);
    if (!model_control.streams_held) Progress(event.stream);
    *status = event.unfinished > 0 ? ACL_EVENT_RECORDED_STATUS_NOT_READY : ACL_EVENT_RECORDED_STATUS_COMPLETE;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent handle) {
  return Answer(__func__, [&] { Wait(EventOf(handle).stream); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent handle) {
  return AnswerOnDevice(__func__, [&] { Enqueue(stream, [other = EventOf(handle).stream] { Progress(other); }); });
}

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return AnswerOnDevice(__func__, [&] {
    Require(stream && !IsCapturing(stream), kStreamCaptured, "the default stream, or one that is being captured");
    StreamOf(stream).capture = new Graph;
    StreamOf(stream).capture_mode = mode;
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus *status, aclmdlRI *graph) {
  return AnswerOnDevice(__func__, [&] {
    *status = IsCapturing(stream) ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (graph) *graph = StreamOf(stream).capture;
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode *mode) {
  std::swap(*mode, thread_mode);
  return ACL_SUCCESS;
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI *graph) {
  return AnswerOnDevice(__func__, [&] {
    Require(IsCapturing(stream), kInvalidArgument, "the stream is not being captured");
    *graph = std::exchange(StreamOf(stream).capture, nullptr);
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream) {
  return AnswerOnDevice(__func__, [&] {
    ++model_control.replays;
    for (const Task &task : *static_cast<Graph *>(graph)) Enqueue(stream, task);
  });
}

aclError aclmdlRIDestroy(aclmdlRI graph) {
  delete static_cast<Graph *>(graph);
  return ACL_SUCCESS;
}
}

}  // namespace cann
