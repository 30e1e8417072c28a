# The library `engine`: benchmarks/ from support/ to measure/, the embedded kernels, and all that they depend on.
if(CLGAUGE_PORTABLE_LIBRARIES)
  include(${CMAKE_CURRENT_LIST_DIR}/Portable.cmake)
else()
  find_package(OpenCL REQUIRED)
  find_package(benchmark 1.6.1 REQUIRED)
  find_package(Boost CONFIG REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_path(xxhash_folder xxhash.h REQUIRED)
endif()
find_package(Threads REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/Kernels.cmake)

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/benchmarks/platform/${system})
  message(FATAL_ERROR "No port to ${CMAKE_SYSTEM_NAME} yet: it needs benchmarks/platform/${system}/")
endif()
file(GLOB engine_sources CONFIGURE_DEPENDS benchmarks/support/*.cpp benchmarks/platform/*.cpp
                                           benchmarks/platform/${system}/*.cpp
                                           benchmarks/opencl/*.cpp benchmarks/measure/*.cpp)

add_library(engine STATIC ${engine_sources} ${embedded_files_source})
target_include_directories(engine PUBLIC benchmarks PRIVATE ${xxhash_folder})
target_link_libraries(engine PUBLIC OpenCL::OpenCL benchmark::benchmark Boost::headers CLI11::CLI11 fmt::fmt
                                     nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
if(CLGAUGE_PORTABLE_LIBRARIES)
  target_sources(engine PRIVATE benchmarks/opencl/portable/entry_points.cpp)
endif()
if(WIN32)
  target_link_libraries(engine PUBLIC setupapi)
  target_link_options(engine INTERFACE LINKER:--stack,0x800000)  # as on Linux
  foreach(function acoshl cosl fdiml nextafterl powl sinl tanl tgammal)  # see platform/windows/math.cpp
    target_link_options(engine INTERFACE LINKER:--wrap=${function})
  endforeach()
else()
  target_link_libraries(engine PUBLIC rt)  # timers, before glibc 2.34
endif()
target_precompile_headers(engine PRIVATE <opencl/opencl.hpp> <fmt/format.h>
                                          <algorithm> <filesystem> <map> <sstream>)
target_compile_options(engine PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")

# How to ask Google Benchmark for a single iteration without changing a row's name.
if(benchmark_VERSION VERSION_LESS 1.8)
  set(one_iteration 1e-9)
else()
  set(one_iteration 1x)
endif()
target_compile_definitions(engine PUBLIC CLGAUGE_VERSION="${PROJECT_VERSION}"
                                          CLGAUGE_ONE_ITERATION="${one_iteration}")
# The canaries are the same loops in every build type.
set_source_files_properties(benchmarks/measure/canaries.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS -O2)
