#include "layer/intercept/dispatch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <span>
#include <utility>

#include "layer/intercept/calls.hpp"

namespace clgauge::intercept {
namespace {

struct Adopted {
  const Table* live;
  Table original;
};

// Only ever appended to, so that calls read it without a lock.
constexpr size_t most_tables = 32;
std::array<Adopted, most_tables> adopted;
std::atomic<size_t> adopted_count;
std::mutex adoption;
size_t shortest_table = sizeof(Table);

Table hooks;

// In an entry that no loader calls, this tells the loader to bypass the table of a cl_khr_icd 2.0 driver.
constexpr auto icd2_tag = static_cast<std::uintptr_t>(0x4F50454E434C3331);

// clCreateContextFromType need not name a platform, so only the table that was called tells the driver.
thread_local const Table* called_table;

Table* table_of(const void* object) { return *static_cast<Table* const*>(object); }

const Table* original_of(const Table* live) {
  for (const Adopted& table : std::span(adopted).first(adopted_count.load(std::memory_order_acquire))) {
    if (table.live == live) return &table.original;
  }
  return live;
}

bool is_adopted(const Table* live) { return original_of(live) != live; }

// Any driver can refuse a null handle.
const Table* driver_of(const void* object, auto... /*rest*/) {
  return object != nullptr ? original_of(table_of(object)) : &adopted[0].original;
}
const Table* driver_of(const cl_context_properties*, cl_uint count, const cl_device_id* devices, auto...) {
  return driver_of(count != 0 && devices != nullptr ? devices[0] : nullptr);
}
const Table* driver_of(const cl_context_properties*, cl_device_type, auto, void*, cl_int*) {
  return called_table;
}
const Table* driver_of(cl_uint count, const cl_event* events) {
  return driver_of(count != 0 && events != nullptr ? events[0] : nullptr);
}

template <auto Entry, class Result, class... Arguments>
Result forward(Arguments... arguments) {
  return (driver_of(arguments...)->*Entry)(arguments...);
}

template <auto Entry, class Object, class... Arguments>
Object create(Arguments... arguments) {
  Object object = (hooks.*Entry)(arguments...);
  adopt(object);
  return object;
}

template <size_t Index, class... Arguments>
cl_context create_from_type(Arguments... arguments) {
  called_table = &adopted[Index].original;
  return create<&Table::clCreateContextFromType, cl_context>(arguments...);
}

constexpr auto creators_from_type = []<size_t... Index>(std::index_sequence<Index...>) {
  return std::array<decltype(Table::clCreateContextFromType), most_tables>{create_from_type<Index>...};
}(std::make_index_sequence<most_tables>());

cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                   cl_uint* count) {
  cl_uint own_count = 0;
  cl_uint* const found = count == nullptr && devices != nullptr ? &own_count : count;
  const cl_int status = hooks.clGetDeviceIDs(platform, type, room, devices, found);
  if (status == CL_SUCCESS && devices != nullptr) {
    std::ranges::for_each(std::span(devices, std::min(room, *found)), adopt);
  }
  return status;
}

// A call that has no hook and makes no object stays the driver's own.
template <auto Entry, class Result, class... Arguments>
void patch(Result (*&entry)(Arguments...)) {
  if constexpr (std::is_pointer_v<Result> && !std::is_same_v<Result, void*>) {
    entry = create<Entry>;
  } else if (hooks.*Entry != real.*Entry) {
    entry = hooks.*Entry;
  }
}

// An old driver's table ends with the calls of its version.
size_t table_bytes(cl_platform_id platform) {
  const std::string version = query_text(real.clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  if (version < "OpenCL 1.2") return offsetof(Table, clCreateSubDevicesEXT);
  if (version < "OpenCL 2.0") return offsetof(Table, clGetDeviceIDsFromD3D11KHR);
  if (version < "OpenCL 2.1") return offsetof(Table, clGetKernelSubGroupInfoKHR);
  if (version < "OpenCL 2.2") return offsetof(Table, clSetProgramReleaseCallback);
  if (version < "OpenCL 3.0") return offsetof(Table, clCreateBufferWithProperties);
  return sizeof(Table);
}

bool make_writable(Table* table, size_t bytes) {
  const size_t offset = reinterpret_cast<std::uintptr_t>(table) % static_cast<size_t>(getpagesize());
  return mprotect(reinterpret_cast<char*>(table) - offset, offset + bytes, PROT_READ | PROT_WRITE) == 0;
}

void adopt_table(Table* live, size_t bytes) {
  const size_t index = adopted_count;
  if (is_adopted(live) || index == most_tables) return;
  if (!make_writable(live, bytes)) {
    std::perror("clgauge: a driver's dispatch table cannot be made writable");
    return;
  }
  if (index == 0) {
    hooks = real;
    install_hooks(hooks);
  }
  adopted[index].live = live;
  std::memcpy(&adopted[index].original, live, bytes);
  adopted_count.store(index + 1, std::memory_order_release);

#define CLGAUGE_PATCH(call) \
  if (adopted[index].original.call != nullptr) patch<&Table::call>(live->call);
  CLGAUGE_EACH_CALL(CLGAUGE_PATCH)
#undef CLGAUGE_PATCH
  live->clGetDeviceIDs = get_devices;
  live->clCreateContextFromType = creators_from_type[index];
  if (reinterpret_cast<std::uintptr_t>(live->clGetPlatformIDs) == icd2_tag) live->clGetPlatformIDs = nullptr;
}

}  // namespace

constinit const Table real = [] {
  Table table{};
#define CLGAUGE_FORWARD(call) table.call = forward<&Table::call>;
  CLGAUGE_EACH_CALL(CLGAUGE_FORWARD)
#undef CLGAUGE_FORWARD
  return table;
}();

void adopt(void* object) {
  if (object == nullptr || is_adopted(table_of(object))) return;
  const std::lock_guard lock(adoption);
  adopt_table(table_of(object), shortest_table);
}

void adopt_platform(cl_platform_id platform) {
  const size_t bytes = table_bytes(platform);
  const std::lock_guard lock(adoption);
  shortest_table = std::min(shortest_table, bytes);
  adopt_table(table_of(platform), bytes);
}

}  // namespace clgauge::intercept
