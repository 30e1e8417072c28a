#include <dlfcn.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <set>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "platform/linux/field.hpp"
#include "platform/os.hpp"

namespace clgauge::os {
namespace fs = std::filesystem;
namespace {

// A loader from a prefix such as a conda environment reads that prefix's folder, and not the system's.
fs::path default_vendors() {
  const fs::path loader = library_holding(loaded_symbol("clGetPlatformIDs"));
  const fs::path own = loader.parent_path().parent_path() / "etc/OpenCL/vendors";
  return own.is_absolute() && fs::is_directory(own) ? own : "/etc/OpenCL/vendors";
}

}  // namespace

const Machine& machine() {
  static const Machine facts = [] {
    utsname system{};
    uname(&system);
    const std::string model = field("/proc/cpuinfo", "model name");
    return Machine{
        .name = field("/etc/os-release", "PRETTY_NAME"),
        .kernel = system.release,
        .boot_id = field("/proc/sys/kernel/random/boot_id"),
        .processor = model.empty() ? system.machine : model,
        .memory_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
  }();
  return facts;
}

void set_environment(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

std::vector<std::string> registered_drivers() {
  std::set<std::string> libraries;
  std::istringstream named(environment("OCL_ICD_FILENAMES"));
  for (std::string library; std::getline(named, library, ':');) libraries.insert(library);

  // ocl-icd lets OCL_ICD_VENDORS name a folder, one .icd file or one library.
  const fs::path system_folder = environment("OPENCL_VENDOR_PATH", default_vendors());
  const fs::path vendors = environment("OCL_ICD_VENDORS", system_folder);
  if (fs::is_directory(vendors)) {
    // conda's loader also follows this link to the system's folder.
    for (const fs::path& folder : {vendors, vendors / "ocl-icd-system"}) {
      if (!fs::is_directory(folder)) continue;
      for (const auto& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".icd") libraries.insert(field(entry.path()));
      }
    }
  } else if (vendors.extension() == ".icd") {
    libraries.insert(field(fs::exists(vendors) ? vendors : system_folder / vendors));
  } else if (vendors != system_folder) {
    libraries.insert(vendors);
  }
  libraries.erase("");
  return {libraries.begin(), libraries.end()};
}

void* load_symbol(const std::string& library, const char* symbol) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

void* loaded_symbol(const char* symbol) { return dlsym(RTLD_DEFAULT, symbol); }

fs::path library_holding(const void* code) {
  Dl_info info{};
  return dladdr(code, &info) != 0 ? fs::weakly_canonical(info.dli_fname) : fs::path();
}

std::optional<std::size_t> terminal_width(std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

CapturedOutput::CapturedOutput() : file_(std::tmpfile()) {
  if (file_ == nullptr) throw std::system_error(errno, std::generic_category(), "no temporary file");
  std::fflush(stdout);
  original_ = dup(STDOUT_FILENO);
  dup2(fileno(file_), STDOUT_FILENO);
}

CapturedOutput::~CapturedOutput() {
  std::fflush(stdout);
  dup2(original_, STDOUT_FILENO);
  close(original_);
  std::fclose(file_);
}

std::string CapturedOutput::take() {
  std::fflush(stdout);
  const int file = fileno(file_);
  std::string text(static_cast<std::size_t>(lseek(file, 0, SEEK_CUR)), '\0');
  if (pread(file, text.data(), text.size(), 0) < 0 || ftruncate(file, 0) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read the captured output");
  }
  lseek(file, 0, SEEK_SET);
  return text;
}

}  // namespace clgauge::os
