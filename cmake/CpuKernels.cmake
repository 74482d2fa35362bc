# gnn_cpu: the CPU kernels, compiled for each instruction set and chosen at load time (kernel/cpu/runtime/isa.cc).
find_package(Threads REQUIRED)

# What holds no vectors is compiled once, and so is a kernel in ops/scalar.
file(GLOB shared_sources CONFIGURE_DEPENDS kernel/cpu/runtime/*.cc kernel/cpu/engine/view/*.cc
     kernel/cpu/engine/index/*.cc kernel/cpu/engine/graph/*.cc kernel/cpu/engine/clouds/*.cc
     kernel/cpu/engine/drawing/*.cc kernel/cpu/engine/plan/*.cc)
file(GLOB scalar_kernels CONFIGURE_DEPENDS kernel/cpu/ops/scalar/*.cc)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernel/cpu/*.cc)
list(REMOVE_ITEM kernel_sources ${shared_sources} ${scalar_kernels})

set(kernel_flags -fwrapv -fno-math-errno -fno-trapping-math -ffp-contract=fast -ftree-vectorize -Wno-psabi
                 $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

add_library(gnn_cpu STATIC ${shared_sources} ${scalar_kernels})
target_link_libraries(gnn_cpu PUBLIC gnn_common Threads::Threads)
target_compile_options(gnn_cpu PRIVATE ${kernel_flags})
# The standard headers take longer to parse than these files do. Ops stay apart, so that their names need not differ.
set_target_properties(gnn_cpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${scalar_kernels} kernel/cpu/engine/graph/edge_lists.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# One distance rounded another way would change every later sample.
set_source_files_properties(kernel/cpu/ops/fps.cc PROPERTIES COMPILE_OPTIONS -ffp-contract=off SKIP_PRECOMPILE_HEADERS ON)

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas avx2 avx512)
  set(avx2_flags -mavx2 -mfma -mf16c)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND isas neon)
endif()

set(GNN_ISAS ${isas} CACHE STRING "The instruction sets to build for; one alone builds three times as fast")
foreach(isa IN LISTS GNN_ISAS)
  if(NOT isa IN_LIST isas)
    message(FATAL_ERROR "GNN_ISAS names ${isa}, but this processor family has only ${isas}")
  endif()
endforeach()

# The order matters. The linker keeps the first copy of an inline function that several objects share, such as one of
# the standard library's, and that copy must run on the narrowest CPU that can reach it.
foreach(isa IN LISTS isas)
  if(NOT isa IN_LIST GNN_ISAS)
    continue()
  endif()
  add_library(gnn_cpu_${isa} OBJECT ${kernel_sources})
  target_link_libraries(gnn_cpu_${isa} PRIVATE gnn_common)
  string(TOUPPER ${isa} upper)
  target_compile_definitions(gnn_cpu_${isa} PRIVATE GNN_ISA=${isa} GNN_ISA_${upper})
  target_compile_options(gnn_cpu_${isa} PRIVATE ${${isa}_flags} ${kernel_flags})
  target_precompile_headers(gnn_cpu_${isa} PRIVATE <algorithm> <cmath> <functional> <memory> <optional> <string> <vector>
                            kernel/cpu/simd/vec.h)
  target_compile_definitions(gnn_cpu PUBLIC GNN_WITH_${upper})
  target_sources(gnn_cpu PRIVATE $<TARGET_OBJECTS:gnn_cpu_${isa}>)
endforeach()
