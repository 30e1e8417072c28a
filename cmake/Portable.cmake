# The libraries of a bench that is copied to other machines. All are linked into it, but for the C library, and
# the OpenCL loader, which it opens at run time.
set(libraries ${CLGAUGE_PORTABLE_LIBRARIES})

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(HAVE_STD_REGEX ON)  # with the next, spares it test programs that a cross-compiler cannot run
set(HAVE_STEADY_CLOCK ON)
set(GIT_VERSION 0.0.0)  # makes it take its version from its own CMakeLists.txt
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # lets these variables decide its options
set(CMAKE_POLICY_VERSION_MINIMUM 3.10)  # Both name a version that CMake 4 has dropped.
block()
  set(CMAKE_UNITY_BUILD OFF)
  add_subdirectory(${libraries}/benchmark benchmark EXCLUDE_FROM_ALL SYSTEM)
  add_subdirectory(${libraries}/fmtlib fmt EXCLUDE_FROM_ALL SYSTEM)
endblock()
target_compile_options(benchmark PRIVATE -include cstdint)  # Version 1.7 relies on other headers for it.
get_directory_property(benchmark_VERSION DIRECTORY ${libraries}/benchmark DEFINITION benchmark_VERSION)

# The others are only headers.
set(OpenCL_INCLUDE_DIR ${libraries}/include CACHE PATH "")
set(xxhash_folder ${libraries}/include)
foreach(library OpenCL::OpenCL Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
  add_library(${library} INTERFACE IMPORTED)
  target_include_directories(${library} INTERFACE ${libraries}/include)
endforeach()

add_link_options(-s -static-libstdc++ -static-libgcc $<$<PLATFORM_ID:Windows>:-static>)
set(CMAKE_SKIP_RPATH ON)

if(SKBUILD)
  install(FILES ${libraries}/NOTICES.txt DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
endif()
