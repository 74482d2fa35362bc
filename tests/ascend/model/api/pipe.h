// Buffers, queues, flags and barriers.
#pragma once

#include "api/tensor.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };

namespace AscendC {

using TPosition = model::Position;
using TEventID = int8_t;

enum class HardEvent {
  S_V = model::EventOf(model::kScalar, model::kVector),
  S_MTE2 = model::EventOf(model::kScalar, model::kLoad),
  S_MTE3 = model::EventOf(model::kScalar, model::kStore),
  V_S = model::EventOf(model::kVector, model::kScalar),
  V_MTE2 = model::EventOf(model::kVector, model::kLoad),
  V_MTE3 = model::EventOf(model::kVector, model::kStore),
  MTE2_S = model::EventOf(model::kLoad, model::kScalar),
  MTE2_V = model::EventOf(model::kLoad, model::kVector),
  MTE2_MTE3 = model::EventOf(model::kLoad, model::kStore),
  MTE3_S = model::EventOf(model::kStore, model::kScalar),
  MTE3_V = model::EventOf(model::kStore, model::kVector),
  MTE3_MTE2 = model::EventOf(model::kStore, model::kLoad),
};

template <HardEvent event>
void SetFlag(int32_t id) {
  model::SetFlag(static_cast<int>(event), id);
}

template <HardEvent event>
void WaitFlag(int32_t id) {
  model::WaitFlag(static_cast<int>(event), id);
}

template <pipe_t pipe>
void PipeBarrier() {
  static_assert(pipe != PIPE_S, "[scalar-barrier] PipeBarrier does not take PIPE_S");
  if constexpr (pipe == PIPE_ALL) {
    model::BarrierAll();
  } else {
    model::Barrier(static_cast<model::Pipe>(pipe));
  }
}

template <TPosition position = TPosition::VECCALC>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(at_);
  }

 private:
  friend class TPipe;
  model::Local at_;
};

template <TPosition position, int32_t depth>
class TQue {
 public:
  template <class T>
  LocalTensor<T> AllocTensor() {
    return LocalTensor<T>(model::AllocTensor(queue_));
  }
  template <class T>
  bool EnQue(const LocalTensor<T> &tensor) {
    model::EnQue(queue_, tensor.model_address());
    return true;
  }
  template <class T>
  LocalTensor<T> DeQue() {
    return LocalTensor<T>(model::DeQue(queue_));
  }
  template <class T>
  void FreeTensor(LocalTensor<T> &tensor) {
    model::FreeTensor(queue_, tensor.model_address());
  }

 private:
  friend class TPipe;
  int queue_ = -1;
};

class TPipe {
 public:
  TPipe() { model::OpenPipe(this); }
  ~TPipe() { model::ClosePipe(); }
  TPipe(const TPipe &) = delete;
  TPipe &operator=(const TPipe &) = delete;

  template <TPosition position>
  bool InitBuffer(TBuf<position> &buffer, uint32_t bytes) {
    buffer.at_ = model::InitBuffer(position, bytes);
    return true;
  }
  template <TPosition position, int32_t depth>
  bool InitBuffer(TQue<position, depth> &queue, uint8_t buffers, uint32_t bytes) {
    queue.queue_ = model::InitQueue(position, depth, buffers, bytes);
    return true;
  }
  TEventID FetchEventID(HardEvent event) { return static_cast<TEventID>(model::FetchEvent(static_cast<int>(event))); }
};

inline TPipe *GetTPipePtr() { return static_cast<TPipe *>(model::CurrentPipe()); }

}  // namespace AscendC
