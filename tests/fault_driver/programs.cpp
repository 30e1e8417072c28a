// The faults of making and building a program.
#include <cstring>
#include <regex>

#include "dispatch.hpp"
#include "settings.hpp"

namespace fault_driver {
namespace {

// Launching one group fewer would not do: a kernel that strides by the global size would still get all its
// work done.
std::string with_idle_first_group(const std::string& source) {
  const std::regex kernel_head(R"(kernel\s+(__attribute__[^{]*?)?void\s+\w*)" + settings.kernel +
                               R"([^{]*\{)");
  return std::regex_replace(source, kernel_head,
                            "$& if (get_group_id(0) + get_group_id(1) + get_group_id(2) == 0) return;");
}

cl_program program_of(cl_context context, const std::string& source, cl_int* status) {
  const char* text = source.c_str();
  return real.clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_program create_from_source(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                              cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(texts[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(texts[i]));
  }
  if (settings.fault == Fault::packed_dot) {
    source =
        "uint dot_4x8packed_uu_uint(uint a, uint b) {"
        "  const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));"
        "  return products.x + products.y + products.z + products.w;"
        "}\n" +
        source;
  }
  if (settings.fault == Fault::rewrite) {
    source = std::regex_replace(source, std::regex(settings.pattern), settings.replacement);
  }
  return program_of(context, settings.fault == Fault::drop_group ? with_idle_first_group(source) : source,
                    status);
}

cl_program create_without_kernels(cl_context context, const void* /*spirv*/, size_t /*size*/,
                                  cl_int* status) {
  return program_of(context, "void no_kernel(void) {}", status);
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void (*notify)(cl_program, void*), void* notify_data) {
  if (settings.fault == Fault::hang_build &&
      settings.selects(query_text(real.clGetProgramInfo, program, CL_PROGRAM_SOURCE))) {
    hang();
  }
  return real.clBuildProgram(program, count, devices, options, notify, notify_data);
}

}  // namespace

void hook_programs(Table& table) {
  table.clCreateProgramWithSource = create_from_source;
  table.clBuildProgram = build;
  if (settings.fault == Fault::empty_spirv) {
    table.clCreateProgramWithIL = create_without_kernels;
  }
}

}  // namespace fault_driver
