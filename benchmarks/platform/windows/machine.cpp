#include <fmt/format.h>

#include <cstdlib>

#include "platform/os.hpp"
#include "platform/windows/system.hpp"

namespace clgauge::os {
namespace {

const char* const version_key = R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)";
const char* const processor_key = R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)";

OSVERSIONINFOW windows_version() {
  OSVERSIONINFOW version{};
  version.dwOSVersionInfoSize = sizeof(version);
  function_in<LONG(OSVERSIONINFOW*)>("ntdll.dll", "RtlGetVersion")(&version);  // GetVersionEx pretends
  return version;
}

// The registry's ProductName says Windows 10 on Windows 11 too.
std::string system_name() {
  if (const std::string wine = wine_version(); !wine.empty()) return "Wine " + wine;
  return "Windows " + registry_text(HKEY_LOCAL_MACHINE, version_key, "DisplayVersion");
}

// The last number rises with each update.
std::string kernel_version() {
  const OSVERSIONINFOW version = windows_version();
  DWORD update = 0, size = sizeof(update);
  RegGetValueA(HKEY_LOCAL_MACHINE, version_key, "UBR", RRF_RT_REG_DWORD, nullptr, &update, &size);
  return fmt::format("{}.{}.{}.{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber,
                     update);
}

// The time of the boot. Setting the clock moves that, and the bias by as much.
std::string boot_id() {
  struct TimeOfDay {
    std::int64_t boot_time, current_time, zone_bias, zone, boot_time_bias, sleep_time_bias;
  } times{};
  constexpr int time_of_day = 3;
  const auto query = function_in<LONG(int, void*, ULONG, ULONG*)>("ntdll.dll", "NtQuerySystemInformation");
  if (query(time_of_day, &times, sizeof(times), nullptr) != 0) return "";
  return fmt::format("{:x}", times.boot_time - times.boot_time_bias);
}

std::uint64_t memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

}  // namespace

const Machine& machine() {
  static const Machine facts = {
      .name = system_name(),
      .kernel = kernel_version(),
      .boot_id = boot_id(),
      .processor = registry_text(HKEY_LOCAL_MACHINE, processor_key, "ProcessorNameString"),
      .memory_bytes = memory_bytes()};
  return facts;
}

// Sets the C library's copy and the process's own, from which a driver takes its copy as it loads.
void set_environment(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

}  // namespace clgauge::os
