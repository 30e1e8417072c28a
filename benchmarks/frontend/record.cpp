#include "frontend/record.hpp"

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "measure/canaries.hpp"
#include "opencl/capabilities.hpp"
#include "opencl/driver_parts.hpp"
#include "opencl/drivers.hpp"
#include "platform/os.hpp"
#include "support/errors.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

// Only named variables: result files get sent to strangers, and the environment holds secrets.
constexpr std::array driver_settings = {"CUDA_CACHE_DISABLE",
                                        "CUDA_DEVICE_MAX_CONNECTIONS",
                                        "CUDA_FORCE_PTX_JIT",
                                        "CUDA_LAUNCH_BLOCKING",
                                        "CUDA_MODULE_LOADING",
                                        "CUDA_VISIBLE_DEVICES",
                                        "POCL_AFFINITY",
                                        "POCL_CPU_MAX_CU_COUNT",
                                        "POCL_DEBUG",
                                        "POCL_DEVICES",
                                        "POCL_EXTRA_BUILD_FLAGS",
                                        "POCL_KERNEL_CACHE",
                                        "POCL_LLVM_CPU_NAME",
                                        "POCL_MAX_PTHREAD_COUNT",
                                        "POCL_MAX_WORK_GROUP_SIZE",
                                        "POCL_MEMORY_LIMIT",
                                        "POCL_WORK_GROUP_METHOD",
                                        "POCL_WORK_GROUP_SPECIALIZATION",
                                        "AMD_OCL_BUILD_OPTIONS",
                                        "AMD_OCL_BUILD_OPTIONS_APPEND",
                                        "GPU_DEVICE_ORDINAL",
                                        "GPU_MAX_ALLOC_PERCENT",
                                        "GPU_MAX_HW_QUEUES",
                                        "HSA_ENABLE_INTERRUPT",
                                        "HSA_ENABLE_SDMA",
                                        "HSA_OVERRIDE_GFX_VERSION",
                                        "HSA_XNACK",
                                        "ROCR_VISIBLE_DEVICES",
                                        "CL_CONFIG_CPU_TARGET_ARCH",
                                        "CL_CONFIG_CPU_VECTORIZER_MODE",
                                        "CL_CONFIG_USE_VECTORIZER",
                                        "NEO_CACHE_PERSISTENT",
                                        "NEOReadDebugKeys",
                                        "ZE_AFFINITY_MASK",
                                        "RUSTICL_ENABLE",
                                        "RUSTICL_FEATURES",
                                        "OPENCL_LAYERS",
                                        "LD_PRELOAD"};

// Google Benchmark's own keys, which depend on its version.
Json library_keys() {
  std::stringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.ReportContext({});
  reporter.Finalize();
  return Json::parse(text).at("context");
}

std::string hash_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return "";
  Hash hash;
  std::string block(1 << 16, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    hash.add({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  return hash.hex();
}

Json suite_keys(const std::vector<Row>& rows, const Options& options) {
  Json keys = {{"clgauge.format", "1"},
               {"clgauge.version", CLGAUGE_VERSION},
               {"clgauge.arguments", options.arguments},
               {"clgauge.canaries", canary_names},
               {"clgauge.canary_revision", canary_revision()}};
  for (const Row& row : rows) {
    keys["clgauge.rows"].push_back(row.name);
    keys["clgauge.revision." + row.family->name()] = row.family->revision();
  }
  return keys;
}

Json device_keys(const DeviceInfo& device) {
  const std::filesystem::path library = driver_library(device);
  return {{"clgauge.device", device.selector},
          {"opencl.platform_name", device.platform_name},
          {"opencl.platform_version", device.platform_version},
          {"opencl.device_name", device.name},
          {"opencl.device_id", device.id},
          {"opencl.device_type", device.type},
          {"opencl.driver_version", device.driver_version},
          {"opencl.driver_library", library.filename().string()},
          {"opencl.driver_hash", hash_of_file(library)},
          {"opencl.compute_units", device.compute_units},
          {"opencl.max_clock_mhz", device.clock_mhz},
          {"opencl.timer_resolution_ns", device.timer_resolution_ns},
          {"opencl.global_memory_bytes", device.memory_bytes}};
}

Json driver_keys(const DeviceInfo& device) {
  const auto [extensions, features, limits] = capabilities_of(device);
  Json keys = {{"opencl.extensions", extensions}, {"opencl.features", features}, {"opencl.limits", limits}};
  for (const auto& [part, build] : driver_parts(device)) keys["driver." + part] = build;
  return keys;
}

void hide_home(Json& json) {
  if (json.is_string()) json = without_home(json);
  if (json.is_structured()) std::ranges::for_each(json, hide_home);
}

Json machine_keys() {
  const os::Machine& machine = os::machine();
  Json keys = {{"os.name", machine.name},
               {"os.kernel", machine.kernel},
               {"os.boot_id", machine.boot_id},
               {"host.processor", machine.processor}};
  for (const char* name : driver_settings) {
    if (const char* value = std::getenv(name)) keys[fmt::format("env.{}", name)] = value;
  }
  return keys;
}

}  // namespace

Json record(const std::vector<Row>& rows, const Options& options) {
  Json context = library_keys();
  context["executable"] = options.executable;
  context.update(device_keys(rows.front().family->device()));
  context.update(driver_keys(rows.front().family->device()));
  context.update(machine_keys());
  context.update(suite_keys(rows, options));
  hide_home(context);
  for (const auto& [key, value] : options.context) {
    // A file in which the user's word replaced the driver's would mislead whoever gets it.
    if (context.contains(key) && context[key] != value)
      throw UsageError("--benchmark_context cannot set {}", key);
    context[key] = value;
  }
  return context;
}

}  // namespace clgauge
