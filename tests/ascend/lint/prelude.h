// Gives AscendC's keywords their meaning in CUDA, whose <<<>>> and split into host and device code clang knows.
#pragma once

// The model's headers include these, and must not be the first to: what they declare becomes device code.
#include <cstddef>
#include <cstdint>
#include <type_traits>

#define __aicore__ __attribute__((device))
#define __inline__ inline __attribute__((always_inline))
#define __global__ __attribute__((global))
#define __simt_vf__ __attribute__((device))

// clang checks what is between <<< and >>> against one of these, by its version. The parameters are AscendC's.
extern "C" int cudaConfigureCall(uint32_t blocks, uint32_t ub_bytes, void *stream);
extern "C" int __cudaPushCallConfiguration(uint32_t blocks, uint32_t ub_bytes, void *stream);
