add_library(fault_driver MODULE clutter.cpp icd.cpp launches.cpp limits.cpp printing.cpp programs.cpp
                               identity.cpp paths.cpp slowdown.cpp transfers.cpp)
target_link_libraries(fault_driver PRIVATE intercept)
set_target_properties(fault_driver PROPERTIES CXX_VISIBILITY_PRESET hidden
                                              LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
