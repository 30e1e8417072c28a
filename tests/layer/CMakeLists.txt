add_executable(sample_program sample_program.cpp)
target_link_libraries(sample_program PRIVATE OpenCL::OpenCL Threads::Threads)
target_compile_definitions(sample_program PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_compile_options(sample_program PRIVATE -Wall -Wextra)

add_executable(varied_program varied_program.cpp)
target_link_libraries(varied_program PRIVATE OpenCL::OpenCL)
target_compile_options(varied_program PRIVATE -O0 -Wall -Wextra)
