#include "measure/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "opencl/programs.hpp"
#include "support/hash.hpp"

namespace clgauge {
namespace {

struct Registered {
  std::string family;
  int revision = 0;
  std::vector<std::string> kernel_files;
  std::vector<void (*)(Family&)> add_rows;
};

std::vector<Registered>& registry() {
  static std::vector<Registered> entries;
  return entries;
}

}  // namespace

Values powers_of_two(unsigned first, unsigned last, unsigned step) {
  Values values;
  for (unsigned power = first; power <= last; power += step) values.push_back(std::uint64_t{1} << power);
  return values;
}

Variant& Variant::on_device_clock() {
  clocks = {Clock::device};
  return *this;
}

Variant& Variant::on_both_clocks() {
  clocks = {Clock::wall, Clock::device};
  return *this;
}

Variant& Variant::between(cl_profiling_info from, cl_profiling_info to) {
  stamps = {from, to};
  return on_device_clock();
}

Variant& Variant::ends(Ending when) {
  ending = when;
  return *this;
}

Variant& Variant::at_least(std::size_t trials) {
  min_trials = trials;
  return *this;
}

Variant& Variant::once() {
  has_one_trial = true;
  return *this;
}

Variant& Variant::check_only() {
  is_check_only = true;
  return once();
}

Variant& Variant::spare(std::string pattern) {
  spare_pattern = std::move(pattern);
  return *this;
}

Variant& Variant::over(std::string axis, Values defaults, Values full) {
  axes.push_back({std::move(axis), std::move(defaults), std::move(full)});
  return *this;
}

Variant& Variant::limited_by(std::string resource, unsigned operations) {
  limit = std::move(resource);
  operations_per_item = operations;
  return *this;
}

Variant& Variant::peak_of(std::string resource) {
  is_peak = true;
  return limited_by(std::move(resource));
}

Family::Family(std::string name, int revision, const std::vector<std::string>& sources, DeviceInfo device)
    : name_(std::move(name)), device_(std::move(device)) {
  Hash hash;
  hash.add(device_.by_shape("gpu", "cpu"));
  for (const auto& source : sources) hash.add(source);
  revision_ = fmt::format("{}-{}", revision, hash.hex());
}

Values Family::sizes() const {
  return {1 << 10, 1 << 16, 1 << 20, fitting(1 << 24), fitting(device_.by_shape(1 << 28, 1 << 26))};
}

Values Family::all_sizes() const { return powers_of_two(10, device_.by_shape(28U, 26U), 2); }

std::uint64_t Family::uncached_size() const {
  // Four times the cache, since it has as many bytes as this has elements.
  return fitting(device_.by_shape<std::uint64_t>(
      1 << 28, std::clamp<std::uint64_t>(std::bit_ceil(device_.cache_bytes), 1 << 25, 1 << 28)));
}

// Three such arrays leave half of the memory to the desktop. In a full card, ROCm silently uses the host's.
std::uint64_t Family::fitting(std::uint64_t size) const {
  const std::uint64_t bytes = std::min(device_.max_allocation_bytes, device_.memory_bytes / 2 / 3);
  return std::min(size, std::bit_floor(bytes / sizeof(cl_uint)));
}

Registration::Registration(const char* family, int revision, std::initializer_list<const char*> kernel_files,
                           void (*add_rows)(Family&)) {
  auto& entries = registry();
  const auto found = std::ranges::find_if(entries, [&](const Registered& e) { return e.family == family; });
  Registered& entry = found != entries.end() ? *found : entries.emplace_back();
  entry.family = family;
  entry.revision += revision;
  entry.kernel_files.append_range(kernel_files);
  entry.add_rows.push_back(add_rows);
}

std::deque<Family> registered_families(const DeviceInfo& device) {
  std::deque<Family> families;
  for (const Registered& entry : registry()) {
    std::vector<std::string> sources = {kernel_source("evict.cl")};  // runs before a cold row's trials
    for (const auto& file : entry.kernel_files) sources.push_back(kernel_source(file));
    Family& family = families.emplace_back(entry.family, entry.revision, sources, device);
    for (const auto add_rows : entry.add_rows) add_rows(family);
  }
  return families;
}

}  // namespace clgauge
