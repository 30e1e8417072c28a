// The loader calls a driver through the table that each OpenCL object points to. A library built on this
// folder poses as a driver: it hands out the real drivers' own objects, and replaces entries of their tables.
// So it works under any loader, however the program found that loader.
#pragma once

#include <CL/cl_icd.h>

#include <string>
#include <vector>

namespace clgauge::intercept {

using Table = cl_icd_dispatch;

// Each entry calls the real driver that its first handle belongs to, past all hooks.
extern const Table real;

// A driver's clGetExtensionFunctionAddress, from which all else follows.
using Driver = void* (*)(const char*);

// Throws std::runtime_error with the reason.
Driver open_driver(const std::string& library);

std::vector<cl_platform_id> platforms_of(Driver driver);

// The library defines these two. Each is called once, and the table starts as a copy of `real`.
std::vector<Driver> open_drivers();
void install_hooks(Table& table);

// Hooks the object's table, unless that is done: most drivers share one among all objects, but none has to.
// What a call returns is adopted without this.
void adopt(void* object);
void adopt_platform(cl_platform_id platform);

template <class Query, class Object>
std::string query_text(Query query, Object object, cl_uint name) {
  size_t size = 0;
  query(object, name, 0, nullptr, &size);
  std::string text(size, '\0');
  query(object, name, size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

template <class Value, class Query, class Object>
Value query_value(Query query, Object object, cl_uint name) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer.
  query(object, name, sizeof(Value), &value, nullptr);
  return value;
}

inline bool has_ended(cl_event event) {
  return query_value<cl_int>(real.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

inline std::string name_of(cl_kernel kernel) {
  return query_text(real.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
}

}  // namespace clgauge::intercept
