# All of the family but its list of rows.
add_library(algorithms STATIC
  algorithm.cpp matrix.cpp fft.cpp scan_and_sort.cpp histogram.cpp sparse.cpp stencil.cpp nbody.cpp
  sha256.cpp bignum.cpp image.cpp live_values.cpp
)
target_link_libraries(algorithms PUBLIC engine)
target_compile_options(algorithms PRIVATE -O2)
