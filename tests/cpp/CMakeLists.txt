# The CPU kernels alone, with no MindSpore: for sanitizers and cross-compilation.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(cpu_kernel_tests ${sources})
target_link_libraries(cpu_kernel_tests PRIVATE gnn_cpu)
target_compile_options(cpu_kernel_tests PRIVATE -O1)

foreach(isa IN LISTS GNN_ISAS)
  add_test(NAME cpu_kernels_${isa} COMMAND cpu_kernel_tests)
  set_tests_properties(cpu_kernels_${isa} PROPERTIES ENVIRONMENT MS_OPS_GNN_ISA=${isa} SKIP_RETURN_CODE 77)
endforeach()
