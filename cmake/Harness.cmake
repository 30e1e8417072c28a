# The library `harness`: benchmarks/harness/, the embedded kernels, and all that they depend on.
find_package(OpenCL REQUIRED)
find_package(benchmark 1.7.1 REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/Kernels.cmake)

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set(os_source ${PROJECT_SOURCE_DIR}/benchmarks/harness/os_${system}.cpp)
if(NOT EXISTS ${os_source})
  message(FATAL_ERROR "No port to ${CMAKE_SYSTEM_NAME} yet: it needs ${os_source}, as os.hpp describes")
endif()
file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS benchmarks/harness/*.cpp)
list(FILTER harness_sources EXCLUDE REGEX "/os_[a-z]+\\.cpp$")

add_library(harness STATIC ${harness_sources} ${os_source} ${embedded_files_source})
target_include_directories(harness PUBLIC benchmarks)
target_link_libraries(harness PUBLIC OpenCL::OpenCL benchmark::benchmark Boost::headers CLI11::CLI11 fmt::fmt
                                     nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(harness PRIVATE <harness/opencl.hpp> <benchmark/benchmark.h> <fmt/format.h>
                                          <algorithm> <filesystem> <map> <sstream>)
target_compile_options(harness PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra>")

# How to ask Google Benchmark for a single iteration without changing a row's name.
if(benchmark_VERSION VERSION_LESS 1.8)
  set(one_iteration 1e-9)
else()
  set(one_iteration 1x)
endif()
target_compile_definitions(harness PUBLIC CLGAUGE_VERSION="${PROJECT_VERSION}"
                                          CLGAUGE_ONE_ITERATION="${one_iteration}")

# Nothing in these is timed, and optimising their libraries would double the build's time.
set(untimed_sources ${harness_sources})
list(FILTER untimed_sources INCLUDE REGEX "/(options|steering|suite|record|table)\\.cpp$")
set_source_files_properties(${untimed_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
