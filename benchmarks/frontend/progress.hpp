// The progress that a recorder follows.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "opencl/device_info.hpp"
#include "support/json.hpp"

namespace clgauge {

// What a recorder learns once the device is known.
Json start_event(const DeviceInfo& device, const Json& context);

class Progress {
 public:
  // With an empty path it writes nothing.
  explicit Progress(const std::filesystem::path& path);

  void start(const DeviceInfo& device, const Json& context) { write(start_event(device, context)); }
  void begin(const std::string& row) { write({{"event", "begin"}, {"row", row}}); }
  void end(const std::string& row) { write({{"event", "end"}, {"row", row}}); }

 private:
  void write(const Json& event);

  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace clgauge
