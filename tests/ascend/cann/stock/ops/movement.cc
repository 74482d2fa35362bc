// Stock operators that fill, copy or rearrange.
#include <random>

#include "stock/aclnn.h"

namespace cann {

ACLNN(InplaceZero, Takes(kAny), Tensor self) { Fill(self, 0); }
ACLNN(InplaceOne, Takes(kAny), Tensor self) { Fill(self, 1); }
ACLNN(InplaceFillScalar, Takes(kAny), Tensor self, Scalar value) { Fill(self, value); }
ACLNN(InplaceFillTensor, Takes(kAny & ~Only(kFloat64), kAny), Tensor self, Tensor value) { Copy(self, value); }

ACLNN(Arange, Takes(kFloats | kIndices | Only(kFloat64)), Scalar start, Scalar, Scalar step, Tensor out) {
  Numbers values(out.Size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = start + step * i;
  out.Write(values);
}

ACLNN(InplaceUniform, Takes(kAny), Tensor self, double from, double to, uint64_t seed, uint64_t offset) {
  std::seed_seq seeds{seed, offset};
  std::mt19937 generator(seeds);
  Numbers values(self.Size());
  for (Number &value : values) value = std::uniform_real_distribution(from, to)(generator);
  self.Write(values);
}

ACLNN(InplaceCopy, Takes(kAny), Tensor self, Tensor source) { Copy(self, source); }
ACLNN(Cast, Takes(kAny), Tensor self, DType, Tensor out) { Copy(out, self); }
ACLNN(Expand, Takes(kAny & ~Only(kFloat64, kInt16)), Tensor self, Ints, Tensor out) { Copy(out, self); }
ACLNN(Permute, Takes(kAny), Tensor self, Ints axes, Tensor out) { Copy(out, self.Permute(axes)); }

ACLNN(Repeat, Takes(kAny), Tensor self, Ints repeats, Tensor out) {
  Ints padded(repeats.size() - self.Rank(), 1);
  padded.insert(padded.end(), self.shape.begin(), self.shape.end());
  const Tensor tile = self.Broadcast(padded);
  Tensor tiles{self.dtype, {}, {}, self.offset, self.data};
  for (size_t axis = 0; axis < repeats.size(); ++axis) {
    tiles.shape.insert(tiles.shape.end(), {repeats[axis], tile.shape[axis]});
    tiles.strides.insert(tiles.strides.end(), {0, tile.strides[axis]});
  }
  out.Write(tiles.Read());
}

ACLNN(Slice, Takes(kAny & ~Only(kFloat64, kInt16)), Tensor self, int64_t axis, int64_t start, int64_t /*end*/,
      int64_t step, Tensor out) {
  Copy(out, self.Narrow(axis, start < 0 ? start + self.Length(axis) : start, out.Length(axis), step));
}

ACLNN(Flip, Takes(kAny), Tensor self, Ints axes, Tensor out) {
  for (const int64_t axis : axes) self = self.Narrow(axis, self.Length(axis) - 1, self.Length(axis), -1);
  Copy(out, self);
}

ACLNN(Cat, Takes(kAny), Tensors parts, int64_t axis, Tensor out) {
  int64_t start = 0;
  for (const Tensor &part : parts) {
    if (part.Size() == 0) continue;
    Copy(out.Narrow(axis, start, part.Length(axis)), part);
    start += part.Length(axis);
  }
}

ACLNN(Stack, Takes(kAny), Tensors parts, int64_t axis, Tensor out) {
  for (size_t i = 0; i < parts.size(); ++i) Copy(out.At(axis, i), parts[i]);
}

ACLNN(SplitWithSize, Takes(kAny), Tensor self, Ints, int64_t axis, Tensors parts) {
  int64_t start = 0;
  for (const Tensor &part : parts) {
    Copy(part, self.Narrow(axis, start, part.Length(axis)));
    start += part.Length(axis);
  }
}

ACLNN(SplitTensor, Takes(kAny), Tensor self, uint64_t, int64_t axis, Tensors parts) {
  AclnnSplitWithSize::Compute(self, {}, axis, parts);
}

ACLNN(GatherV2, Takes(kAny, kIndices, kAny), Tensor self, int64_t axis, Tensor index, Tensor out) {
  const Numbers positions = index.Read();
  Ints shape = self.shape;
  shape[self.Axis(axis)] = positions.size();
  const Tensor slices = Tensor::Dense(out.dtype, shape, out.data + out.offset * Bytes(out.dtype));
  for (size_t i = 0; i < positions.size(); ++i) Copy(slices.At(axis, i), self.At(axis, positions[i]));
}

ACLNN(IndexSelect, Takes(kAny, kIndices, kAny), Tensor self, int64_t axis, Tensor index, Tensor out) {
  AclnnGatherV2::Compute(self, axis, index, out);
}

}  // namespace cann
