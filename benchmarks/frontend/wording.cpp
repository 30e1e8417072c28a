#include "frontend/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <sstream>

#include "support/text.hpp"
#include "support/units.hpp"

namespace clgauge {

std::string wrapped(const std::string& text, std::size_t width, std::size_t indent) {
  std::string result;
  std::istringstream lines(printable(text));
  for (std::string line; std::getline(lines, line);) {
    while (!line.empty()) {
      // A word that is too long for any line stays whole.
      std::size_t end = line.size() + indent <= width ? line.size() : line.rfind(' ', width - indent);
      if (end == std::string::npos) end = std::min(line.find(' '), line.size());
      result += std::string(indent, ' ') + line.substr(0, end) + "\n";
      line.erase(0, end + 1);
    }
  }
  return result;
}

std::string heading(const Json& context, std::size_t width) {
  const auto key = [&](const char* name) { return context[fmt::format("opencl.{}", name)]; };
  const auto text = [&](const char* name) { return key(name).get<std::string>(); };
  const std::string type = text("device_type");
  return wrapped(
      fmt::format("Device: {} ({})\nDriver: {} {}\nCompute units: {} at {} MHz. Memory: {}",
                  text("device_name"), type == "cpu" ? "a CPU, not a GPU" : boost::to_upper_copy(type),
                  text("platform_name"), text("driver_version"), key("compute_units").dump(),
                  key("max_clock_mhz").dump(), format_bytes(key("global_memory_bytes"))),
      width);
}

std::string rate_of(const Json& entry) {
  if (entry.value("aggregate_unit", "") == "percentage") return "";
  if (!entry.contains("items_per_second"))
    return entry.contains("bytes_per_second") ? format_rate(entry["bytes_per_second"], "B") : "";

  const std::string unit = entry["item_unit"];
  const double per_second = entry["items_per_second"];
  if (unit != "load" && unit != "launch") return format_rate(per_second, unit);
  // The inverse of a deviation is no time.
  return entry.value("aggregate_name", "") == "stddev" ? "" : format_time(1e9 / per_second) + "/" + unit;
}

std::vector<std::string> qualifiers(const Json& entry) {
  std::vector<std::string> words;
  if (entry.value("cache", "") == "warm") words.emplace_back("warm");
  if (entry.contains("timer_fault")) words.emplace_back("wall");
  if (entry.contains("portion")) words.emplace_back("scaled");
  for (const char* flag : {"unstable", "unchecked"}) {
    if (entry.contains(flag)) words.emplace_back(flag);
  }
  return words;
}

}  // namespace clgauge
