// Breaks every rule of the model. Each case runs twice: it must pass as written, and with `bad` break the rule it
// names.
#include <cmath>
#include <cstdio>
#include <set>

#include "tests/rig.h"

namespace {

using model::Rule;
using InQueue = TQue<TPosition::VECIN, 1>;

constexpr uint64_t kKeepInfAndNan = uint64_t{1} << 48;

int failures = 0;
std::set<Rule> broken;

void BreaksLaunch(Rule rule, const char *what, const std::function<void(bool)> &launch) {
  for (bool bad : {false, true}) {
    const char *problem = bad ? "it was accepted" : nullptr;
    std::string message;
    try {
      launch(bad);
    } catch (const model::Violation &violation) {
      message = violation.what();
      problem = !bad ? "the correct form was refused" : violation.rule() != rule ? "another rule broke" : nullptr;
    }
    if (problem) std::printf("FAILED %s: %s. %s\n", what, problem, message.c_str());
    failures += problem != nullptr;
  }
  broken.insert(rule);
}

void Breaks(Rule rule, const char *what, void (*body)(Rig &, bool), const Grid &grid = {}) {
  BreaksLaunch(rule, what, [&](bool bad) { Run([&](Rig &r) { body(r, bad); }, grid); });
}

void Launches() {
  const auto idle = [](Rig &) {};
  BreaksLaunch(Rule::kLaunch, "no blocks", [&](bool bad) { Run(idle, {bad ? 0 : 1}); });
  BreaksLaunch(Rule::kLaunch, "too many blocks", [&](bool bad) { Run(idle, {bad ? 65536 : 2}); });
  BreaksLaunch(Rule::kLaunch, "a stream of its own",
               [&](bool bad) { Run(idle, {1, 0, model::Role::kWorkspace, bad ? &failures : nullptr}); });
}

void Buffers() {
  Breaks(Rule::kOnePipe, "two pipes", [](Rig &, bool bad) {
    if (bad) TPipe second;
  });
  Breaks(Rule::kCapacity, "one byte too many", [](Rig &r, bool bad) {
    TBuf<> rest;
    r.pipe.InitBuffer(rest, (kIs950 ? 248 - 16 : 184 - 16) * 1024 + bad);
  });
  Breaks(Rule::kBufferCount, "65 buffers", [](Rig &r, bool bad) {
    TBuf<> buffer;
    for (int i = 0; i < 60 + bad; ++i) r.pipe.InitBuffer(buffer, 32);
  });
  Breaks(Rule::kBufferCount, "9 queue buffers at one position", [](Rig &r, bool bad) {
    InQueue first, second;
    r.pipe.InitBuffer(first, 4, 32);
    r.pipe.InitBuffer(second, 4 + bad, 32);
  });
  Breaks(Rule::kLocalBounds, "a vector call past its buffer",
         [](Rig &r, bool bad) { Duplicate(r.a, 0.0f, kLength + bad); });
  Breaks(Rule::kLocalBounds, "a copy past its buffer", [](Rig &r, bool bad) { r.Load(r.a[kLength - 8], 0, 8 + bad); });
  Breaks(Rule::kLocalBounds, "a repeat stride past its buffer",
         [](Rig &r, bool bad) { SumRepeats(r.a, r.b, 64, 2, 120 + bad); });
  Breaks(Rule::kLocalBounds, "a buffer with no memory",
         [](Rig &r, bool bad) { Duplicate(bad ? TBuf<>().Get<float>() : r.a, 0.0f, 1); });
  Breaks(Rule::kAlignment, "a misaligned vector call", [](Rig &r, bool bad) { Duplicate(r.a[bad ? 4 : 8], 0.0f, 1); });
  Breaks(Rule::kAlignment, "a misaligned copy", [](Rig &r, bool bad) { r.Load(r.a[bad ? 1 : 8], 1, 1); });
}

void Queues() {
  Breaks(Rule::kQueueDepth, "two EnQues at depth 1", [](Rig &r, bool bad) {
    InQueue queue;
    r.pipe.InitBuffer(queue, 2, 32);
    for (int i = 0; i < 1 + bad; ++i) queue.EnQue(queue.AllocTensor<float>());
    auto tensor = queue.DeQue<float>();
    queue.FreeTensor(tensor);
  });
  // A correct round of a queue, with one fault in it.
  enum Fault { kNone, kSecondAlloc, kNoEnQue, kNoDeQue, kNoFree, kUseAfterFree };
  const auto round = [](Fault fault) {
    Run([fault](Rig &r) {
      InQueue queue;
      r.pipe.InitBuffer(queue, 1, 32);
      auto tensor = queue.AllocTensor<float>();
      if (fault == kSecondAlloc) queue.AllocTensor<float>();
      r.Load(tensor, 0, 8);
      if (fault != kNoEnQue) queue.EnQue(tensor);
      if (fault != kNoDeQue) tensor = queue.DeQue<float>();
      Adds(r.a, tensor, 1.0f, 8);
      if (fault != kNoFree) queue.FreeTensor(tensor);
      if (fault == kUseAfterFree) Adds(r.a, tensor, 1.0f, 8);
    });
  };
  for (Fault fault : {kSecondAlloc, kNoEnQue, kNoDeQue, kNoFree, kUseAfterFree}) {
    BreaksLaunch(Rule::kQueuePairing, "a faulty round of a queue", [&](bool bad) { round(bad ? fault : kNone); });
  }
}

void Flags() {
  Breaks(Rule::kFlagPairing, "a flag set twice", [](Rig &, bool bad) {
    if (bad) SetFlag<HardEvent::V_S>(0);
    Sync<HardEvent::V_S>();
  });
  Breaks(Rule::kFlagPairing, "a wait for another id", [](Rig &, bool bad) {
    SetFlag<HardEvent::V_S>(0);
    WaitFlag<HardEvent::V_S>(bad);
  });
  Breaks(Rule::kFlagPairing, "a flag left set", [](Rig &, bool bad) {
    SetFlag<HardEvent::V_S>(0);
    if (!bad) WaitFlag<HardEvent::V_S>(0);
  });
  Breaks(Rule::kFlagPairing, "an id that a queue holds", [](Rig &r, bool bad) {
    InQueue queue;
    r.pipe.InitBuffer(queue, 1, 32);
    queue.EnQue(queue.AllocTensor<float>());
    const int id = bad ? 0 : r.pipe.FetchEventID(HardEvent::MTE2_V);
    SetFlag<HardEvent::MTE2_V>(id);
    WaitFlag<HardEvent::MTE2_V>(id);
    auto tensor = queue.DeQue<float>();
    queue.FreeTensor(tensor);
  });
}

void Ordering() {
  Breaks(Rule::kMissingWait, "reading a copy that has not landed", [](Rig &r, bool bad) {
    r.Load(r.a, 0, 8);
    if (!bad) Sync<HardEvent::MTE2_V>();
    Adds(r.b, r.a, 1.0f, 8);
  });
  Breaks(Rule::kMissingWait, "a flag set before the copy", [](Rig &r, bool bad) {
    if (!bad) r.Load(r.a, 0, 8);
    SetFlag<HardEvent::MTE2_V>(0);
    if (bad) r.Load(r.a, 0, 8);
    WaitFlag<HardEvent::MTE2_V>(0);
    Adds(r.b, r.a, 1.0f, 8);
  });
  Breaks(Rule::kMissingWait, "storing a result that is not ready", [](Rig &r, bool bad) {
    Duplicate(r.a, 0.0f, 8);
    bad ? Sync<HardEvent::V_MTE2>() : Sync<HardEvent::V_MTE3>();
    r.Store(0, r.a, 8);
  });
  Breaks(Rule::kMissingWait, "loading over what a vector call reads", [](Rig &r, bool bad) {
    Adds(r.b, r.a, 1.0f, 8);
    if (!bad) Sync<HardEvent::V_MTE2>();
    r.Load(r.a, 0, 8);
  });
  Breaks(Rule::kMissingWait, "computing over what a store reads", [](Rig &r, bool bad) {
    r.Store(0, r.a, 8);
    if (!bad) Sync<HardEvent::MTE3_V>();
    Duplicate(r.a, 0.0f, 8);
  });
  Breaks(Rule::kMissingWait, "reading back a store", [](Rig &r, bool bad) {
    r.Store(0, r.a, 8);
    if (!bad) Sync<HardEvent::MTE3_MTE2>();
    DataCopyPad(r.b, r.scratch[7], {1, 32, 0, 0, 0}, {});
  });
  Breaks(Rule::kMissingBarrier, "two loads to one block", [](Rig &r, bool bad) {
    r.Load(r.a, 0, 8);
    if (!bad) PipeBarrier<PIPE_MTE2>();
    r.Load(r.a, 8, 8);
  });
  Breaks(Rule::kMissingBarrier, "two stores to one element", [](Rig &r, bool bad) {
    r.Store(0, r.a, 8);
    if (!bad) PipeBarrier<PIPE_ALL>();
    r.Store(7, r.a, 8);
  });
}

// What the compiler would add by itself, if it inlined everything.
void AutomaticOrdering() {
  const Body pairs[][2] = {
      {[](Rig &r) { Duplicate(r.a, 0.0f, 8); }, [](Rig &r) { Adds(r.b, r.a, 1.0f, 8); }},
      {[](Rig &r) { Adds(r.b, r.a, 1.0f, 8); }, [](Rig &r) { Duplicate(r.a, 0.0f, 8); }},
      {[](Rig &r) { Duplicate(r.a, 0.0f, 8); }, [](Rig &r) { Duplicate(r.a, 1.0f, 8); }},
  };
  for (const auto &pair : pairs) {
    const auto launch = [&](bool bad) {
      Run([&](Rig &r) {
        pair[0](r);
        if (!bad) PipeBarrier<PIPE_V>();
        pair[1](r);
      });
    };
    if (kIs950) {
      launch(true);
    } else {
      BreaksLaunch(Rule::kMissingBarrier, "a vector call that depends on the one before", launch);
    }
  }
  Breaks(Rule::kMissingWait, "GetValue of a result that is not ready", [](Rig &r, bool bad) {
    Duplicate(r.a, 0.0f, 8);
    bad ? PipeBarrier<PIPE_V>() : Sync<HardEvent::V_S>();
    r.a.GetValue(0);
  });
  Breaks(Rule::kMissingWait, "GetValue of a copy that has not landed", [](Rig &r, bool bad) {
    r.Load(r.a, 0, 8);
    if (!bad) Sync<HardEvent::MTE2_S>();
    r.a.GetValue(0);
  });
  Breaks(Rule::kMissingWait, "computing on a SetValue that has not landed", [](Rig &r, bool bad) {
    r.a.SetValue(0, 1.0f);
    if (!bad) Sync<HardEvent::S_V>();
    Adds(r.b, r.a, 1.0f, 1);
  });
  Breaks(Rule::kMissingWait, "a scalar operand from global memory", [](Rig &r, bool bad) {
    const float value = r.in.GetValue(3);
    if (!bad) Sync<HardEvent::S_V>();
    Adds(r.b, r.a, -value, 8);
  });
  Breaks(Rule::kMissingWait, "a scalar operand from the Unified Buffer", [](Rig &r, bool bad) {
    r.a.SetValue(0, 2.0f);
    const float value = r.a.GetValue(0);
    if (!bad) Sync<HardEvent::S_V>();
    Duplicate(r.b, value, 8);
  });
  Breaks(Rule::kMissingWait, "storing a SetValue that has not landed", [](Rig &r, bool bad) {
    r.a.SetValue(0, 1.0f);
    if (!bad) Sync<HardEvent::S_MTE3>();
    r.Store(0, r.a, 1);
  });
  Breaks(Rule::kMissingWait, "SetValue over what a store reads", [](Rig &r, bool bad) {
    r.Store(0, r.a, 1);
    if (!bad) Sync<HardEvent::MTE3_S>();
    r.a.SetValue(0, 1.0f);
  });
}

void BreaksWhileSaturating(const char *what, const Body &body) {
  BreaksLaunch(Rule::kSaturation, what, [&](bool bad) {
    Run([&](Rig &r) {
      if (!bad) set_ctrl(kKeepInfAndNan);
      body(r);
      set_ctrl(0);
    });
  });
}

void Saturation() {
  BreaksWhileSaturating("a Cast to float16", [](Rig &r) { Cast(r.As<half>(r.a), r.b, RoundMode::CAST_RINT, 8); });
  BreaksWhileSaturating("a Cast to bfloat16",
                        [](Rig &r) { Cast(r.As<bfloat16_t>(r.a), r.b, RoundMode::CAST_RINT, 8); });
  BreaksWhileSaturating("an Add of float16", [](Rig &r) { Add(r.As<half>(r.a), r.As<half>(r.b), r.As<half>(r.c), 8); });
  Breaks(Rule::kSaturation, "a mode left for the next kernel", [](Rig &, bool bad) {
    set_ctrl(kKeepInfAndNan);
    if (!bad) set_ctrl(0);
  });
}

void Poison() {
  Breaks(Rule::kUndefined, "garbage through arithmetic", [](Rig &r, bool bad) {
    Duplicate(r.a, 1.0f, 3);
    PipeBarrier<PIPE_V>();
    Muls(r.b, r.a, 0.0f, 8);
    Peek(r.b, 2 + bad);
  });
  Breaks(Rule::kUndefined, "the tail that a copy overwrites", [](Rig &r, bool bad) {
    r.a.SetValue(7, 0.0f);
    r.a.SetValue(8, 0.0f);
    Sync<HardEvent::S_MTE2>();
    r.Load(r.a, 0, 3);
    Peek(r.a, bad ? 7 : 8);
  });
  Breaks(Rule::kUndefined, "a reused queue buffer", [](Rig &r, bool bad) {
    InQueue queue;
    r.pipe.InitBuffer(queue, 1, 32);
    for (int round = 0; round < 2; ++round) {
      auto tensor = queue.AllocTensor<float>();
      if (round == 0 || !bad) tensor.SetValue(0, 1.0f);
      tensor.GetValue(0);
      queue.FreeTensor(tensor);
    }
  });
  Breaks(Rule::kUndefined, "a narrowing cast that does not fit", [](Rig &r, bool bad) {
    Duplicate(r.As<int32_t>(r.a), 32767 + bad, 1);
    PipeBarrier<PIPE_V>();
    Cast(r.As<int16_t>(r.b), r.As<int32_t>(r.a), RoundMode::CAST_NONE, 1);
    Peek(r.As<int16_t>(r.b), 0);
  });
  const Grid output{1, 0, model::Role::kOutput};
  Breaks(
      Rule::kUndefined, "an output's last element unwritten",
      [](Rig &r, bool bad) {
        Duplicate(r.a, 0.0f, kLength);
        Sync<HardEvent::V_MTE3>();
        r.Store(0, r.a, kLength - bad);
      },
      output);
  Breaks(
      Rule::kUndefined, "garbage stored in an output",
      [](Rig &r, bool bad) {
        Duplicate(r.a, 0.0f, kLength - bad);
        Sync<HardEvent::V_MTE3>();
        r.Store(0, r.a, kLength);
      },
      output);
}

void Copies() {
  Breaks(Rule::kCopyRange, "4096 rows",
         [](Rig &r, bool bad) { DataCopyPad(r.a, r.in, {static_cast<uint16_t>(4095 + bad), 0, 0, 0, 0}, {}); });
  Breaks(Rule::kCopyRange, "a length of 2^21",
         [](Rig &r, bool bad) { DataCopyPad(r.a, r.in, {0, bad ? 1u << 21 : (1u << 21) - 4, 0, 0, 0}, {}); });
  Breaks(Rule::kCopyRange, "a length in elements, not bytes",
         [](Rig &r, bool bad) { DataCopyPad(r.a, r.in, {1, bad ? 3u : 12u, 0, 0, 0}, {}); });
  Breaks(Rule::kCopyRange, "36 bytes of padding", [](Rig &r, bool bad) {
    DataCopyPad(r.a, r.in, {1, 4, 0, 0, 0}, {true, 0, static_cast<uint8_t>(8 + bad), 0.0f});
  });
  if (kIs950) {
    Breaks(Rule::kCopyRange, "a stride of 2^16 blocks",
           [](Rig &r, bool bad) { DataCopyPad(r.a, r.in, {1, 4, 0, 65535u + bad, 0}, {}); });
  }
  Breaks(Rule::kCopyRoute, "a copy with a VECCALC buffer", [](Rig &r, bool bad) {
    TBuf<TPosition::VECCALC> buffer;
    r.pipe.InitBuffer(buffer, 32);
    if (kIs950 || bad) r.Load(buffer.Get<float>(), 0, 8);
    if (kIs950 && bad) r.Store(0, buffer.Get<float>(), 8);
  });
}

void GlobalMemory() {
  Breaks(Rule::kGlobalBounds, "a read past the end", [](Rig &r, bool bad) { r.Load(r.a, kLength - 8 + bad, 8); });
  Breaks(Rule::kGlobalBounds, "a read before the start", [](Rig &r, bool bad) { r.in.GetValue(-int64_t{bad}); });
  Breaks(Rule::kGlobalBounds, "a strided write past the end",
         [](Rig &r, bool bad) { DataCopyPad(r.scratch, r.a, {2, 4, 0, (kLength - 2 + bad) * 4u, 0}); });
  Breaks(Rule::kGlobalBounds, "a write to an input",
         [](Rig &r, bool bad) { DataCopyPad(bad ? r.in : r.scratch, r.a, {1, 4, 0, 0, 0}); });
  Breaks(Rule::kCoreOverlap, "two cores write one element",
         [](Rig &r, bool bad) { r.Store(GetBlockIdx() * 3, r.a, 3 + bad); }, {2});
  Breaks(Rule::kCoreOverlap, "a core writes what two have read",
         [](Rig &r, bool bad) {
           if (GetBlockIdx() < 2) DataCopyPad(r.a, r.scratch, {1, 32, 0, 0, 0}, {});
           if (GetBlockIdx() == 2) r.Store(8 - bad, r.a, 1);
         },
         {3});
  Breaks(Rule::kScalarCache, "GetValue of what the launch writes",
         [](Rig &r, bool bad) {
           r.a.SetValue(0, 1.0f);
           Sync<HardEvent::S_MTE3>();
           r.Store(0, r.a, 1);
           Sync<HardEvent::MTE3_S>();
           r.scratch.GetValue(bad ? 0 : 1);
         },
         {1, 0, model::Role::kState});
}

void VectorCalls() {
  Breaks(Rule::kVectorRange, "a count that is too low",
         [](Rig &r, bool bad) { Add(r.a, r.b, r.c, (kIs950 ? 1 : 0) - bad); });
  Breaks(Rule::kVectorRange, "65 lanes", [](Rig &r, bool bad) { SumRepeats(r.a, r.b, 64 + bad, 1, 8); });
  Breaks(Rule::kVectorRange, "256 repeats", [](Rig &r, bool bad) { SumRepeats(r.a, r.b, 8, 255 + bad, 0); });
  Breaks(Rule::kOperandOverlap, "a partial overlap", [](Rig &r, bool bad) { Add(r.a[bad ? 8 : 0], r.a, r.b, 16); });
  Breaks(Rule::kOperandOverlap, "widening in place",
         [](Rig &r, bool bad) { Cast(r.a, r.As<int16_t>(bad ? r.a : r.b), RoundMode::CAST_NONE, 16); });
  Breaks(Rule::kOperandOverlap, "a repeat reads an earlier one's result",
         [](Rig &r, bool bad) { SumRepeats(r.a[bad ? 8 : 16], r.a, 8, 2, 1); });
  Breaks(Rule::kCompare, "a Compare of half a repeat",
         [](Rig &r, bool bad) { Compare(r.As<uint8_t>(r.a), r.b, r.c, CMPMODE::LT, bad ? 96 : 128); });
  if (!kIs950) {
    Breaks(Rule::kCompare, "ordering int32", [](Rig &r, bool bad) {
      Compare(r.As<uint8_t>(r.a), r.As<int32_t>(r.b), r.As<int32_t>(r.c), bad ? CMPMODE::LT : CMPMODE::EQ, 64);
    });
  }
  Breaks(Rule::kCast, "bfloat16 with no rounding mode", [](Rig &r, bool bad) {
    set_ctrl(kKeepInfAndNan);
    Cast(r.As<bfloat16_t>(r.a), r.b, bad ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, 8);
    set_ctrl(0);
  });
  Breaks(Rule::kGather, "an offset in elements, not bytes", [](Rig &r, bool bad) {
    Duplicate(r.As<uint32_t>(r.c), bad ? 1u : 4u, 8);
    PipeBarrier<PIPE_V>();
    Gather(r.a, r.b, r.As<uint32_t>(r.c), 0, 8);
  });
}

void Strided() {
  Breaks(Rule::kVectorRange, "a mask of 65",
         [](Rig &r, bool bad) { Add(r.a, r.b, r.c, 64 + bad, 1, {1, 1, 1, 8, 8, 8}); });
  Breaks(Rule::kVectorRange, "256 strided repeats",
         [](Rig &r, bool bad) { Add(r.a, r.b, r.c, 8, 255 + bad, {1, 1, 1, 0, 0, 0}); });
  Breaks(Rule::kVectorRange, "a stride of 256",
         [](Rig &r, bool bad) { Mul(r.a, r.b, r.c, 8, 1, {1, 1, 1, 255 + bad, 0, 0}); });
  Breaks(Rule::kOperandOverlap, "accumulating in the first source", [](Rig &r, bool bad) {
    bad ? Add(r.a, r.a, r.b, 8, 2, {1, 1, 1, 0, 0, 1}) : Add(r.a, r.b, r.a, 8, 2, {1, 1, 1, 0, 1, 0});
  });
  Breaks(Rule::kOperandOverlap, "blocks of one repeat that cross",
         [](Rig &r, bool bad) { Max(r.a, r.a[bad ? 16 : 8], r.b, 16, 1, {2, 2, 1, 0, 0, 0}); });
  Breaks(Rule::kVectorRange, "256 sums of blocks",
         [](Rig &r, bool bad) { SumBlocks(r.a, r.b, 8, bad ? 256 : 128, 1); });
  Breaks(Rule::kAlignment, "sums of blocks off a block",
         [](Rig &r, bool bad) { SumBlocks(r.a[bad ? 4 : 8], r.b, 8, 1, 1); });
  Breaks(Rule::kUndefined, "the sum of a masked block", [](Rig &r, bool bad) {
    Duplicate(r.b, 1.0f, 64);
    PipeBarrier<PIPE_V>();
    SumBlocks(r.a, r.b, 16, 1, 1);
    Peek(r.a, 1 + bad);
  });
  Breaks(Rule::kVectorRange, "Brcb onto one block", [](Rig &r, bool bad) { Brcb(r.a, r.b, 1, {!bad, 8}); });
  Breaks(Rule::kVectorRange, "256 repeats of Brcb", [](Rig &r, bool bad) { Brcb(r.a, r.b, bad ? 256 : 128, {1, 0}); });
  Breaks(Rule::kOperandOverlap, "Brcb in place", [](Rig &r, bool bad) { Brcb(r.a, r.a[bad ? 56 : 64], 1, {1, 8}); });
  Breaks(Rule::kLocalBounds, "GatherMask reads whole repeats", [](Rig &r, bool bad) {
    uint64_t kept;
    GatherMask(r.a, r.b[kLength - (bad ? 56 : 64)], 1, false, 0, {1, 1, 8, 0}, kept);
  });
  Breaks(Rule::kOperandOverlap, "GatherMask in place", [](Rig &r, bool bad) {
    uint64_t kept;
    GatherMask(r.a, bad ? r.a : r.b, 2, false, 0, {1, 1, 8, 0}, kept);
  });
}

// Every score in b is `score`.
void BreaksSorting(Rule rule, const char *what, void (*body)(Rig &, bool), float bad_score = 1) {
  BreaksLaunch(rule, what, [&](bool bad) {
    Run([&](Rig &r) {
      Duplicate(r.b, bad ? bad_score : 1, kLength);
      PipeBarrier<PIPE_V>();
      body(r, bad);
    });
  });
}

void Sorting() {
  const auto sort = [](Rig &r, bool) { Sort32(r.a, r.b, r.As<uint32_t>(r.c), 1); };
  BreaksSorting(Rule::kSort, "sorting a NaN", sort, NAN);
  BreaksSorting(Rule::kSort, "sorting an integer's bits", sort, 1e-42f);
  BreaksSorting(Rule::kSort, "256 groups",
                [](Rig &r, bool bad) { Sort32(r.a, r.b, r.As<uint32_t>(r.c), bad ? 256 : 16); });
  BreaksSorting(Rule::kAlignment, "records off 256 bytes",
                [](Rig &r, bool bad) { Sort32(r.a[bad ? 32 : 64], r.b, r.As<uint32_t>(r.c), 1); });
  BreaksSorting(Rule::kAlignment, "scores off 128 bytes",
                [](Rig &r, bool bad) { Sort32(r.a, r.b[bad ? 16 : 32], r.As<uint32_t>(r.c), 1); });
  BreaksSorting(Rule::kUndefined, "a group that is not full",
                [](Rig &r, bool bad) { Sort32(r.a, bad ? r.d : r.b, r.As<uint32_t>(r.c), 1); });
  BreaksSorting(Rule::kOperandOverlap, "sorting in place",
                [](Rig &r, bool bad) { Sort32(bad ? r.b : r.a, r.b, r.As<uint32_t>(r.c), 1); });
  BreaksSorting(Rule::kOperandOverlap, "merging in place",
                [](Rig &r, bool bad) { Merge(bad ? r.b : r.a, r.b, 4, 4, 3); });
  BreaksSorting(Rule::kSort, "merging one list", [](Rig &r, bool bad) { Merge(r.a, r.b, 4, 4, bad ? 1 : 3); });
  BreaksSorting(Rule::kSort, "a list of 4096", [](Rig &r, bool bad) { Merge(r.a, r.b, bad ? 4096 : 4, 4, 3); });
  BreaksSorting(Rule::kSort, "repeats of lists with gaps",
                [](Rig &r, bool bad) { Merge(r.a, r.b, 4, 4 + bad, 15, false, 2); });
  BreaksSorting(Rule::kSort, "repeats of three lists",
                [](Rig &r, bool bad) { Merge(r.a, r.b, 4, 4, bad ? 7 : 15, false, 2); });
  BreaksSorting(Rule::kAlignment, "a list inside a record",
                [](Rig &r, bool bad) { Merge(r.a, r.b[2 - bad], 4, 4, 3); });
  BreaksSorting(Rule::kSort, "an ascending list", [](Rig &r, bool bad) {
    Duplicate(r.b[8], bad ? 2.0f : 0.0f, 8);
    PipeBarrier<PIPE_V>();
    Merge(r.a, r.b, 8, 8, 3);
  });
  BreaksSorting(Rule::kSort, "the counts of a whole merge", [](Rig &r, bool bad) {
    uint16_t taken;
    Merge(r.a, r.b, 4, 4, 3, !bad);
    Sync<HardEvent::V_S>();
    GetMrgSortResult(taken, taken, taken, taken);
  });
  BreaksSorting(Rule::kMissingWait, "the counts of a running merge", [](Rig &r, bool bad) {
    uint16_t taken;
    Merge(r.a, r.b, 4, 4, 3, true);
    if (!bad) Sync<HardEvent::V_S>();
    GetMrgSortResult(taken, taken, taken, taken);
  });
}

#if __NPU_ARCH__ == 3510
__simt_vf__ inline void Move(GNN_GM(float) in, GNN_GM(float) out, int from, int to) {
  out[to + threadIdx.x] = in[from + threadIdx.x];
}
__simt_vf__ inline void Twice(GNN_UB(float) tile, int at) { tile[at] = 2 * tile[0]; }
GNN_GM(float) Gm(const void *data) { return (GNN_GM(float)) reinterpret_cast<uint64_t>(data); }
__simt_vf__ inline void Idle() {}
__simt_vf__ inline void ToHalf() { __float2half_rn(1.0f); }
__simt_vf__ inline void ToBFloat() { __float2bfloat16_rn(1.0f); }

void Simt() {
  BreaksWhileSaturating("a thread rounds to float16", [](Rig &) { asc_vf_call<ToHalf>(dim3(32)); });
  BreaksWhileSaturating("a thread rounds to bfloat16", [](Rig &) { asc_vf_call<ToBFloat>(dim3(32)); });
  Breaks(Rule::kSimt, "2049 threads", [](Rig &, bool bad) { asc_vf_call<Idle>(dim3(2048 + bad)); });
  BreaksLaunch(Rule::kSimt, "buffers that the launch does not declare",
               [](bool bad) { Run([](Rig &) { asc_vf_call<Idle>(dim3(32)); }, {1, Grid().ub_bytes - bad}); });
  Breaks(Rule::kGlobalBounds, "a thread writes past the end",
         [](Rig &r, bool bad) { asc_vf_call<Move>(dim3(32), Gm(r.input), Gm(r.workspace), 0, kLength - 32 + bad); });
  Breaks(Rule::kCoreOverlap, "threads of two cores write one element",
         [](Rig &r, bool bad) {
           asc_vf_call<Move>(dim3(32), Gm(r.input), Gm(r.workspace), 0, static_cast<int>(GetBlockIdx()) * (32 - bad));
         },
         {2});
  Breaks(Rule::kGlobalBounds, "a thread reads past the end",
         [](Rig &r, bool bad) { asc_vf_call<Move>(dim3(kLength), Gm(r.input), Gm(r.workspace), int{bad}, 0); });
  Breaks(Rule::kAlignment, "a thread's misaligned float", [](Rig &r, bool bad) {
    asc_vf_call<Move>(dim3(1), Gm(reinterpret_cast<char *>(r.input) + (bad ? 2 : 4)), Gm(r.workspace), 0, 0);
  });
  Breaks(Rule::kMissingWait, "loading what threads write, and not what they read", [](Rig &r, bool bad) {
    asc_vf_call<Move>(dim3(8), Gm(r.workspace), Gm(r.workspace), 0, 8);
    DataCopyPad(r.a, r.scratch[bad ? 8 : 0], {1, 32, 0, 0, 0}, {});
  });
  Breaks(Rule::kSimt, "2080 threads on two axes", [](Rig &, bool bad) { asc_vf_call<Idle>(dim3(32, 64 + bad)); });
  BreaksLaunch(Rule::kSimt, "too little left for the cache",
               [](bool bad) { Run([](Rig &) { asc_vf_call<Idle>(dim3(32)); }, {1, 216 * 1024 + bad}); });
  enum Fault { kNone, kNoValue, kNoWait, kPastEnd };
  for (const auto &[rule, fault] :
       {std::pair{Rule::kUndefined, kNoValue}, {Rule::kMissingWait, kNoWait}, {Rule::kLocalBounds, kPastEnd}}) {
    BreaksLaunch(rule, "a thread in the Unified Buffer", [fault = fault](bool bad) {
      Run([fault = bad ? fault : kNone](Rig &r) {
        if (fault != kNoValue) r.Load(r.a, 0, 8);
        if (fault != kNoWait) Sync<HardEvent::MTE2_V>();
        asc_vf_call<Twice>(dim3(1), (GNN_UB(float))r.a.GetPhyAddr(), kLength - (fault != kPastEnd));
      });
    });
  }
}
#else
void Simt() { broken.insert(Rule::kSimt); }
#endif

}  // namespace

int main() {
  for (auto group : {Launches, Buffers, Queues, Flags, Ordering, AutomaticOrdering, Saturation, Poison, Copies,
                     GlobalMemory, VectorCalls, Strided, Sorting, Simt})
    group();
  for (int rule = 0; rule < static_cast<int>(Rule::kCount); ++rule) {
    if (broken.count(static_cast<Rule>(rule)) != 0) continue;
    std::printf("FAILED: nothing breaks %s\n", model::SourceOf(static_cast<Rule>(rule)).name);
    ++failures;
  }
  return failures != 0;
}
