// SIMT functions, which only the 950 has. As in the toolkit, kernel_operator.h does not bring them.
#pragma once

#include "api/types.h"

#if __NPU_ARCH__ == 3510

#define __simt_callee__ __aicore__
#define __launch_bounds__(threads)

using dim3 = model::Dim3;
#define threadIdx (::model::CurrentThread().thread)
#define blockDim (::model::CurrentThread().threads)
#define blockIdx (::model::CurrentThread().block)
#define gridDim (::model::CurrentThread().blocks)

// Kernels write these for `__gm__ T *` and `__ubuf__ T *`, so that the model sees and counts each access.
#define GNN_GM(T) ::model::ThreadPointer<T, ::model::Global>
#define GNN_UB(T) ::model::ThreadPointer<T, ::model::Local>

namespace model {

template <class T, class Place>
struct ThreadReference {
  Place at;

  operator T() const {
    T value;
    MoveByThread({reinterpret_cast<uint8_t *>(&value), nullptr}, TouchByThread(at, sizeof(T), false), sizeof(T));
    return value;
  }
  void operator=(T value) const {
    MoveByThread(TouchByThread(at, sizeof(T), true), {reinterpret_cast<uint8_t *>(&value), nullptr}, sizeof(T));
  }
  // A plain move may carry undefined bits.
  template <class From>
  void operator=(const ThreadReference<T, From> &from) const {
    const Bytes source = TouchByThread(from.at, sizeof(T), false);
    MoveByThread(TouchByThread(at, sizeof(T), true), source, sizeof(T));
  }
  void operator=(const ThreadReference &from) const { operator= <Place>(from); }
};

template <class T, class Place>
class ThreadPointer {
 public:
  explicit ThreadPointer(Place at) : at_(at) {}
  explicit ThreadPointer(uint64_t address) : at_{address, address} {}

  ThreadReference<T, Place> operator[](int64_t index) const {
    Place at = at_;
    if constexpr (std::is_same_v<Place, Global>) {
      at.address += index * sizeof(T);
    } else {
      at.offset += index * sizeof(T);
    }
    return {at};
  }

 private:
  Place at_;
};

template <class T>
constexpr bool kSuitsThreads = std::is_arithmetic_v<T>;
template <class T, class Place>
constexpr bool kSuitsThreads<ThreadPointer<T, Place>> = true;

}  // namespace model

template <auto function, class... Args>
void asc_vf_call(dim3 threads, Args... args) {
  static_assert((model::kSuitsThreads<Args> && ...), "[simt] a SIMT function takes numbers, GNN_GM and GNN_UB");
  auto thread = [&] { function(args...); };
  model::RunThreads(threads, [](void *body) { (*static_cast<decltype(thread) *>(body))(); }, &thread);
}

#endif
