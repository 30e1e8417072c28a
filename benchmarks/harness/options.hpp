// The command line.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/rows.hpp"
#include "harness/sampling.hpp"

namespace clgauge {

enum class Format { console, json, csv };

// How to run the user's own kernel: the values of each flag, by its name.
using KernelSettings = std::map<std::string, std::vector<std::string>>;

struct Options {
  std::string executable;
  bool list_devices = false, list_rows = false, catalogue = false;

  std::string device;
  std::optional<Shape> shape;
  std::string filter = ".";
  Sweep sweep;
  Budget budget;
  int repetitions = 1;
  bool interleave = false;
  std::vector<std::string> arguments;  // the flags that define rows and their measurement, for the record

  std::vector<std::string> kernels;
  KernelSettings kernel_settings;
  std::filesystem::path save_binary;

  Format format = Format::console, out_format = Format::json;
  std::filesystem::path out;
  std::string time_unit = "ns", color = "auto";
  bool report_aggregates_only = false, display_aggregates_only = false;
  std::map<std::string, std::string> context;

  std::filesystem::path rows_file, progress_file, kernel_cache;
};

// Gives nothing once it has answered --help or --version. Throws UsageError.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace clgauge
