#include "platform/system_parts.hpp"

#include <algorithm>

#include "platform/os.hpp"
#include "platform/windows/system.hpp"

// These need windows.h first.
#include <psapi.h>

namespace clgauge::os {

// Nothing is preloaded on Windows.
std::vector<LoadedLibrary> loaded_libraries() {
  std::vector<HMODULE> modules(4096);
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(), modules.size() * sizeof(HMODULE), &bytes);
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));

  std::vector<LoadedLibrary> libraries;
  for (const HMODULE module : modules) {
    libraries.push_back({.path = library_holding(module),
                         .is_opencl_layer = GetProcAddress(module, "clGetLayerInfo") != nullptr});
  }
  return libraries;
}

// A driver's kernel part comes in one package with its library, whose version and hash stand for both.
std::optional<std::string> kernel_module_version(const std::string& /*name*/) { return std::nullopt; }

// Only Linux lists them.
std::vector<unsigned> pci_domains(unsigned /*vendor*/, const std::string& /*address*/) { return {}; }

std::filesystem::path folder_for_code() { return std::filesystem::temp_directory_path(); }

}  // namespace clgauge::os
