# Sets embedded_files_source to a generated source that embeds kernels/*.cl, and SPIR-V where it can be made.
file(GLOB embedded_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl)

# llvm-spirv reads only the bitcode of its own LLVM version or an older one, so look for a pair.
if(NOT CLGAUGE_LLVM_SPIRV)
  foreach(suffix -22 -21 -20 -19 -18 -17 -16 -15 -14 "")
    find_program(clang${suffix}_path clang${suffix} NO_CACHE)
    find_program(translator${suffix}_path llvm-spirv${suffix} NO_CACHE)
    if(clang${suffix}_path AND translator${suffix}_path)
      set(CLGAUGE_CLANG ${clang${suffix}_path})
      set(CLGAUGE_LLVM_SPIRV ${translator${suffix}_path})
      break()
    endif()
  endforeach()
endif()

# `options` is what Device::shape_options gives for that shape's natural width.
function(embed_spirv kernel shape options)
  set(source ${PROJECT_SOURCE_DIR}/kernels/${kernel})
  set(prelude ${PROJECT_SOURCE_DIR}/kernels/prelude.cl)
  set(stem ${CMAKE_BINARY_DIR}/${kernel}.${shape})
  add_custom_command(
    OUTPUT ${stem}.spv
    COMMAND ${CLGAUGE_CLANG} -c -emit-llvm -target spir64 -cl-std=CL1.2 -O2 ${options}
            -Xclang -finclude-default-header -include ${prelude} ${source} -o ${stem}.bc
    COMMAND ${CLGAUGE_LLVM_SPIRV} --spirv-max-version=1.0 ${stem}.bc -o ${stem}.spv
    DEPENDS ${source} ${prelude}
    VERBATIM)
  set(embedded_files ${embedded_files} ${stem}.spv PARENT_SCOPE)
endfunction()

if(CLGAUGE_LLVM_SPIRV)
  foreach(kernel build.cl vector_add.cl)
    embed_spirv(${kernel} gpu "-DWIDTH=4;-DCPU_SHAPE=0")
    embed_spirv(${kernel} cpu "-DWIDTH=16;-DCPU_SHAPE=1")
  endforeach()
else()
  message(STATUS "No matching clang and llvm-spirv: the spirv rows will be skipped")
endif()

set(entries "")
foreach(path IN LISTS embedded_files)
  cmake_path(GET path FILENAME name)
  string(APPEND entries "      {\"${name}\", text({\n#embed \"${path}\"\n      })},\n")
endforeach()
set(embedded_files_source ${CMAKE_BINARY_DIR}/embedded_files.cpp)
configure_file(${CMAKE_CURRENT_LIST_DIR}/embedded_files.cpp.in ${embedded_files_source} @ONLY)
set_source_files_properties(${embedded_files_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON OBJECT_DEPENDS "${embedded_files}")
