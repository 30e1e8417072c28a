# All of the family but its rows, which the unit tests link too. It is lightly optimised, for a short compile.
add_library(builtin_functions STATIC
  number.cpp target.cpp answer.cpp function.cpp inputs.cpp sample.cpp history.cpp probe.cpp call_probe.cpp
  math.cpp geometric.cpp integer.cpp relational.cpp conversion.cpp everyday.cpp collective.cpp known_faults.cpp picture.cpp
)
target_link_libraries(builtin_functions PUBLIC engine)
target_compile_options(builtin_functions PRIVATE -Og)
