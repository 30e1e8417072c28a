// What the flags and a workload file say about one kernel, still as text.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clgauge::replay {

// The values of each flag, by its name.
using KernelSettings = std::map<std::string, std::vector<std::string>>;

// All paths in these are absolute, so they mean the same in any folder.
class Settings {
 public:
  // `file` holds code, or is a workload file, whose settings the flags replace.
  Settings(const std::string& file, const KernelSettings& flags);

  // The last value given, or nothing.
  [[nodiscard]] std::string one(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;

 private:
  KernelSettings values_;
};

// The flags that ask for the same kernels again, from any folder.
std::vector<std::string> repeatable_flags(const std::vector<std::string>& files, const KernelSettings& flags);

}  // namespace clgauge::replay
