# What a workload file says is decided in replay/, and the parts of that which call no driver are built in here too.
file(GLOB capture_sources CONFIGURE_DEPENDS *.cpp)
set(shared_sources support/hash support/units replay/build_options replay/difference replay/directives replay/files
                   replay/image_words replay/macros replay/number_type replay/outline replay/source replay/tokens)
list(TRANSFORM shared_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/benchmarks/\\0.cpp")
set_source_files_properties(${capture_sources} PROPERTIES UNITY_GROUP capture)
set_source_files_properties(${shared_sources} PROPERTIES UNITY_GROUP shared)

add_library(layer_capture OBJECT ${capture_sources} ${shared_sources})
target_include_directories(layer_capture PRIVATE ${xxhash_folder})
target_link_libraries(layer_capture PRIVATE intercept Boost::headers fmt::fmt-header-only)
target_compile_options(layer_capture PRIVATE -Wno-missing-field-initializers -ffunction-sections)
set_target_properties(layer_capture PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                               UNITY_BUILD_MODE GROUP)
