// Flags, barriers, and the queues that are built on them.
#include <string>

#include "runtime/core.h"

namespace model {
namespace {

Pipe From(int event) { return static_cast<Pipe>(event / kPipes); }
Pipe To(int event) { return static_cast<Pipe>(event % kPipes); }

[[noreturn]] void BreakFlag(int event, int id, const char *problem) {
  Break(Rule::kFlagPairing, "flag ", id, " of ", kPipeNames[From(event)], "_", kPipeNames[To(event)], problem);
}

Flag &FlagOf(int event, int id) {
  if (id < 0 || id >= kEventIds) BreakFlag(event, id, " does not exist");
  return ThisCore().flags[event][id];
}

void CountWait(Pipe pipe) {
  Work &work = ThisCore().work;
  ++(pipe == kLoad ? work.waits_in : pipe == kStore ? work.waits_out : work.waits_vector);
}

Queue &QueueOf(int queue) {
  Require(queue >= 0, Rule::kQueuePairing, "a queue is used before its InitBuffer");
  return ThisCore().queues[queue];
}

// Takes the tensor back from the kernel.
Queue::Slot &Surrender(Queue &queue, Local tensor) {
  ThisCore().ub.Revoke(tensor);
  for (Queue::Slot &slot : queue.slots) {
    if (slot.buffer == tensor.buffer) return slot;
  }
  Break(Rule::kQueuePairing, "a tensor of buffer ", tensor.buffer, " is handed to a queue that does not own it");
}

// Queues draw their flags from the same ids as the kernel's own SetFlag.
void Signal(Queue::Slot &slot, Pipe from, Pipe to) {
  if (from == to) return;
  const int event = EventOf(from, to);
  slot.id = FetchEvent(event);
  SetFlag(event, slot.id);
  FlagOf(event, slot.id).reserved = true;
}

void Await(Queue::Slot &slot, Pipe from, Pipe to) {
  if (slot.id < 0) return;
  FlagOf(EventOf(from, to), slot.id).reserved = false;
  WaitFlag(EventOf(from, to), slot.id);
  slot.id = -1;
}

}  // namespace

void SetFlag(int event, int id) {
  Flag &flag = FlagOf(event, id);
  if (flag.raised) BreakFlag(event, id, " is set twice without a wait");
  flag.raised = ThisCore().clocks.Drained(From(event));
}

void WaitFlag(int event, int id) {
  Flag &flag = FlagOf(event, id);
  if (!flag.raised || flag.reserved) BreakFlag(event, id, " is waited for, but the kernel has not set it");
  ThisCore().clocks.Learn(To(event), *flag.raised);
  flag.raised.reset();
  if (To(event) == kScalar) CountWait(From(event));
}

int FetchEvent(int event) {
  int id = 0;
  while (FlagOf(event, id).reserved) ++id;
  return id;
}

void Barrier(Pipe pipe) { ThisCore().clocks.Barrier(pipe); }

void BarrierAll() {
  ThisCore().clocks.BarrierAll();
  CountWait(kLoad);
}

void OpenPipe(void *pipe) {
  Core &core = ThisCore();
  Require(core.pipe == nullptr, Rule::kOnePipe, "a second TPipe while the first lives");
  core.pipe = pipe;
}

void ClosePipe() noexcept { ThisCore().pipe = nullptr; }

void *CurrentPipe() {
  Require(ThisCore().pipe != nullptr, Rule::kOnePipe, "GetTPipePtr with no live TPipe");
  return ThisCore().pipe;
}

Local InitBuffer(Position position, uint32_t bytes) {
  UnifiedBuffer &ub = ThisCore().ub;
  return ub.Lease(ub.Allocate(position, bytes));
}

int InitQueue(Position position, int depth, int buffers, uint32_t bytes) {
  Core &core = ThisCore();
  Queue queue{position == Position::VECIN ? kLoad : kVector, position == Position::VECOUT ? kStore : kVector,
              static_cast<size_t>(depth)};
  size_t alike = buffers;
  for (const Queue &other : core.queues) {
    if (other.producer == queue.producer && other.consumer == queue.consumer) alike += other.slots.size();
  }
  Require(buffers > 0 && alike <= kEventIds, Rule::kBufferCount, alike, " queue buffers at one position");
  for (int i = 0; i < buffers; ++i) queue.slots.push_back({core.ub.Allocate(position, bytes)});
  core.queues.push_back(std::move(queue));
  return static_cast<int>(core.queues.size()) - 1;
}

Local AllocTensor(int index) {
  Queue &queue = QueueOf(index);
  for (size_t tried = 0; tried < queue.slots.size(); ++tried) {
    Queue::Slot &slot = queue.slots[queue.next++ % queue.slots.size()];
    if (slot.in_use) continue;
    slot.in_use = true;
    Await(slot, queue.consumer, queue.producer);
    ThisCore().ub.Poison(slot.buffer);
    return ThisCore().ub.Lease(slot.buffer);
  }
  Break(Rule::kQueuePairing, "AllocTensor on queue ", index, ", whose buffers are all in use");
}

void EnQue(int index, Local tensor) {
  Queue &queue = QueueOf(index);
  Require(queue.waiting.size() < queue.depth, Rule::kQueueDepth, "EnQue on queue ", index, " past its depth of ",
          queue.depth);
  Queue::Slot &slot = Surrender(queue, tensor);
  Signal(slot, queue.producer, queue.consumer);
  queue.waiting.push_back(&slot - queue.slots.data());
}

Local DeQue(int index) {
  Queue &queue = QueueOf(index);
  Require(!queue.waiting.empty(), Rule::kQueuePairing, "DeQue on queue ", index, ", which is empty");
  Queue::Slot &slot = queue.slots[queue.waiting.front()];
  queue.waiting.pop_front();
  Await(slot, queue.producer, queue.consumer);
  return ThisCore().ub.Lease(slot.buffer);
}

void FreeTensor(int index, Local tensor) {
  Queue &queue = QueueOf(index);
  Queue::Slot &slot = Surrender(queue, tensor);
  slot.in_use = false;
  Signal(slot, queue.consumer, queue.producer);
}

void CheckDrained(Core &core) {
  for (Queue &queue : core.queues) {
    for (Queue::Slot &slot : queue.slots) {
      Require(!slot.in_use, Rule::kQueuePairing, "the kernel returns without FreeTensor for buffer ", slot.buffer);
      Await(slot, queue.consumer, queue.producer);
    }
  }
  for (int event = 0; event < kPipes * kPipes; ++event) {
    for (int id = 0; id < kEventIds; ++id) {
      if (core.flags[event][id].raised) BreakFlag(event, id, " is still set when the kernel returns");
    }
  }
}

}  // namespace model
