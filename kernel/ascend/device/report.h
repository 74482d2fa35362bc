// How a kernel writes what it found wrong to the status block (status.h).
#pragma once

#include "kernel/ascend/device/index_writer.h"
#include "kernel/ascend/host/reporting.h"

namespace gnn::ascend {

struct Finding {
  Fault fault;
  int64_t position, value, bound;
};

__aicore__ inline void Report(TPipe &pipe, const Reporting &reporting, const Finding &finding) {
  AscendC::TBuf<TPosition::VECOUT> buffer;
  pipe.InitBuffer(buffer, sizeof(StatusSlot));
  const LocalTensor<uint8_t> bytes = buffer.Get<uint8_t>();
  const LocalTensor<int64_t> words = buffer.Get<int64_t>();
  const auto core = static_cast<int32_t>(AscendC::GetBlockIdx());
  words.SetValue(0, static_cast<int64_t>(finding.fault));
  Sync<HardEvent::S_MTE3>();
  CopyOut(reporting.verdict.address + core, bytes,
          core + 1 < AscendC::GetBlockNum() ? 1 : kVerdictsPerWord - core % kVerdictsPerWord);
  Sync<HardEvent::MTE3_S>();
  if (finding.fault == Fault::kNone) return;

  Sync<HardEvent::S_MTE2>();
  const uint64_t slot = reporting.status + core * sizeof(StatusSlot);
  AscendC::DataCopyPad(bytes, Global<uint8_t>(slot), AscendC::DataCopyExtParams{1, sizeof(Fault), 0, 0, 0},
                       AscendC::DataCopyPadExtParams<uint8_t>{false, 0, 0, 0});
  Sync<HardEvent::MTE2_S>();
  if (words.GetValue(0) != static_cast<int64_t>(Fault::kNone)) return;

  static_assert(sizeof(StatusSlot) == sizeof(Finding) + sizeof(Subject));
  const uint8_t *head = reinterpret_cast<const uint8_t *>(&finding);
  const uint8_t *tail = reinterpret_cast<const uint8_t *>(&reporting.subject);
  for (uint32_t i = 0; i < sizeof(StatusSlot); ++i) {
    bytes.SetValue(i, i < sizeof(Finding) ? head[i] : tail[i - sizeof(Finding)]);
  }
  Sync<HardEvent::S_MTE3>();
  CopyOut(slot, bytes, sizeof(StatusSlot));
  Sync<HardEvent::MTE3_S>();
}

}  // namespace gnn::ascend
