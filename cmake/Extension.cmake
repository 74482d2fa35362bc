# ms_ops_gnn._C and the generated Python, installed into the package's folder.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)

execute_process(COMMAND ${Python_EXECUTABLE} -m tools.find_mindspore WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                OUTPUT_VARIABLE mindspore RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "There is no MindSpore to build for; the reason is above.")
endif()
list(POP_FRONT mindspore MINDSPORE_DIR MINDSPORE_VERSION mindspore_number mindspore_caveat)
if(mindspore_caveat)
  message(WARNING "${mindspore_caveat}")
endif()

# The generator runs while configuring, and editing a YAML configures again.
file(GLOB definitions CONFIGURE_DEPENDS op_def/*.yaml api_def/*.yaml tools/*.py ms_ops_gnn/_fallback/*.py
     ms_ops_gnn/_functions/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${definitions})
execute_process(COMMAND ${Python_EXECUTABLE} -m tools.generate ${PROJECT_BINARY_DIR}
                WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "The generator failed; its message is above.")
endif()
file(CONFIGURE OUTPUT _generated/build_info.py
     CONTENT "MINDSPORE_VERSION = \"${MINDSPORE_VERSION}\"\nCAVEAT = \"${mindspore_caveat}\"\n")

# What a target needs to see MindSpore. There is no run path: `import mindspore` has loaded these libraries by then.
# The folders and libraries are those of all versions together.
add_library(gnn_mindspore INTERFACE)
set(include ${MINDSPORE_DIR}/include)
set(mindspore_includes include core/include core/mindrt/include core/mindrt ops ops/include ccsrc ccsrc/include)
list(TRANSFORM mindspore_includes PREPEND ${include}/mindspore/)
target_include_directories(gnn_mindspore INTERFACE ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/kernel/pyboost/shim)
target_include_directories(gnn_mindspore SYSTEM INTERFACE ${MINDSPORE_DIR} ${include} ${include}/third_party
                           ${include}/third_party/robin_hood_hashing ${mindspore_includes} ${Python_INCLUDE_DIRS})
target_compile_definitions(gnn_mindspore INTERFACE ENABLE_FAST_HASH_TABLE=1 GNN_MINDSPORE=${mindspore_number})
set(mindspore_libraries)
foreach(name core hardware_abstract common pyboost pynative pynative_utils runtime_pipeline runtime_utils profiler
             ops_host ms_backend frontend)
  if(EXISTS ${MINDSPORE_DIR}/lib/libmindspore_${name}.so)
    list(APPEND mindspore_libraries mindspore_${name})
  endif()
endforeach()
target_link_directories(gnn_mindspore INTERFACE ${MINDSPORE_DIR}/lib)
target_link_libraries(gnn_mindspore INTERFACE gnn_common ${mindspore_libraries})
set(CMAKE_SKIP_RPATH ON)

file(GLOB glue_sources CONFIGURE_DEPENDS kernel/pyboost/*.cc kernel/pyboost/cpu/*.cc kernel/pyboost/hooks/*.cc)
Python_add_library(_C MODULE WITH_SOABI ${glue_sources} ${PROJECT_BINARY_DIR}/generated/op_defs.cc)
# MindSpore's headers take longer to parse than all of these files do.
set_target_properties(_C PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(_C PRIVATE gnn_cpu gnn_mindspore ${CMAKE_DL_LIBS})
target_link_options(_C PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)

install(TARGETS _C LIBRARY DESTINATION .)
install(DIRECTORY ${PROJECT_BINARY_DIR}/_generated DESTINATION . FILES_MATCHING PATTERN "*.py")
