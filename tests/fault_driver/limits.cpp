// What the platform, the device and its kernels say of themselves.
#include <algorithm>
#include <cstring>
#include <regex>

#include "dispatch.hpp"
#include "settings.hpp"

namespace fault_driver {
namespace {

// Clears the screen, turns the text red, and sets the window's title.
constexpr const char* escape_codes = "\x1b[2J\x1b[31m\x1b]0;title\a";
constexpr const char* old_version = "OpenCL 1.1 Mesa";

template <class Number>
void lower(void* value, std::uint64_t limit) {
  if (value != nullptr) {
    auto& number = *static_cast<Number*>(value);
    number = std::min<Number>(number, limit);
  }
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  if (settings.fault == Fault::escape_codes && (name == CL_DEVICE_NAME || name == CL_DRIVER_VERSION)) {
    return answer(query_text(real.clGetDeviceInfo, device, name) + escape_codes, room, value, size);
  }
  if (settings.fault == Fault::opencl_1_1 && name == CL_DEVICE_VERSION) {
    return answer(old_version, room, value, size);
  }
  if (settings.fault == Fault::empty_spirv && name == CL_DEVICE_IL_VERSION) {
    return answer("SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2", room, value, size);
  }
  if (settings.fault == Fault::hide_fp64 && name == CL_DEVICE_EXTENSIONS) {
    const std::string extensions = query_text(real.clGetDeviceInfo, device, name);
    return answer(std::regex_replace(extensions, std::regex("cl_khr_fp64 ?"), ""), room, value, size);
  }
  if (settings.fault == Fault::arm_printf && name == CL_DEVICE_EXTENSIONS) {
    return answer(query_text(real.clGetDeviceInfo, device, name) + " cl_arm_printf", room, value, size);
  }
  if (settings.fault == Fault::packed_dot && name == CL_DEVICE_EXTENSIONS) {
    return answer("cl_khr_integer_dot_product", room, value, size);
  }
  if (settings.fault == Fault::old_nvidia && name == CL_DEVICE_EXTENSIONS) {
    return answer("cl_nv_device_attribute_query", room, value, size);
  }
  if (settings.fault == Fault::old_nvidia &&
      (name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV || name == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)) {
    *static_cast<cl_uint*>(value) = name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV ? 5 : 2;
    return CL_SUCCESS;
  }
  const cl_int status = real.clGetDeviceInfo(device, name, room, value, size);
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) {
    lower<cl_ulong>(value, settings.max_allocation);
  } else if (settings.fault == Fault::discrete && name == CL_DEVICE_GLOBAL_MEM_SIZE) {
    lower<cl_ulong>(value, 1 << 30);
  } else if (settings.fault == Fault::discrete && name == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) {
    lower<cl_ulong>(value, 1 << 20);
  } else if (settings.fault == Fault::hide_fp64 && name == CL_DEVICE_DOUBLE_FP_CONFIG) {
    lower<cl_device_fp_config>(value, 0);
  } else if ((settings.fault == Fault::hide_images && name == CL_DEVICE_IMAGE_SUPPORT) ||
             (settings.fault == Fault::discrete && name == CL_DEVICE_HOST_UNIFIED_MEMORY)) {
    lower<cl_bool>(value, CL_FALSE);
  } else if (settings.fault == Fault::no_timer && name == CL_DEVICE_PROFILING_TIMER_RESOLUTION) {
    lower<size_t>(value, 0);
  } else if (settings.fault == Fault::discrete && name == CL_DEVICE_TYPE && value != nullptr) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  }
  return status;
}

cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                      void* value, size_t* size) {
  const cl_int status = real.clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
  if (name == CL_KERNEL_WORK_GROUP_SIZE) {
    lower<size_t>(value, settings.group_limit);
  }
  return status;
}

}  // namespace

cl_int answer(const std::string& text, size_t room, void* value, size_t* size) {
  if (size != nullptr) {
    *size = text.size() + 1;
  }
  if (value != nullptr) {
    if (room <= text.size()) {
      return CL_INVALID_VALUE;
    }
    std::memcpy(value, text.c_str(), text.size() + 1);
  }
  return CL_SUCCESS;
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* value,
                         size_t* size) {
  if (settings.fault == Fault::escape_codes && name == CL_PLATFORM_NAME) {
    return answer(query_text(real.clGetPlatformInfo, platform, name) + escape_codes, room, value, size);
  }
  if (settings.fault == Fault::old_nvidia && name == CL_PLATFORM_NAME) {
    return answer("NVIDIA CUDA", room, value, size);
  }
  if (settings.fault == Fault::opencl_1_1 && name == CL_PLATFORM_VERSION) {
    return answer(old_version, room, value, size);
  }
  return real.clGetPlatformInfo(platform, name, room, value, size);
}

void hook_limits(Table& table) {
  table.clGetDeviceInfo = get_device_info;
  table.clGetKernelWorkGroupInfo = get_group_info;
}

}  // namespace fault_driver
