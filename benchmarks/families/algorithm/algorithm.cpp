#include "families/algorithm/algorithm.hpp"

#include <algorithm>
#include <bit>

#include "opencl/footprint.hpp"
#include "opencl/programs.hpp"
#include "support/units.hpp"

namespace clgauge::algorithm {

Group Group::of(std::size_t items) {
  const int bits = std::countr_zero(items);
  return {1U << (bits - bits / 2), 1U << bits / 2};
}

void Algorithm::prepare() {
  require_indexable(size());
  build_to_fit();
  set_up();
  launches_ = launches();
}

void Algorithm::build_to_fit() {
  const std::uint64_t local_bytes = info().handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  const auto sides = info().handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  std::size_t limit = std::min<std::size_t>({best_group_items(), sides[0], sides[1] * sides[1],
                                             info().handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()});
  while (limit > 0) {
    group_ = Group::of(std::bit_floor(limit));
    if (code().local_bytes > local_bytes) {
      limit /= 2;
      continue;
    }
    kernels_.clear();
    for (const char* name : code().kernels) {
      kernels_.push_back(device().kernel_from_source(source(), name, options()));
      limit = std::min(limit, device().group_limit(kernels_.back()));
    }
    program_ = kernels_.front().getInfo<CL_KERNEL_PROGRAM>();
    if (limit >= group_.items()) return;
  }
  throw Unsupported("needs {} of local memory, and the device has {}", format_bytes(code().local_bytes),
                    format_bytes(local_bytes));
}

void Algorithm::build_cold() {
  program_ = build_source(device().context(), source(), options() + " " + Nonce().option());
  launches_ = launches();
}

std::string Algorithm::source() const {
  std::string text = kernel_source("algorithm.cl");
  for (const char* file : code().files) text += fmt::format("\n#line 1\n{}", embedded_files().at(file));
  return text;
}

std::string Algorithm::options() const {
  return fmt::format("{} -DACROSS={} -DDOWN={} {}", device().shape_options(code().width), group_.across,
                     group_.down, code().options);
}

void Algorithm::submit() {
  // The first and last events span the rest, whose own would only slow them.
  for (const Launch& launch : launches_) {
    const bool is_outer = &launch == &launches_.front() || &launch == &launches_.back();
    launch.enqueue(queue(), is_outer ? event() : nullptr);
  }
}

void Algorithm::poison() {
  for (const RawArray& array : outputs_) array.poison();
}

void Algorithm::check() {
  verify();
  if (!findings().remarks.empty()) return;
  remark("group_size", std::uint64_t{group_.items()});
  for (const auto& [field, bytes] : footprint_of(kernels_, info().handle)) remark(field, bytes);
}

}  // namespace clgauge::algorithm
