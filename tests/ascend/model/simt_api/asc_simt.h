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

namespace model {

template <class T>
T Redirected(T argument) {
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(Redirect(argument));
  } else {
    return argument;
  }
}

}  // namespace model

// Pointers to global memory must be arguments of their own, so that the model can watch what is done through them.
template <auto function, class... Args>
void asc_vf_call(dim3 threads, Args... args) {
  static_assert((std::is_scalar_v<Args> && ...), "pass pointers and numbers to a SIMT function, not structs");
  auto thread = [&] { function(model::Redirected(args)...); };
  model::RunThreads(threads, [](void *body) { (*static_cast<decltype(thread) *>(body))(); }, &thread);
}

#endif
