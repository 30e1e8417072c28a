// What the ICD loader sees: one exported function, which leads to the real driver's platforms.
#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <span>
#include <vector>

#include "dispatch.hpp"
#include "settings.hpp"
#include "waste.hpp"

namespace fault_driver {
namespace {

void* real_extension(const char* name) {
  static void* const library = dlopen(settings.real_library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (settings.real_library.empty() || library == nullptr) {
    give_up(std::string("CLFAULT_REAL must name a driver library: ") +
            (library == nullptr ? dlerror() : "it is not set"));
  }
  using Lookup = void* (*)(const char*);
  return reinterpret_cast<Lookup>(dlsym(library, "clGetExtensionFunctionAddress"))(name);
}

template <class Object>
void adopt_all(Object* objects, cl_uint count) {
  if (objects != nullptr) {
    std::ranges::for_each(std::span(objects, count), adopt);
  }
}

cl_int get_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (settings.fault == Fault::crash_on_load) {
    crash();
  }
  const auto get = reinterpret_cast<decltype(&get_platforms)>(real_extension("clIcdGetPlatformIDsKHR"));
  const cl_int status = get(room, platforms, count);
  cl_uint found = 0;
  if (status == CL_SUCCESS && get(0, nullptr, &found) == CL_SUCCESS) {
    adopt_all(platforms, std::min(room, found));
  }
  return status;
}

cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                   cl_uint* count) {
  const cl_int status = real.clGetDeviceIDs(platform, type, room, devices, count);
  cl_uint found = 0;
  if (status == CL_SUCCESS && real.clGetDeviceIDs(platform, type, 0, nullptr, &found) == CL_SUCCESS) {
    adopt_all(devices, std::min(room, found));
  }
  return status;
}

void make_writable(Table* table) {
  const size_t offset = reinterpret_cast<std::uintptr_t>(table) % static_cast<size_t>(getpagesize());
  if (mprotect(reinterpret_cast<char*>(table) - offset, offset + sizeof(Table), PROT_READ | PROT_WRITE) !=
      0) {
    give_up("the real driver's dispatch table cannot be made writable");
  }
}

}  // namespace

void adopt(void* object) {
  static std::vector<Table*> hooked;
  Table* table = object != nullptr ? *static_cast<Table**>(object) : nullptr;
  if (table == nullptr || std::ranges::find(hooked, table) != hooked.end()) {
    return;
  }
  if (hooked.empty()) {
    real = *table;
    if (settings.fault == Fault::busy_thread) {
      start_busy_thread();
    }
  }
  hooked.push_back(table);
  make_writable(table);
  // A cl_khr_icd 2.0 driver keeps a tag in this entry, which would tell the loader to bypass the table.
  hook(*table, &Table::clGetPlatformIDs, get_platforms);
  hook(*table, &Table::clGetPlatformInfo, get_platform_info);
  hook(*table, &Table::clGetDeviceIDs, get_devices);
  if (settings.fault != Fault::arm_printf)
    hook(*table, &Table::clCreateContext, adopting<&Table::clCreateContext>);
  hook_clutter(*table);
  hook_launches(*table);
  hook_limits(*table);
  hook_printing(*table);
  hook_programs(*table);
  hook_slowdown(*table);
  hook_transfers(*table);
}

}  // namespace fault_driver

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* func_name) {
  const std::string_view name = func_name;
  if (name == "clIcdGetPlatformIDsKHR") {
    return reinterpret_cast<void*>(fault_driver::get_platforms);
  }
  if (name == "clGetPlatformInfo") {
    return reinterpret_cast<void*>(fault_driver::get_platform_info);
  }
  return name.starts_with("clIcd") ? nullptr : fault_driver::real_extension(func_name);
}
