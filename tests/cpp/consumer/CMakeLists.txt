cmake_minimum_required(VERSION 3.18)
project(consumer CXX)

find_package(ms_ops_gnn 0.1 REQUIRED)
add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE ms_ops_gnn::cpu)
