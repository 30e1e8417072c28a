// The parts of the system that a driver is made of or runs on: libraries, kernel modules, buses and folders.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clgauge::os {

struct LoadedLibrary {
  std::filesystem::path path;
  bool is_preloaded = false;
  bool is_opencl_layer = false;
};
std::vector<LoadedLibrary> loaded_libraries();

// What tells its builds apart, or nothing if no such module is loaded.
std::optional<std::string> kernel_module_version(const std::string& name);

// The PCI domains in which this vendor has a device at this address, such as `c1:00.0`.
std::vector<unsigned> pci_domains(unsigned vendor, const std::string& address);

// The system's temporary folder, or another of the user's if no library can be loaded from that one.
std::filesystem::path folder_for_code();

}  // namespace clgauge::os
