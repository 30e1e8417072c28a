// What the ICD loader sees: one exported function, which leads to the real drivers' platforms.
#include <dlfcn.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "layer/intercept/dispatch.hpp"

namespace clgauge::intercept {
namespace {

struct Wrapped {
  std::vector<Driver> drivers = open_drivers();
  std::vector<cl_platform_id> platforms;

  Wrapped() {
    for (const Driver driver : drivers) {
      for (cl_platform_id platform : platforms_of(driver)) {
        adopt_platform(platform);
        platforms.push_back(platform);
      }
    }
  }
};

// A process may hold several loaders, and call them until its last moment.
const Wrapped& wrapped() {
  static const auto* const once = new Wrapped;
  return *once;
}

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  const auto& all = wrapped().platforms;
  if (platforms != nullptr) std::copy_n(all.begin(), std::min<size_t>(room, all.size()), platforms);
  if (count != nullptr) *count = static_cast<cl_uint>(all.size());
  return all.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_int describe_platform(cl_platform_id platform, cl_platform_info name, size_t room, void* value,
                         size_t* size) {
  return (*reinterpret_cast<Table**>(platform))->clGetPlatformInfo(platform, name, room, value, size);
}

void* find_extension(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(list_platforms);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(describe_platform);
  if (wanted.starts_with("clIcd")) return nullptr;  // the functions of cl_khr_icd 2.0
  for (const Driver driver : wrapped().drivers) {
    if (void* function = driver(name)) return function;
  }
  return nullptr;
}

}  // namespace

Driver open_driver(const std::string& library) {
  void* const handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const entry = handle != nullptr ? dlsym(handle, "clGetExtensionFunctionAddress") : nullptr;
  if (entry == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Driver>(entry);
}

std::vector<cl_platform_id> platforms_of(Driver driver) {
  const auto list = reinterpret_cast<decltype(&list_platforms)>(driver("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  list(count, platforms.data(), nullptr);
  std::erase(platforms, nullptr);
  return platforms;
}

}  // namespace clgauge::intercept

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* func_name) {
  return clgauge::intercept::find_extension(func_name);
}
