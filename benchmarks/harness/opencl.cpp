#include "harness/opencl.hpp"

#include <fmt/format.h>

#include <map>
#include <string_view>

namespace clgauge {
namespace {

std::string_view name_of(cl_int code) {
  // clang-format off
#define NAMED(code) {code, #code}
  static const std::map<cl_int, std::string_view> names = {
      NAMED(CL_DEVICE_NOT_FOUND), NAMED(CL_DEVICE_NOT_AVAILABLE), NAMED(CL_COMPILER_NOT_AVAILABLE),
      NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), NAMED(CL_OUT_OF_RESOURCES), NAMED(CL_OUT_OF_HOST_MEMORY),
      NAMED(CL_PROFILING_INFO_NOT_AVAILABLE), NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
      NAMED(CL_BUILD_PROGRAM_FAILURE), NAMED(CL_MAP_FAILURE), NAMED(CL_COMPILE_PROGRAM_FAILURE),
      NAMED(CL_LINK_PROGRAM_FAILURE), NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      NAMED(CL_INVALID_VALUE), NAMED(CL_INVALID_PLATFORM), NAMED(CL_INVALID_DEVICE), NAMED(CL_INVALID_CONTEXT),
      NAMED(CL_INVALID_QUEUE_PROPERTIES), NAMED(CL_INVALID_COMMAND_QUEUE), NAMED(CL_INVALID_MEM_OBJECT),
      NAMED(CL_INVALID_BINARY), NAMED(CL_INVALID_BUILD_OPTIONS), NAMED(CL_INVALID_PROGRAM),
      NAMED(CL_INVALID_PROGRAM_EXECUTABLE), NAMED(CL_INVALID_KERNEL_NAME), NAMED(CL_INVALID_KERNEL),
      NAMED(CL_INVALID_ARG_INDEX), NAMED(CL_INVALID_ARG_VALUE), NAMED(CL_INVALID_ARG_SIZE),
      NAMED(CL_INVALID_KERNEL_ARGS), NAMED(CL_INVALID_WORK_DIMENSION), NAMED(CL_INVALID_WORK_GROUP_SIZE),
      NAMED(CL_INVALID_WORK_ITEM_SIZE), NAMED(CL_INVALID_EVENT), NAMED(CL_INVALID_OPERATION),
      NAMED(CL_INVALID_BUFFER_SIZE), NAMED(CL_INVALID_GLOBAL_WORK_SIZE), NAMED(CL_PLATFORM_NOT_FOUND_KHR)};
#undef NAMED
  // clang-format on
  const auto found = names.find(code);
  return found == names.end() ? "an error" : found->second;
}

}  // namespace

std::string describe(const std::exception& error) {
  const auto* call = dynamic_cast<const cl::Error*>(&error);
  if (call == nullptr) return error.what();
  std::string text = fmt::format("{} returned {} ({})", call->what(), name_of(call->err()), call->err());
  if (const auto* build = dynamic_cast<const cl::BuildError*>(call)) {
    for (const auto& [device, log] : build->getBuildLog()) text += "\n" + log;
  }
  return text;
}

}  // namespace clgauge
