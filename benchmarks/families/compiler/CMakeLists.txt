# All of the family but its rows, which the unit tests link too. Nothing here is timed, so it is lightly optimised.
add_library(generated_kernels STATIC
  tree.cpp operators.cpp variables.cpp expressions.cpp generate.cpp print.cpp interpret.cpp shrink.cpp
  cases.cpp on_device.cpp evidence.cpp
)
target_link_libraries(generated_kernels PUBLIC engine)
target_compile_options(generated_kernels PRIVATE -Og)
