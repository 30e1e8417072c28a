# All of the family but its list of rows. One unit compiles in a fraction of the time.
add_library(algorithms STATIC
  algorithm.cpp matrix.cpp fft.cpp scan_and_sort.cpp histogram.cpp sparse.cpp stencil.cpp nbody.cpp
  sha256.cpp bignum.cpp image.cpp live_values.cpp
)
target_link_libraries(algorithms PUBLIC engine)
set_target_properties(algorithms PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(algorithms PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O2>")
