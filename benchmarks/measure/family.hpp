// How a family's file declares its rows.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/device_clock.hpp"
#include "opencl/device.hpp"

namespace clgauge {

class Workload;

using Values = std::vector<std::uint64_t>;

// 2^first, 2^(first + step), ... up to 2^last.
Values powers_of_two(unsigned first, unsigned last, unsigned step = 1);

struct Axis {
  std::string name;
  Values defaults, full;
};

// When the wall clock stops.
enum class Ending {
  after_wait,   // once wait() has returned
  on_return,    // once submit() has returned, which leaves nothing to wait for
  before_wait,  // once submit() has returned, although its work goes on. Its instructions are counted too
};

// A workload, and the clocks and axis values that make rows of it.
struct Variant {
  std::string name, description;
  std::function<std::unique_ptr<Workload>()> make;
  std::vector<Clock> clocks = {Clock::wall};
  std::vector<Axis> axes;
  std::string limit;
  unsigned operations_per_item = 1;
  bool is_peak = false;
  Ending ending = Ending::after_wait;
  std::optional<Stamps> stamps;
  std::size_t min_trials = 0;
  bool has_one_trial = false, is_check_only = false;
  std::optional<std::string> spare_pattern;

  Variant& on_device_clock();
  Variant& on_both_clocks();

  // The time between these timestamps, for which no other clock can stand in.
  Variant& between(cl_profiling_info from, cl_profiling_info to);

  Variant& ends(Ending when);

  // For a row that looks for what is rare, and for one that cannot be repeated.
  Variant& at_least(std::size_t trials);
  [[nodiscard]] bool looks_for_stalls() const { return min_trials != 0; }
  Variant& once();

  // For a row that is there for its answer. Its one trial's time is never judged.
  Variant& check_only();

  // Rows whose names match this regular expression tell little that their neighbours do not. They run only
  // under --full, or when the user names them.
  Variant& spare(std::string pattern = "");

  // --full adds the values of `full`; --sizes replaces those of an axis named n.
  Variant& over(std::string axis, Values defaults, Values full = {});

  // The resource of whose peak these rows show their share: "memory", "fp32", ...
  // An arithmetic peak is in operations, of which each declared item counts as `operations`.
  Variant& limited_by(std::string resource, unsigned operations = 1);

  // A row made to reach that resource's peak.
  Variant& peak_of(std::string resource);
};

class Family {
 public:
  // Raise `revision` whenever host code changes what a row measures: `clgauge` will not compare across it.
  // `sources` is all the kernel code that the family runs.
  Family(std::string name, int revision, const std::vector<std::string>& sources, DeviceInfo device);

  // Each row gets a new W(args...). `description` is one sentence for the catalogue.
  template <typename W, typename... Args>
  Variant& add(std::string name, std::string description, Args... args) {
    Variant& variant = variants_.emplace_back();
    variant.name = std::move(name);
    variant.description = std::move(description);
    variant.make = [=] { return std::make_unique<W>(args...); };
    return variant;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& revision() const { return revision_; }
  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] const std::deque<Variant>& variants() const { return variants_; }

  // Numbers of 4-byte elements, from launch-bound to many times the cache, and the finer sweep for --full.
  [[nodiscard]] Values sizes() const;
  [[nodiscard]] Values all_sizes() const;

  // The number of 4-byte elements that is sure to stream from memory and not from a cache.
  [[nodiscard]] std::uint64_t uncached_size() const;

 private:
  [[nodiscard]] std::uint64_t fitting(std::uint64_t size) const;

  std::string name_, revision_;
  DeviceInfo device_;
  std::deque<Variant> variants_;
};

// One of these at namespace scope adds a family to the suite. Several may add to the same family.
struct Registration {
  Registration(const char* family, int revision, std::initializer_list<const char*> kernel_files,
               void (*add_rows)(Family&));
};

// In the order of registration, which is that of the sources in CMakeLists.txt.
std::deque<Family> registered_families(const DeviceInfo& device);

}  // namespace clgauge
