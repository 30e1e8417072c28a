find_package(GTest REQUIRED)

add_executable(unit_tests builtin_test.cpp device_choice_test.cpp difference_test.cpp documents_test.cpp
                          generated_kernels_test.cpp pacing_test.cpp pi_reference_test.cpp sampler_test.cpp
                          support_test.cpp tiles_test.cpp units_test.cpp
                          ${PROJECT_SOURCE_DIR}/benchmarks/frontend/documents.cpp)
target_link_libraries(unit_tests PRIVATE engine replay builtin_functions generated_kernels GTest::gtest_main)
target_compile_options(unit_tests PRIVATE -O0) # they build quicker, and time nothing
add_test(NAME unit_tests COMMAND unit_tests)
