cmake_minimum_required(VERSION 3.20)
project(fault_driver LANGUAGES CXX)

# Headers only: a driver must not link to the loader that loads it.
find_path(OpenCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
find_package(Threads REQUIRED)

add_library(fault_driver MODULE clutter.cpp icd.cpp launches.cpp limits.cpp printing.cpp programs.cpp
                               slowdown.cpp transfers.cpp)
target_compile_features(fault_driver PRIVATE cxx_std_20)
target_compile_definitions(fault_driver PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_include_directories(fault_driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
target_link_libraries(fault_driver PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
# Optimised in every build type, because its own cost is part of each delay.
target_compile_options(fault_driver PRIVATE -O2 -Wall -Wextra)
# The real driver's table points into this library, so it must never be unloaded.
target_link_options(fault_driver PRIVATE -Wl,-z,nodelete)
set_target_properties(fault_driver PROPERTIES CXX_VISIBILITY_PRESET hidden
                                              LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
