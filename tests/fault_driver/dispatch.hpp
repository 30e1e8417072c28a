// The loader calls a driver through the table that each OpenCL object points to. This driver hands out the
// real driver's own objects, and replaces entries of that table.
#pragma once

#include <CL/cl_icd.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <type_traits>

namespace fault_driver {

using Table = cl_icd_dispatch;

// The real driver's entries.
inline Table real{};

// Hooks the object's table, unless that is done: most drivers share one among all objects, but none has to.
void adopt(void* object);

// `bench` takes the library that holds this entry for the driver.
cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* value,
                         size_t* size);

bool discards_printf();

void hook_clutter(Table& table);
void hook_launches(Table& table);
void hook_limits(Table& table);
void hook_printing(Table& table);
void hook_programs(Table& table);
void hook_slowdown(Table& table);
void hook_transfers(Table& table);

template <class Function>
void hook(Table& table, Function Table::*entry, std::type_identity_t<Function> replacement) {
  if (table.*entry != nullptr && table.*entry != replacement) {
    real.*entry = table.*entry;
    table.*entry = replacement;
  }
}

// The hook for a call that makes an object.
template <auto Entry, class Object, class... Arguments>
Object adopting(Arguments... arguments) {
  Object object = (real.*Entry)(arguments...);
  adopt(object);
  return object;
}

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

inline std::string name_of(cl_kernel kernel) {
  return query_text(real.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
}

inline void crash() {
  std::signal(SIGSEGV, SIG_DFL);  // A driver's compiler may have installed a handler that returns.
  std::raise(SIGSEGV);
}

[[noreturn]] inline void hang() {
  while (true) {
    pause();
  }
}

}  // namespace fault_driver
