find_package(GTest REQUIRED)

add_executable(unit_tests device_choice_test.cpp pi_reference_test.cpp sampler_test.cpp support_test.cpp tiles_test.cpp units_test.cpp)
target_link_libraries(unit_tests PRIVATE engine GTest::gtest_main)
target_sources(unit_tests PRIVATE generated_kernels_test.cpp builtin_test.cpp)
target_link_libraries(unit_tests PRIVATE generated_kernels builtin_functions)
target_compile_options(unit_tests PRIVATE -O0) # they build quicker, and time nothing
add_test(NAME unit_tests COMMAND unit_tests)
