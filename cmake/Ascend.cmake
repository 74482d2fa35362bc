# ms_ops_gnn._ascend_C, where there is a CANN toolkit. tools/ascend_toolkit.py reads the variables that control it.
option(GNN_ASCEND_MODEL "Build the Ascend kernels for the host model in tests/ascend" OFF)

file(GLOB_RECURSE ascend_device_sources CONFIGURE_DEPENDS kernel/ascend/*.asc)
file(GLOB_RECURSE ascend_host_sources CONFIGURE_DEPENDS kernel/ascend/*.cc)
file(GLOB_RECURSE ascend_glue_sources CONFIGURE_DEPENDS kernel/pyboost/ascend/*.cc kernel/pyboost/hooks/imports.cc)

# The code that sees MindSpore. It is the same for both chips.
function(gnn_add_ascend_glue target acl_include)
  add_library(${target} OBJECT ${ascend_glue_sources} ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} SYSTEM PRIVATE ${acl_include})
  target_link_libraries(${target} PUBLIC gnn_mindspore)
endfunction()

if(GNN_ASCEND_MODEL)
  add_subdirectory(tests/ascend)
  return()
endif()

set(identity ${PROJECT_BINARY_DIR}/_generated/ascend_build.py)
execute_process(COMMAND ${Python_EXECUTABLE} -m tools.ascend_toolkit ${identity}
                WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE toolkit RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "The Ascend kernels were asked for but cannot be built; the reason is above.")
elseif(NOT toolkit)
  return()
endif()
list(POP_FRONT toolkit bisheng cann arch)
string(REPLACE "dav-" "GNN_NPU_ARCH=" arch_definition ${arch})
message(STATUS "Ascend kernels: ${arch}, with ${bisheng}")

# CMake's ASC language must be set up before project() and exists only in recent toolkits, so bisheng is called directly.
# It documents no dependency files, so each kernel depends on every header. Without jump-expand a jump has 16 bits.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS kernel/ascend/*.h kernel/common/*.h)
set(device_objects)
foreach(source IN LISTS ascend_device_sources)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
  set(object ${PROJECT_BINARY_DIR}/${name}.o)
  get_filename_component(folder ${object} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${bisheng} -c ${source} -o ${object} --npu-arch=${arch} -std=c++17 -O2 -fPIC -I${PROJECT_SOURCE_DIR}
            -D${arch_definition} -D_GLIBCXX_USE_CXX11_ABI=0 -mllvm -cce-aicore-jump-expand=true
    DEPENDS ${source} ${headers} ${identity}
    COMMENT "Building AscendC object ${name}.o" VERBATIM)
  list(APPEND device_objects ${object})
endforeach()
add_custom_target(ascend_kernels DEPENDS ${device_objects})

add_library(gnn_ascend_host OBJECT ${ascend_host_sources})
target_link_libraries(gnn_ascend_host PRIVATE gnn_common)
target_compile_definitions(gnn_ascend_host PRIVATE ${arch_definition})
gnn_add_ascend_glue(gnn_ascend_glue ${cann}/include)

# bisheng links, because it knows which runtime libraries its launches need.
set(module ${PROJECT_BINARY_DIR}/_ascend_C.${Python_SOABI}${CMAKE_SHARED_MODULE_SUFFIX})
set(objects ${device_objects} $<TARGET_OBJECTS:gnn_ascend_host> $<TARGET_OBJECTS:gnn_ascend_glue>)
list(TRANSFORM mindspore_libraries PREPEND -l OUTPUT_VARIABLE libraries)
add_custom_command(
  OUTPUT ${module}
  COMMAND ${bisheng} -shared -fPIC ${objects} $<TARGET_FILE:gnn_common> -o ${module} -L${MINDSPORE_DIR}/lib
          -L${MINDSPORE_DIR}/lib/plugin ${libraries} -lmindspore_ops_ascend -L${cann}/lib64 -lascendcl -lstdc++
  DEPENDS ${objects} gnn_ascend_host gnn_ascend_glue gnn_common
  COMMENT "Linking the Ascend module" COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(_ascend_C ALL DEPENDS ${module})
add_dependencies(_ascend_C ascend_kernels)
install(PROGRAMS ${module} DESTINATION .)
