cmake_minimum_required(VERSION 3.21)
project(clgauge VERSION 0.1.0 LANGUAGES CXX)

option(CLGAUGE_TESTS "Build the C++ tests and the fault driver" OFF)
option(CLGAUGE_PEERS "Build bench_peers, which adds rows for Thrust and CUB" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

include(cmake/Harness.cmake)

# Rows run in this order. An object library, because nothing refers to a family: each registers itself.
add_library(families OBJECT
  benchmarks/launch.cpp
  benchmarks/launch_setup.cpp
  benchmarks/build.cpp
  benchmarks/pi.cpp
  benchmarks/count.cpp
  benchmarks/vector_add.cpp
  benchmarks/ndrange.cpp
  benchmarks/transfer.cpp
  benchmarks/transfer_device.cpp
  benchmarks/memory_stream.cpp
  benchmarks/memory_access.cpp
  benchmarks/memory_latency.cpp
  benchmarks/compute.cpp
)
target_link_libraries(families PUBLIC harness)
target_precompile_headers(families REUSE_FROM harness)

file(GLOB own_kernel_sources CONFIGURE_DEPENDS benchmarks/kernel/*.cpp)
add_library(program OBJECT benchmarks/main.cpp ${own_kernel_sources})
target_link_libraries(program PUBLIC harness)
target_precompile_headers(program REUSE_FROM harness)

add_executable(bench)
target_link_libraries(bench PRIVATE program families)

# Libraries from a prefix such as a conda environment must still be found after the install.
set_target_properties(bench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  install(TARGETS bench DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS bench)
endif()

if(CLGAUGE_TESTS)
  enable_testing()
  add_subdirectory(tests/fault_driver)
  add_subdirectory(tests/cpp)
endif()
if(CLGAUGE_PEERS)
  add_subdirectory(benchmarks/peers)
endif()
