# bench_peers is bench with more rows, so that ours and theirs share a process, the inputs and the checks.
add_executable(bench_peers bare_launch.cpp boost_rows.cpp)
target_link_libraries(bench_peers PRIVATE program families)

find_package(CLBlast QUIET)
if(CLBlast_FOUND)
  target_sources(bench_peers PRIVATE clblast_rows.cpp)
  target_link_libraries(bench_peers PRIVATE clblast)
else()
  message(STATUS "No CLBlast: bench_peers will lack its rows")
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No CUDA compiler: bench_peers will lack the rows that need it")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(peer_algorithms STATIC algorithms.cu scan_and_sort.cu)
set_target_properties(peer_algorithms PROPERTIES CUDA_STANDARD 20)

# For every card that has these instructions, and for the one target that has wgmma.
add_library(peer_peaks STATIC peak_kernels.cu)
set_target_properties(peer_peaks PROPERTIES CUDA_STANDARD 20 CUDA_ARCHITECTURES OFF)
target_compile_options(peer_peaks PRIVATE -gencode=arch=compute_80,code=compute_80 -gencode=arch=compute_90a,code=sm_90a)

target_sources(bench_peers PRIVATE cuda_rows.cpp cuda_algorithm_rows.cpp peak_rows.cpp)
target_link_libraries(bench_peers PRIVATE peer_algorithms peer_peaks CUDA::cudart_static CUDA::cublas)
