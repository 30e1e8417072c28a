// The loader and the drivers: where Windows lists them, and which file holds which code.
#include <array>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "platform/loader.hpp"
#include "platform/os.hpp"
#include "platform/windows/system.hpp"

// These need windows.h first.
#include <setupapi.h>

namespace clgauge::os {
namespace {

const char* const loader = "OpenCL.dll";

// The older list: each value is named after a library, and 0 enables it.
void add_listed_vendors(std::set<std::string>& libraries) {
  HKEY key = nullptr;
  if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, R"(SOFTWARE\Khronos\OpenCL\Vendors)", 0, KEY_READ, &key) != 0) return;
  std::array<char, 4096> name{};
  for (DWORD index = 0;; ++index) {
    DWORD length = name.size(), is_disabled = 1, size = sizeof(is_disabled);
    if (RegEnumValueA(key, index, name.data(), &length, nullptr, nullptr, nullptr, nullptr) != 0) break;
    RegGetValueA(key, nullptr, name.data(), RRF_RT_REG_DWORD, nullptr, &is_disabled, &size);
    if (is_disabled == 0) libraries.insert(name.data());
  }
  RegCloseKey(key);
}

// Today's GPU drivers name their library in the key of the adapter, or of a software component beside it.
void add_from_devices(std::set<std::string>& libraries, const char* device_class) {
  GUID id{};
  DWORD count = 0;
  if (!SetupDiClassGuidsFromNameA(device_class, &id, 1, &count) || count == 0) return;
  const HDEVINFO devices = SetupDiGetClassDevsA(&id, nullptr, nullptr, DIGCF_PRESENT);
  SP_DEVINFO_DATA device{};
  device.cbSize = sizeof(device);
  for (DWORD index = 0; SetupDiEnumDeviceInfo(devices, index, &device); ++index) {
    const HKEY key = SetupDiOpenDevRegKey(devices, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
    if (key == INVALID_HANDLE_VALUE) continue;
    libraries.insert(registry_text(key, nullptr, "OpenCLDriverName"));
    RegCloseKey(key);
  }
  SetupDiDestroyDeviceInfoList(devices);
}

}  // namespace

std::vector<std::string> registered_drivers() {
  std::set<std::string> libraries;
  // Under Wine, this variable speaks to the host's loader, of the host's libraries.
  if (const char* named = std::getenv("OCL_ICD_FILENAMES"); named != nullptr && wine_version().empty()) {
    std::istringstream list(named);
    for (std::string library; std::getline(list, library, ';');) libraries.insert(library);
  }
  add_listed_vendors(libraries);
  for (const char* device_class : {"Display", "SoftwareComponent"}) add_from_devices(libraries, device_class);
  libraries.erase("");
  return {libraries.begin(), libraries.end()};
}

// Beside bench.exe or in the system's folder, and never from the current one.
void open_loader() {
  if (LoadLibraryExA(loader, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) != nullptr) return;
  const std::string reason = last_error();
  throw std::runtime_error(
      "no OpenCL loader: install the graphics driver from your GPU's maker, which brings it\nOpenCL.dll: " +
      reason);
}

const char* obstacle_to(const char* call) {
  static const std::map<std::string_view, const char*> under_wine = {
      {"clCompileProgram", "Wine does not pass clCompileProgram on"},
      {"clLinkProgram", "Wine does not pass clLinkProgram on"},
      {"clEnqueueNativeKernel", "Wine passes no callback on"},
      {"clSetEventCallback", "Wine passes no callback on"},
      {"clSetMemObjectDestructorCallback", "Wine passes no callback on"},
      {"printf", "under Wine, a kernel prints past the program, so its lines cannot be checked"}};
  if (wine_version().empty()) return nullptr;
  if (const auto found = under_wine.find(call); found != under_wine.end()) return found->second;
  return loaded_symbol(call) == nullptr ? "Wine passes on only OpenCL 1.2's calls" : nullptr;
}

void* load_symbol(const std::string& library, const char* symbol) {
  const HMODULE module = LoadLibraryA(library.c_str());
  const FARPROC address = module != nullptr ? GetProcAddress(module, symbol) : nullptr;
  if (address == nullptr) throw std::runtime_error(last_error());
  return reinterpret_cast<void*>(address);
}

void* loaded_symbol(const char* symbol) { return function_in<void>(loader, symbol); }

std::filesystem::path library_holding(const void* code) {
  HMODULE module = nullptr;
  const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  if (code == nullptr || !GetModuleHandleExW(flags, static_cast<const wchar_t*>(code), &module)) return {};
  std::wstring path(32768, L'\0');  // the longest there is
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

}  // namespace clgauge::os
