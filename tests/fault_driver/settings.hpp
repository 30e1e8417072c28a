// What the environment asks the driver to do wrong; README.md lists the variables.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <map>
#include <sstream>
#include <string>
#include <string_view>

namespace fault_driver {

enum class Fault {
  none,
  delay,
  corrupt,
  skip,
  crash,
  hang,
  clutter,
  amd_names,
  hide_extension,
  reverse_event,
  drop_group,
  rewrite,
  short_transfer,
  hang_build,
  empty_spirv,
  hide_fp64,
  hide_images,
  repeat_callback,
  discrete,
  refuse_patterns,
  packed_dot,
  old_nvidia,
  opencl_1_1,
  early_finish,
  scale_timer,
  no_timer,
  leak,
  busy_thread,
  more_instructions,
  escape_codes,
  arm_printf,
  crash_on_load
};

// A test whose fault silently did not happen would prove nothing.
[[noreturn]] inline void give_up(const std::string& reason) {
  std::fputs(("fault driver: " + reason + "\n").c_str(), stderr);
  std::abort();
}

// A copy of this library named `new.so` prefers NAME_new to NAME, so that the two sides of `clgauge ab` can
// differ.
inline std::string variable(const std::string& name, const std::string& fallback = "") {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&give_up), &library);
  const std::string own_name = name + "_" + std::filesystem::path(library.dli_fname).stem().string();
  for (const std::string& candidate : {own_name, name}) {
    if (const char* value = std::getenv(candidate.c_str())) {
      return value;
    }
  }
  return fallback;
}

inline std::uint64_t number(const char* name, std::uint64_t fallback) {
  return std::stoull(variable(name, std::to_string(fallback)));
}

inline Fault fault_named(const std::string& name) {
  const std::map<std::string, Fault> faults{{"", Fault::none},
                                            {"delay", Fault::delay},
                                            {"corrupt", Fault::corrupt},
                                            {"skip", Fault::skip},
                                            {"crash", Fault::crash},
                                            {"hang", Fault::hang},
                                            {"clutter", Fault::clutter},
                                            {"amd_names", Fault::amd_names},
                                            {"hide_extension", Fault::hide_extension},
                                            {"reverse_event", Fault::reverse_event},
                                            {"drop_group", Fault::drop_group},
                                            {"rewrite", Fault::rewrite},
                                            {"short_transfer", Fault::short_transfer},
                                            {"hang_build", Fault::hang_build},
                                            {"empty_spirv", Fault::empty_spirv},
                                            {"hide_fp64", Fault::hide_fp64},
                                            {"hide_images", Fault::hide_images},
                                            {"repeat_callback", Fault::repeat_callback},
                                            {"discrete", Fault::discrete},
                                            {"refuse_patterns", Fault::refuse_patterns},
                                            {"packed_dot", Fault::packed_dot},
                                            {"old_nvidia", Fault::old_nvidia},
                                            {"opencl_1_1", Fault::opencl_1_1},
                                            {"early_finish", Fault::early_finish},
                                            {"scale_timer", Fault::scale_timer},
                                            {"no_timer", Fault::no_timer},
                                            {"leak", Fault::leak},
                                            {"busy_thread", Fault::busy_thread},
                                            {"more_instructions", Fault::more_instructions},
                                            {"escape_codes", Fault::escape_codes},
                                            {"arm_printf", Fault::arm_printf},
                                            {"crash_on_load", Fault::crash_on_load}};
  if (!faults.contains(name)) {
    give_up("CLFAULT names no fault: " + name);
  }
  return faults.at(name);
}

// From "3,empty=5": 5% for the kernel `empty`, and under the name "", 3% for all others.
inline std::map<std::string, double> shares_by_kernel(const std::string& percentages) {
  std::map<std::string, double> shares{{"", 0}};
  std::istringstream list(percentages);
  for (std::string item; std::getline(list, item, ',');) {
    const size_t equals = item.find('=');
    const bool named = equals != std::string::npos;
    shares[named ? item.substr(0, equals) : ""] = std::stod(named ? item.substr(equals + 1) : item) / 100;
  }
  return shares;
}

struct Settings {
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

  std::string real_library = variable("CLFAULT_REAL");
  Fault fault = fault_named(variable("CLFAULT"));
  std::string kernel = variable("CLFAULT_KERNEL");
  std::string pattern = variable("CLFAULT_PATTERN"), replacement = variable("CLFAULT_REPLACEMENT");
  std::uint64_t after = number("CLFAULT_AFTER", 0);
  std::uint64_t first = number("CLFAULT_FIRST", unlimited);
  std::uint64_t every = number("CLFAULT_EVERY", 1);
  double delay_ns = std::stod(variable("CLFAULT_MICROSECONDS", "0")) * 1000;
  std::map<std::string, double> shares = shares_by_kernel(variable("CLFAULT_PERCENT"));
  std::uint64_t leaked_bytes = number("CLFAULT_BYTES", 64);
  std::uint64_t wasted_instructions = number("CLFAULT_INSTRUCTIONS", 10'000);
  std::uint64_t group_limit = number("CLFAULT_GROUP_LIMIT", unlimited);
  std::uint64_t max_allocation = number("CLFAULT_MAX_ALLOCATION", unlimited);

  [[nodiscard]] bool selects(std::string_view text) const { return text.contains(kernel); }

  [[nodiscard]] double share(const std::string& name = "") const {
    return shares.at(shares.contains(name) ? name : "");
  }
};

inline const Settings settings;

}  // namespace fault_driver
