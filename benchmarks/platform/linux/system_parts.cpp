#include "platform/system_parts.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>
#include <sstream>

#include "platform/linux/field.hpp"
#include "platform/os.hpp"

namespace clgauge::os {
namespace fs = std::filesystem;
namespace {

// Null unless it is loaded already, and so stays loaded.
void* handle_of(const std::string& library) {
  void* const handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle != nullptr) dlclose(handle);
  return handle;
}

std::set<void*> preloaded_handles() {
  const char* const variable = std::getenv("LD_PRELOAD");
  std::ifstream file("/etc/ld.so.preload");
  std::string list(std::istreambuf_iterator<char>{file}, {});
  if (variable != nullptr) list.append(" ").append(variable);
  std::ranges::replace(list, ':', ' ');
  std::set<void*> handles;
  std::istringstream names(list);
  for (std::string name; names >> name;) handles.insert(handle_of(name));
  return handles;
}

bool takes_code(const char* folder) {
  struct statvfs mount{};
  return folder != nullptr && statvfs(folder, &mount) == 0 && (mount.f_flag & ST_NOEXEC) == 0 &&
         access(folder, W_OK) == 0;
}

}  // namespace

std::vector<LoadedLibrary> loaded_libraries() {
  std::vector<std::string> names;
  const auto note = [](dl_phdr_info* library, std::size_t, void* list) {
    if (fs::path(library->dlpi_name).has_parent_path())
      static_cast<decltype(&names)>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &names);

  const std::set<void*> preloaded = preloaded_handles();
  std::vector<LoadedLibrary> libraries;
  for (const std::string& name : names) {
    if (void* const handle = handle_of(name)) {
      const fs::path path = fs::weakly_canonical(name);
      libraries.push_back(
          {path, preloaded.contains(handle), library_holding(dlsym(handle, "clGetLayerInfo")) == path});
    }
  }
  return libraries;
}

std::optional<std::string> kernel_module_version(const std::string& name) {
  const fs::path module = "/sys/module/" + name;
  if (std::error_code error; !fs::exists(module, error)) return std::nullopt;
  for (const char* file : {"version", "srcversion"}) {
    if (std::string version = field(module / file); !version.empty()) return version;
  }
  return "the kernel's own";
}

std::vector<unsigned> pci_domains(unsigned vendor, const std::string& address) {
  std::vector<unsigned> domains;
  std::error_code no_bus;
  for (const auto& device : fs::directory_iterator("/sys/bus/pci/devices", no_bus)) {
    const std::string name = device.path().filename();
    if (name.ends_with(":" + address) && field(device.path() / "vendor") == fmt::format("{:#06x}", vendor)) {
      domains.push_back(static_cast<unsigned>(std::stoul(name, nullptr, 16)));
    }
  }
  return domains;
}

fs::path folder_for_code() {
  fs::path usual = fs::temp_directory_path();
  if (takes_code(usual.c_str())) return usual;
  // scripts/clgauge/record/scratch.py tries the same ones.
  for (const char* variable : {"XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "HOME"}) {
    if (takes_code(std::getenv(variable))) return std::getenv(variable);
  }
  return usual;
}

}  // namespace clgauge::os
