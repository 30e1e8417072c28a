cmake_minimum_required(VERSION 4.4)
project(clgauge VERSION 0.2.0 LANGUAGES CXX)

if(WIN32)
  set(least_gcc 15)  # conda-forge has no later cross-compiler
else()
  set(least_gcc 16)
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS least_gcc)
  message(FATAL_ERROR "clgauge needs GCC ${least_gcc} or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. docs/install.md says where to get it.")
endif()

option(CLGAUGE_TESTS "Build the C++ tests and the fault driver" OFF)
option(CLGAUGE_PEERS "Build bench_peers, which adds rows for other libraries" OFF)
set(CLGAUGE_PORTABLE_LIBRARIES "" CACHE PATH "For the downloads: the folder that scripts/package/libraries.sh fills")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and looking for them slows the build.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile files in groups; each would spend most of its time on the same headers")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 18)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

include(cmake/Engine.cmake)
add_subdirectory(benchmarks/families/compiler)
add_subdirectory(benchmarks/families/builtin)
add_subdirectory(benchmarks/families/algorithm)

# Rows run in this order. An object library, because nothing refers to a family: each registers itself.
add_library(families OBJECT
  benchmarks/families/launch.cpp
  benchmarks/families/launch_memory.cpp
  benchmarks/families/launch_threads.cpp
  benchmarks/families/launch_recorded.cpp
  benchmarks/families/launch_setup.cpp
  benchmarks/families/build.cpp
  benchmarks/families/pi.cpp
  benchmarks/families/count.cpp
  benchmarks/families/vector_add.cpp
  benchmarks/families/ndrange.cpp
  benchmarks/families/transfer.cpp
  benchmarks/families/transfer_mapped.cpp
  benchmarks/families/transfer_overlap.cpp
  benchmarks/families/transfer_device.cpp
  benchmarks/families/transfer_regions.cpp
  benchmarks/families/transfer_pointers.cpp
  benchmarks/families/transfer_peer.cpp
  benchmarks/families/memory_stream.cpp
  benchmarks/families/memory_access.cpp
  benchmarks/families/memory_cache.cpp
  benchmarks/families/memory_latency.cpp
  benchmarks/families/compute.cpp
  benchmarks/families/compute_tensor.cpp
  benchmarks/families/compute_roofline.cpp
  benchmarks/families/algorithm/rows.cpp
  # These come last, since real drivers crash in some of their rows under --full.
  benchmarks/families/builtin/timed.cpp
  benchmarks/families/builtin/checks.cpp
  benchmarks/families/builtin/atomics.cpp
  benchmarks/families/builtin/copies.cpp
  benchmarks/families/compiler/idioms.cpp
  benchmarks/families/compiler/rows.cpp
  benchmarks/families/builtin/images.cpp
  benchmarks/families/builtin/known_fault_rows.cpp
)
target_link_libraries(families PUBLIC engine generated_kernels builtin_functions algorithms)
target_precompile_headers(families REUSE_FROM engine)
set_target_properties(families PROPERTIES UNITY_BUILD_BATCH_SIZE 0)  # Several groups would be linked in any order.

file(GLOB replay_sources CONFIGURE_DEPENDS benchmarks/replay/*.cpp)
add_library(replay STATIC ${replay_sources})
target_link_libraries(replay PUBLIC engine)
target_precompile_headers(replay REUSE_FROM engine)

file(GLOB program_sources CONFIGURE_DEPENDS benchmarks/frontend/*.cpp)
add_library(program OBJECT ${program_sources})
target_link_libraries(program PUBLIC replay)
# Nothing in it is timed, and optimising its libraries would make the build half as long again.
target_compile_options(program PRIVATE -Og)

add_executable(bench)
target_link_libraries(bench PRIVATE program families)
if(WIN32)
  enable_language(RC)
  target_sources(bench PRIVATE benchmarks/platform/windows/bench.rc)
else()
  add_subdirectory(benchmarks/layer)
  add_dependencies(bench clgauge_layer)  # clgauge looks for the two together
endif()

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
  add_subdirectory(tests/layer)
  add_subdirectory(tests/cpp)
endif()
if(CLGAUGE_PEERS)
  add_subdirectory(benchmarks/peers)
endif()
