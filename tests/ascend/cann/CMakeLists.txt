# The stand-in CANN runtime, laid out in this build folder as a toolkit is.
enable_language(C)
add_custom_command(OUTPUT stubs.c COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/stubs.py ${MINDSPORE_DIR} stubs.c
                   DEPENDS stubs.py)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS runtime/*.cc stock/*.cc)
add_library(cann SHARED ${sources} stubs.c)
set_target_properties(cann PROPERTIES OUTPUT_NAME ascendcl LIBRARY_OUTPUT_DIRECTORY lib64 CXX_VISIBILITY_PRESET default)
target_include_directories(cann PUBLIC . include PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(cann PRIVATE -O1)
target_link_options(cann PRIVATE LINKER:-Bsymbolic-functions)
file(GLOB operators CONFIGURE_DEPENDS stock/ops/*.cc)
set_source_files_properties(${operators} PROPERTIES COMPILE_OPTIONS -O0)

# One library answers under every name that MindSpore asks for. Only 2.7 and 2.8 ask for those from acl_dvpp_mpi on.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib64 ${CMAKE_CURRENT_BINARY_DIR}/opp)
foreach(name acl_op_compiler acl_tdt_channel ascend_hal c_sec ge_runner graph hccl msprofiler nnopbase opapi platform runtime
             acl_dvpp_mpi acl_dvpp_op aoe_executor cann_kb compress error_manager hcom_graph_adaptor
             hcom_opskernel_builder host_cpu_engine opskernel ra register slice)
  file(CREATE_LINK libascendcl.so ${CMAKE_CURRENT_BINARY_DIR}/lib64/lib${name}.so SYMBOLIC)
endforeach()

# MindSpore warns, and waits three seconds, if the version is not one that it knows.
set(cann_version 9.1.0)
if(MINDSPORE_VERSION VERSION_LESS 2.10)
  set(cann_version 8.5.0)
endif()
file(CONFIGURE OUTPUT compiler/version.info CONTENT "Version=${cann_version}\n")
