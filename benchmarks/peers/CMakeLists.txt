# bench_peers is bench with more rows, so that ours and theirs share a process, the inputs and the checks.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(peer_algorithms STATIC algorithms.cu)
set_target_properties(peer_algorithms PROPERTIES CUDA_STANDARD 17)

add_executable(bench_peers bare_launch.cpp cuda_rows.cpp)
target_link_libraries(bench_peers PRIVATE program families peer_algorithms CUDA::cudart_static)
