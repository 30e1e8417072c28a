# Headers only: a driver must not link to the loader that loads it.
find_path(OpenCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
find_package(Threads REQUIRED)

add_library(intercept OBJECT dispatch.cpp icd.cpp)
target_compile_definitions(intercept PUBLIC CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_include_directories(intercept PUBLIC ../..)
target_include_directories(intercept SYSTEM PUBLIC ${OpenCL_INCLUDE_DIR})
target_link_libraries(intercept PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
# Optimised in every build type, because its own cost is part of each call.
target_compile_options(intercept PUBLIC -O2 -Wall -Wextra)
# The real driver's table points into the library, so it must never be unloaded.
target_link_options(intercept INTERFACE LINKER:-z,nodelete
                                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(intercept PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
