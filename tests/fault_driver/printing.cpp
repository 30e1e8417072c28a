// Mali's way with printf: it is discarded unless the context has a callback.
#include <CL/cl_ext.h>

#include "dispatch.hpp"
#include "settings.hpp"

namespace fault_driver {
namespace {

bool has_printf_callback = false;

// The real driver prints to standard output, as that callback does.
cl_context create_printing_context(const cl_context_properties* properties, cl_uint count,
                                   const cl_device_id* devices,
                                   void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*),
                                   void* data, cl_int* status) {
  const bool names_callback = properties != nullptr && properties[0] == CL_PRINTF_CALLBACK_ARM;
  has_printf_callback = has_printf_callback || names_callback;
  return real.clCreateContext(names_callback ? nullptr : properties, count, devices, notify, data, status);
}

}  // namespace

bool discards_printf() { return settings.fault == Fault::arm_printf && !has_printf_callback; }

void hook_printing(Table& table) {
  if (settings.fault == Fault::arm_printf) table.clCreateContext = create_printing_context;
}

}  // namespace fault_driver
