# The C++ package: find_package(ms_ops_gnn), then link to ms_ops_gnn::cpu.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/ms_ops_gnn)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/ms_ops_gnn)

foreach(part common cpu)
  set_target_properties(gnn_${part} PROPERTIES EXPORT_NAME ${part} OUTPUT_NAME ms_ops_gnn_${part})
endforeach()
install(TARGETS gnn_common gnn_cpu EXPORT ms_ops_gnn INCLUDES DESTINATION ${headers})
install(EXPORT ms_ops_gnn NAMESPACE ms_ops_gnn:: FILE ms_ops_gnnTargets.cmake DESTINATION ${config})

install(DIRECTORY kernel/common DESTINATION ${headers}/kernel FILES_MATCHING PATTERN "*.h")
install(FILES kernel/cpu/run.h DESTINATION ${headers}/kernel/cpu)
install(FILES kernel/cpu/runtime/float_mode.h kernel/cpu/runtime/isa.h kernel/cpu/runtime/threads.h
        DESTINATION ${headers}/kernel/cpu/runtime)

file(CONFIGURE OUTPUT ms_ops_gnnConfig.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/ms_ops_gnnTargets.cmake)
]])
write_basic_package_version_file(ms_ops_gnnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ms_ops_gnnConfig.cmake ${PROJECT_BINARY_DIR}/ms_ops_gnnConfigVersion.cmake
        DESTINATION ${config})
