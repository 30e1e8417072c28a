// The command line.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "measure/rows.hpp"
#include "measure/stopping.hpp"
#include "replay/kernel.hpp"

namespace clgauge {

enum class Format { console, json, csv };

struct Options {
  std::string executable;
  bool list_devices = false, list_rows = false, catalogue = false;

  std::string device;
  std::optional<Shape> shape;
  std::string filter = ".";
  bool summary_only = false;
  Sweep sweep;
  Budget budget;
  int repetitions = 1;
  bool interleave = false;
  std::vector<std::string> arguments;  // the flags that define rows and their measurement, for the record

  replay::Request kernels;

  Format format = Format::console, out_format = Format::json;
  std::filesystem::path out;
  std::string time_unit = "ns", color = "auto";
  bool report_aggregates_only = false, display_aggregates_only = false;
  std::map<std::string, std::string> context;

  std::filesystem::path rows_file, progress_file, kernel_cache;
  bool serves_turns = false, has_lifeline = false;

  // A filter that takes everything, or that only excludes, names no row.
  [[nodiscard]] bool names_rows() const {
    return !rows_file.empty() || (!filter.empty() && filter != "." && filter != ".*" && filter != "all" &&
                                  !filter.starts_with('-'));
  }
};

// Gives nothing once it has answered --help or --version. Throws UsageError.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace clgauge
