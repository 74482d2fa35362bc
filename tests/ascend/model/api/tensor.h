// Views of the Unified Buffer and of global memory.
#pragma once

#include "api/types.h"

namespace AscendC {

template <class T>
class LocalTensor {
 public:
  LocalTensor() = default;
  explicit LocalTensor(model::Local at) : at_(at) {}

  LocalTensor operator[](uint32_t offset) const { return LocalTensor(Element(offset)); }
  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(at_);
  }
  T GetValue(uint32_t index) const {
    T value;
    model::ReadScalar(Element(index), &value, sizeof(T));
    return value;
  }
  template <class U>
  void SetValue(uint32_t index, U value) const {
    const T converted = static_cast<T>(value);
    model::WriteScalar(Element(index), &converted, sizeof(T));
  }

  model::Local GetPhyAddr() const { return at_; }

  model::Local model_address() const { return at_; }

 private:
  model::Local Element(uint32_t index) const { return {at_.buffer, at_.lease, at_.offset + index * sizeof(T)}; }

  model::Local at_;
};

template <class T>
class GlobalTensor {
 public:
  void SetGlobalBuffer(T *data, uint64_t /*count*/ = 0) {
    at_.origin = at_.address = reinterpret_cast<uintptr_t>(data);
  }
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor moved = *this;
    moved.at_.address += offset * sizeof(T);
    return moved;
  }
  T GetValue(uint64_t index) const {
    T value;
    model::ReadScalar((*this)[index].at_, &value, sizeof(T));
    return value;
  }
  template <class U>
  void SetValue(uint64_t, U) {
    static_assert(sizeof(U) == 0, "[scalar-cache] cores that write one 64-byte line overwrite each other");
  }

  model::Global model_address() const { return at_; }

 private:
  model::Global at_;
};

}  // namespace AscendC
