// DataCopyPad.
#include <cstring>

#include "runtime/core.h"

namespace model {
namespace {

constexpr const char *kCall = "DataCopyPad";

void Begin(Core &core, Pipe pipe, Local local, const CopyShape &shape) {
  RequireAligned(local, kCall);
  Require(shape.rows <= 4095, Rule::kCopyRange, "blockCount ", shape.rows, " is above 4095");
  Require(shape.row_bytes <= 2097151, Rule::kCopyRange, "blockLen ", shape.row_bytes, " is above 2097151");
  Require(shape.row_bytes % shape.element_bytes == 0, Rule::kCopyRange, "blockLen ", shape.row_bytes,
          " is not a whole number of elements");
  if (core.Is950()) {
    Require(shape.local_gap >= 0 && shape.local_gap <= 65535, Rule::kCopyRange, "a stride of ", shape.local_gap,
            " blocks in the Unified Buffer");
    Require(shape.global_gap >= 0 && shape.global_gap < int64_t{1} << 40, Rule::kCopyRange, "a stride of ",
            shape.global_gap, " bytes in global memory");
  }
  Require(core.ub.PositionOf(local) != Position::VECCALC || (core.Is950() && pipe == kLoad), Rule::kCopyRoute,
          pipe == kLoad ? "a copy to" : "a copy from", " a VECCALC buffer: give it the position VECIN or VECOUT");
  core.clocks.Issue(pipe);
  ++(pipe == kLoad ? core.work.copies_in : core.work.copies_out);
  (pipe == kLoad ? core.work.rows_in : core.work.rows_out) += shape.rows;
  (pipe == kLoad ? core.work.block_bytes_in : core.work.block_bytes_out) +=
      shape.rows * RoundUp(shape.row_bytes, kBlockBytes);
  (pipe == kLoad ? core.work.bytes_in : core.work.bytes_out) += shape.rows * shape.row_bytes;
}

void Move(Bytes to, Bytes from, int64_t bytes) {
  std::memcpy(to.data, from.data, bytes);
  if (from.undefined == nullptr) {
    std::memset(to.undefined, 0, bytes);
  } else {
    std::memcpy(to.undefined, from.undefined, bytes);
  }
}

// Rows that abut in global memory are checked as one access.
template <class MoveRow>
void ForEachRow(Core &core, Pipe pipe, Global at, const CopyShape &shape, MoveRow move) {
  if (shape.rows == 0 || shape.row_bytes == 0) return;
  const Access access = pipe == kLoad ? Access::kRead : Access::kWrite;
  const int64_t together = shape.global_gap == 0 ? shape.rows : 1;
  for (int64_t first = 0; first < shape.rows; first += together) {
    const Bytes run =
        core.Touch(pipe, access, at + first * (shape.row_bytes + shape.global_gap), together * shape.row_bytes);
    for (int64_t row = 0; row < together; ++row) {
      const int64_t skip = row * shape.row_bytes;
      move(first + row, Bytes{run.data + skip, run.undefined ? run.undefined + skip : nullptr});
    }
  }
}

}  // namespace

void Load(Local dst, Global src, const CopyShape &shape, const Padding &padding) {
  Core &core = ThisCore();
  Begin(core, kLoad, dst, shape);
  const int size = shape.element_bytes;
  const int64_t left = padding.left * size, right = padding.right * size;
  Require(left <= kBlockBytes && right <= kBlockBytes, Rule::kCopyRange, "padding of more than 32 bytes");
  const uint64_t zero = 0;
  Require(size < 8 || padding.value == nullptr || std::memcmp(padding.value, &zero, 8) == 0, Rule::kCopyRange,
          "a 64-bit padding value other than 0");
  const int64_t filled = RoundUp(left + shape.row_bytes + right, kBlockBytes);
  // Without explicit padding the filler is not paddingValue, so nothing may depend on it.
  const bool pads = padding.value != nullptr && left + right > 0;
  ForEachRow(core, kLoad, src, shape, [&](int64_t row, Bytes from) {
    const Bytes to =
        core.ub.Touch(kLoad, Access::kWrite, dst + row * (filled + shape.local_gap * kBlockBytes), filled, kCall);
    const auto fill = [&](int64_t begin, int64_t end) {
      std::memset(to.undefined + begin, pads ? 0 : 0xff, end - begin);
      for (int64_t at = begin; pads && at < end; at += size) std::memcpy(to.data + at, padding.value, size);
    };
    fill(0, left);
    Move({to.data + left, to.undefined + left}, from, shape.row_bytes);
    fill(left + shape.row_bytes, filled);
  });
}

void Store(Global dst, Local src, const CopyShape &shape) {
  Core &core = ThisCore();
  Begin(core, kStore, src, shape);
  const int64_t pitch = RoundUp(shape.row_bytes, kBlockBytes) + shape.local_gap * kBlockBytes;
  ForEachRow(core, kStore, dst, shape, [&](int64_t row, Bytes to) {
    Move(to, core.ub.Touch(kStore, Access::kRead, src + row * pitch, shape.row_bytes, kCall), shape.row_bytes);
  });
}

}  // namespace model
