#pragma once

#include "kernel/ascend/device/core.h"

namespace gnn::ascend {

// Writes scalars to a dense index array through UB, with one copy for each run of consecutive positions.
class IndexWriter {
 public:
  GNN_INLINE IndexWriter(TPipe &pipe, const IndexArray &target) : target_(target) {
    pipe.InitBuffer(buffer_, kBytes);
    staged_ = buffer_.Get<uint8_t>();
  }

  GNN_INLINE void Put(int64_t position, int64_t value) {
    if (runs_ == 0 || position != next_ || used_ == kBytes) {
      used_ = Align(used_, kBlockBytes);
      if (used_ == kBytes || runs_ == kMaxRuns) Flush();
      run_[runs_++] = {position, used_, 0};
    }
    if (target_.bytes == sizeof(int32_t)) {
      staged_.ReinterpretCast<int32_t>().SetValue(used_ / sizeof(int32_t), static_cast<int32_t>(value));
    } else {
      staged_.ReinterpretCast<int64_t>().SetValue(used_ / sizeof(int64_t), value);
    }
    used_ += static_cast<int32_t>(target_.bytes);
    run_[runs_ - 1].end = used_;
    next_ = position + 1;
  }

  // Must be called after the last Put.
  __aicore__ inline void Flush() {
    Sync<HardEvent::S_MTE3>();
    for (int32_t i = 0; i < runs_; ++i) {
      const Run &run = run_[i];
      CopyOut(target_.address + run.position * target_.bytes, staged_[run.begin], run.end - run.begin);
    }
    Sync<HardEvent::MTE3_S>();
    runs_ = used_ = 0;
  }

 private:
  static constexpr int32_t kBytes = 8192;
  static constexpr int32_t kMaxRuns = 128;
  static_assert(kBytes <= kUbBytes);

  struct Run {
    int64_t position;
    int32_t begin, end;
  };

  IndexArray target_;
  AscendC::TBuf<TPosition::VECOUT> buffer_;
  LocalTensor<uint8_t> staged_;
  Run run_[kMaxRuns];
  int32_t runs_ = 0, used_ = 0;
  int64_t next_ = 0;
};

// Writes one value per core, at the core's number.
GNN_INLINE void WritePerCore(TPipe &pipe, const IndexArray &target, int64_t value) {
  IndexWriter writer(pipe, target);
  writer.Put(AscendC::GetBlockIdx(), value);
  writer.Flush();
}

}  // namespace gnn::ascend
