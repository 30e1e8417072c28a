add_subdirectory(intercept)
add_subdirectory(capture)

file(GLOB layer_sources CONFIGURE_DEPENDS *.cpp)
add_library(clgauge_layer MODULE ${layer_sources})
target_link_libraries(clgauge_layer PRIVATE intercept layer_capture)
# The program or the driver may need a newer C++ library than the system's, and the first to be loaded wins.
target_link_options(clgauge_layer PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections,--no-undefined)
set_target_properties(clgauge_layer PROPERTIES CXX_VISIBILITY_PRESET hidden
                                               LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

if(SKBUILD)
  install(TARGETS clgauge_layer DESTINATION clgauge)
else()
  install(TARGETS clgauge_layer DESTINATION lib/clgauge)
endif()
