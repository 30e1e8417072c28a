# All of the family but its rows, which the unit tests link too. Nothing here is timed, so it is built for a
# short compile: as one unit, and lightly optimised.
add_library(generated_kernels STATIC
  tree.cpp operators.cpp variables.cpp expressions.cpp generate.cpp print.cpp interpret.cpp shrink.cpp
  cases.cpp on_device.cpp evidence.cpp
)
target_link_libraries(generated_kernels PUBLIC engine)
set_target_properties(generated_kernels PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(generated_kernels PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Og>")
