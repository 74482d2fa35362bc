# The CPU kernels alone, with no MindSpore: for sanitizers and cross-compilation.
option(GNN_EMULATE_AVX512 "Compile the AVX-512 kernels for AVX2, to test them on a CPU without AVX-512" OFF)
set(GNN_TEST_ROUNDS 1 CACHE STRING "Multiplies the number of seeds of each test")

# The references are most of the running time, and need no sanitizer.
file(GLOB sources CONFIGURE_DEPENDS primitives/*.cc)
add_library(cpu_trials OBJECT ${sources})
get_target_property(options cpu_trials COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX sanitize)
set_target_properties(cpu_trials PROPERTIES COMPILE_OPTIONS "${options}")
target_compile_options(cpu_trials PUBLIC -O1)
target_include_directories(cpu_trials PUBLIC cpu)
target_link_libraries(cpu_trials PUBLIC gnn_cpu)

file(GLOB sources CONFIGURE_DEPENDS cpu/*.cc)
add_executable(cpu_tests ${sources})
target_link_libraries(cpu_tests PRIVATE cpu_trials)

# Checks that take the address of a variable keep these files' unrolled loops out of registers, and they then take
# minutes to compile. AddressSanitizer still checks their every load and store.
if(GNN_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(lighter -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr -fno-sanitize-address-use-after-scope
              --param=asan-instrumentation-with-call-threshold=0)
  foreach(name general table)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/kernel/cpu/engine/reduce/${name}.cc DIRECTORY ${PROJECT_SOURCE_DIR}
                                PROPERTIES COMPILE_OPTIONS "${lighter}" SKIP_PRECOMPILE_HEADERS ON)
  endforeach()
endif()

if(GNN_EMULATE_AVX512)
  set(emulation "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/cpu/avx512_emulation.h")
  target_compile_options(gnn_cpu PRIVATE ${emulation})
  target_compile_options(gnn_cpu_avx512 PRIVATE ${emulation} -mno-avx512f)
  set_target_properties(gnn_cpu_avx512 PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()

# Neither ThreadSanitizer nor qemu-user lets the child of a threaded process start threads.
if(GNN_SANITIZE MATCHES thread OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(left_out -ThreadsAfterFork)
endif()

# Whatever this CPU is, each tuning of kernel/cpu/engine/tuning.h is forced in turn.
set(cores other)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND cores intel)
endif()

foreach(isa IN LISTS GNN_ISAS)
  add_library(cpu_tests_${isa} OBJECT cpu/per_isa/vector_map.cc)
  target_link_libraries(cpu_tests_${isa} PRIVATE gnn_common)
  target_compile_definitions(cpu_tests_${isa} PRIVATE $<TARGET_PROPERTY:gnn_cpu_${isa},COMPILE_DEFINITIONS>)
  target_compile_options(cpu_tests_${isa} PRIVATE $<TARGET_PROPERTY:gnn_cpu_${isa},COMPILE_OPTIONS>)
  target_link_libraries(cpu_tests PRIVATE cpu_tests_${isa})

  foreach(core IN LISTS cores)
    add_test(NAME cpu_${isa}_${core} COMMAND cpu_tests ${GNN_TEST_ROUNDS} ${left_out})
    set_tests_properties(cpu_${isa}_${core} PROPERTIES ENVIRONMENT "MS_OPS_GNN_ISA=${isa};_MS_OPS_GNN_CORE=${core}"
                                                       SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

if(TARGET gnn_cpu_baseline AND TARGET gnn_cpu_avx2 AND TARGET gnn_cpu_avx512)
  add_test(NAME shared_code COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_shared_code.sh ${PROJECT_BINARY_DIR})
endif()
