#include "opencl/driver_parts.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "opencl/drivers.hpp"
#include "platform/system_parts.hpp"
#include "support/hash.hpp"

namespace clgauge {
namespace fs = std::filesystem;
namespace {

using Names = std::vector<std::string>;

// How the names of a driver's compiler and runtime libraries start. The loader loads every vendor's driver,
// so not all that is loaded belongs to this one.
Names companions_of(const std::string& driver) {
  if (driver.starts_with("libnvidia")) return {"libnvidia-nvvm.", "libnvidia-ptxjitcompiler."};
  if (driver.starts_with("libamdocl")) return {"libamd_comgr.", "libhsa-runtime64."};
  if (driver.starts_with("libigdrcl")) return {"libigc.", "libigdfcl.", "libopencl-clang", "libigdgmm."};
  if (driver.starts_with("libintelocl")) return {"libcommon_clang.", "libtbb."};
  if (driver.starts_with("libRusticl")) return {"libLLVM", "libclang", "libSPIRV-Tools", "libgallium"};
  return {"libLLVM", "libclang", "libpocl-devices-"};
}

// These come from the driver's own folder when a build needs them, so they may or may not be loaded yet.
bool is_loaded_late(const std::string& start) {
  return start.starts_with("libnvidia-") || start == "libigc." || start == "libigdfcl.";
}

// Intel's driver is one folder below its compiler.
std::vector<fs::path> files_beside(const fs::path& driver) {
  const fs::path folder = driver.parent_path();
  std::error_code unreadable;
  const fs::directory_iterator files(folder.filename() == "intel-opencl" ? folder.parent_path() : folder,
                                     unreadable);
  return {begin(files), end(files)};
}

std::vector<fs::path> starting_with(const std::string& start, std::vector<fs::path> files) {
  std::erase_if(files, [&](const fs::path& file) { return !file.filename().string().starts_with(start); });
  for (fs::path& file : files) file = fs::weakly_canonical(file);
  return files;
}

Names modules_of(const DeviceInfo& device) {
  if (device.type == "cpu") return {};
  const std::map<cl_uint, Names> by_vendor = {{0x10de, {"nvidia", "nouveau"}},
                                              {0x1002, {"amdgpu", "radeon"}},
                                              {0x8086, {"i915", "xe"}},
                                              {0x13b5, {"mali_kbase", "panfrost", "panthor"}},
                                              {0x5143, {"msm", "msm_kgsl"}}};
  const auto found = by_vendor.find(device.handle.getInfo<CL_DEVICE_VENDOR_ID>());
  return found != by_vendor.end() ? found->second : Names();
}

// Of the size and of 16 blocks. A compiler has 200 MB, and the first block holds the linker's id of the
// build.
std::string fingerprint(const fs::path& library) {
  constexpr std::streamoff blocks = 16, block_bytes = 1 << 14;
  std::ifstream file(library, std::ios::binary | std::ios::ate);
  const std::streamoff size = file.tellg();
  Hash hash;
  hash.add(std::to_string(size));
  std::string block(static_cast<std::size_t>(std::clamp<std::streamoff>(size, 0, block_bytes)), '\0');
  for (std::streamoff index = 0; index < blocks; ++index) {
    file.seekg((size - std::ssize(block)) * index / (blocks - 1)).read(block.data(), std::ssize(block));
    hash.add(block);
  }
  return hash.hex().substr(0, 12);
}

}  // namespace

std::map<std::string, std::string> driver_parts(const DeviceInfo& device) {
  const fs::path driver = driver_library(device);
  std::map<std::string, std::string> parts;
  const auto add = [&](const char* kind, const fs::path& path) {
    parts[kind + path.filename().string()] = fingerprint(path);
  };

  std::vector<fs::path> loaded;
  for (const auto& [path, is_preloaded, is_layer] : os::loaded_libraries()) {
    if (is_layer || is_preloaded) add(is_layer ? "layer." : "preload.", path);
    loaded.push_back(path);
  }
  for (const std::string& start : companions_of(driver.filename().string())) {
    const auto candidates = is_loaded_late(start) ? files_beside(driver) : loaded;
    for (const fs::path& library : starting_with(start, candidates)) add("library.", library);
  }
  for (const std::string& module : modules_of(device)) {
    if (const auto version = os::kernel_module_version(module)) parts["module." + module] = *version;
  }
  return parts;
}

}  // namespace clgauge
