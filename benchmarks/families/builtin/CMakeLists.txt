# All of the family but its rows, which the unit tests link too. It is built for a short compile: as one unit,
# and lightly optimised.
add_library(builtin_functions STATIC
  number.cpp target.cpp answer.cpp function.cpp inputs.cpp sample.cpp history.cpp probe.cpp call_probe.cpp
  math.cpp geometric.cpp integer.cpp relational.cpp conversion.cpp everyday.cpp collective.cpp known_faults.cpp picture.cpp
)
target_link_libraries(builtin_functions PUBLIC engine)
set_target_properties(builtin_functions PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(builtin_functions PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Og>")
