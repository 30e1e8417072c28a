#include "families/builtin/probe.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "opencl/programs.hpp"

namespace clgauge::builtin {
namespace {

// Past this, a failure still names each function, but no longer says what it did.
constexpr std::size_t max_detail_bytes = 8000;

// Rusticl 22.3 on llvmpipe drops the cases of a switch from about the 80th on, whatever functions they call.
constexpr std::size_t max_cases = 64;

std::string filled(const char* file, const std::string& code) {
  constexpr std::string_view marker = "GENERATED";
  std::string text = fmt::format("\n#line 1\n{}", embedded_files().at(file));
  return text.replace(text.rfind(marker), marker.size(), code);
}

}  // namespace

std::string source_with(const char* file, const std::string& code) {
  return kernel_source(shared_file) + filled(file, code);
}

std::size_t collective_group_size(const Device& device, const cl::Kernel& kernel) {
  std::size_t size = 96;
  while (size > device.group_limit(kernel)) size /= 2;
  return size;
}

void fail_on(const std::vector<Fault>& faults, std::size_t functions) {
  if (faults.empty()) return;
  std::vector<std::string> calls;
  std::string details;
  for (const auto& [call, text] : faults) {
    if (!std::ranges::contains(calls, call)) calls.push_back(call);
    if (details.size() < max_detail_bytes) details += "\n" + text;
  }
  throw Failure("{} of {} functions fail: {}{}", faults.size(), functions, fmt::join(calls, "; "), details);
}

void ProbingWorkload::set_up(const char* file, std::string options, Probes probes) {
  if (probes.empty()) throw Unsupported("the device has none of these functions");
  file_ = file;
  options_ = std::move(options);
  probes_ = std::move(probes);
  build(0, probes_.size());
}

// A kernel for the `count` probes from `first` on. With only one, its switch is on a constant, and
// disappears.
std::string ProbingWorkload::kernel_code(std::size_t first, std::size_t count) const {
  std::string cases;
  for (std::size_t k = first; k < first + count; ++k) {
    cases += fmt::format("case {}: {{\n{}}} break;\n", k, probes_[k]->code());
  }
  return fmt::format("\n#define NAME probe_{}\n#define WHICH {}{}#undef NAME\n#undef WHICH\n", first,
                     count == 1 ? std::to_string(first) : "which", filled(file_, cases));
}

// Builds one program. Throws cl::BuildError.
void ProbingWorkload::add_parts(std::size_t first, std::size_t count) {
  const std::size_t each = probes_[first]->needs_own_kernel() ? 1 : max_cases;
  const auto cases_from = [&](std::size_t k) { return std::min(each, first + count - k); };
  std::string source = kernel_source(shared_file);
  for (std::size_t k = first; k < first + count; k += each) source += kernel_code(k, cases_from(k));
  for (std::size_t k = first; k < first + count; k += each) {
    const cl::Kernel kernel = device().kernel_from_source(source, fmt::format("probe_{}", k), options_);
    parts_.push_back({kernel, collective_group_size(device(), kernel), k, cases_from(k)});
  }
}

// Halves what does not build, until the functions at fault stand alone.
void ProbingWorkload::build(std::size_t first, std::size_t count) {
  std::string log;
  try {
    add_parts(first, count);
    return;
  } catch (const cl::BuildError& error) {
    log = describe(error);
  }

  // If even a kernel without cases fails, this throws, and no function gets the blame.
  if (count == probes_.size()) {
    build_source(device().context(), kernel_source(shared_file) + kernel_code(0, 0), options_);
  }
  const std::size_t earlier_faults = build_faults_.size();
  if (count > 1) {
    build(first, count / 2);
    build(first + count / 2, count - count / 2);
  }
  if (build_faults_.size() > earlier_faults) return;

  const Probe& probe = *probes_[first];
  const std::string others =
      count == 1 ? "" : fmt::format(" together with the {} functions after it", count - 1);
  build_faults_.push_back({probe.call(), fmt::format("{} on {} does not build{}: {}", probe.call(),
                                                     probe.type_name(), others, log)});
}

void ProbingWorkload::submit() {
  for (Part& part : parts_) {
    for (std::size_t k = part.first; k < part.first + part.count; ++k) {
      part.kernel.setArg(0, static_cast<cl_uint>(k));
      probes_[k]->enqueue(part.kernel, queue(), part.group_size);
    }
  }
}

void ProbingWorkload::poison() {
  for (const auto& probe : probes_) probe->poison();
}

void ProbingWorkload::check() {
  std::vector<Fault> faults = build_faults_;
  std::vector<std::string> doubts;
  for (const Part& part : parts_) {
    for (std::size_t k = part.first; k < part.first + part.count; ++k) {
      const Finding finding = probes_[k]->examine(part.group_size);
      if (!finding.fault.empty()) faults.push_back({probes_[k]->call(), finding.fault});
      if (!finding.doubt.empty()) doubts.push_back(finding.doubt);
    }
  }
  remark("functions", std::uint64_t{probes_.size()});
  if (!doubts.empty()) remark("far_off", fmt::format("{}", fmt::join(doubts, "\n")));
  fail_on(faults, probes_.size());
}

}  // namespace clgauge::builtin
