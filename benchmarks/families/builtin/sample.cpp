#include "families/builtin/sample.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "support/reference.hpp"

namespace clgauge::builtin {
namespace {

constexpr std::uint32_t places_per_group = 1 << 16;

std::vector<std::vector<std::size_t>> vectors_of(unsigned width) {
  std::vector<std::vector<std::size_t>> vectors(lanes / width, std::vector<std::size_t>(width));
  for (std::size_t k = 0; k < vectors.size(); ++k) std::iota(vectors[k].begin(), vectors[k].end(), k * width);
  return vectors;
}

bool is_poison(std::span<const std::byte> bytes) {
  return std::all_of(bytes.begin(), bytes.end(),
                     [](std::byte byte) { return byte == std::byte{poison_byte}; });
}

bool is_far_off(Real result, Real value) {
  return !(std::abs(result - value) <= std::max(std::abs(value), 1.0L) / 16);
}

std::string list_of(const Type& type, std::span<const Real> values) {
  std::vector<std::string> texts;
  for (const Real value : values) texts.push_back(type.text(value));
  return values.size() == 1 ? texts.front() : fmt::format("({})", fmt::join(texts, ", "));
}

}  // namespace

Sample::Sample(Function function, Flavour flavour)
    : function_(std::move(function)), flavour_(flavour), inputs_(inputs_for(function_, flavour)) {}

void Sample::set_places(std::span<const std::uint32_t> places, std::size_t work_group_size) {
  std::multimap<std::pair<std::size_t, std::uint32_t>, std::size_t> in_order;
  for (std::size_t lane = 0; lane < lanes; ++lane)
    in_order.insert({{lane / work_group_size, places[lane]}, lane});

  groups_.clear();
  fault_in_places_.clear();
  for (const auto& [key, lane] : in_order) {
    const std::uint32_t member = key.second % places_per_group;
    if (member == 0 || groups_.empty()) groups_.emplace_back();
    if (member != groups_.back().size() && fault_in_places_.empty()) {
      fault_in_places_ =
          fmt::format("wrong answer: beside {}, work-item {} has the id {} in its group, expected {}",
                      function_.call, lane, member, groups_.back().size());
    }
    groups_.back().push_back(lane);
  }
}

Finding Sample::examine(std::span<const std::byte> results, unsigned width) {
  if (!fault_in_places_.empty()) return {fault_in_places_};
  // Most checks see the same results again, which are far quicker to compare than to judge.
  const std::string bytes(reinterpret_cast<const char*>(results.data()), lanes * function_.result.bytes());
  auto& [last_bytes, finding] = last_seen_[width];
  if (bytes != last_bytes) finding = judge(results, width);
  last_bytes = bytes;
  return finding;
}

Inputs Sample::inputs_of(const Peers& peers) const {
  Inputs inputs;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const bool is_scalar = function_.takes_scalar(k);
    inputs.at(k).reserve(peers.size());
    for (const std::size_t lane : peers)
      inputs.at(k).push_back(inputs_.at(k)[is_scalar ? peers.front() : lane]);
  }
  return inputs;
}

Finding Sample::judge(std::span<const std::byte> results, unsigned width) const {
  const Type& type = function_.result;
  const bool has_bound = function_.ulps != unbounded;
  Finding finding;
  if (!has_bound && flavour_ == Flavour::edges) return finding;

  for (const Peers& peers : function_.is_collective() ? groups_ : vectors_of(width)) {
    const Inputs inputs = inputs_of(peers);
    const auto& [xs, ys, zs] = inputs;
    for (std::size_t lane = 0; lane < peers.size(); ++lane) {
      const Real result = type.load(results, peers[lane]);
      const Answer answer =
          function_.formula({xs[lane], ys[lane], zs[lane], function_.operands[0].type, xs, ys, lane})
              .within_ulps(function_.ulps);
      const bool is_right = has_bound ? answer.allows(result, type)
                                      : !is_poison(results.subspan(peers[lane] * type.bytes(), type.bytes()));
      if (!is_right) return {"wrong answer: " + describe(inputs, lane, width, result, answer)};
      if (!has_bound && finding.doubt.empty() && answer.is_defined && is_far_off(result, answer.value)) {
        finding.doubt = describe(inputs, lane, width, result, answer);
      }
    }
  }
  return finding;
}

std::string Sample::describe(const Inputs& inputs, std::size_t lane, unsigned width, Real result,
                             const Answer& answer) const {
  std::string text =
      fmt::format("{} on {}", function_.call_at(width), vector_name(function_.operands[0].type.name, width));
  for (std::size_t k = 0; k < function_.operands.size(); ++k) {
    const std::span<const Real> all = inputs.at(k);
    text += fmt::format(
        ", {} = {}", operand_names[k],
        list_of(function_.operands[k].type, function_.scope == Scope::lane ? all.subspan(lane, 1) : all));
  }
  const Type& type = function_.result;
  text += fmt::format(", gives {}", type.text(result));
  if (inputs[0].size() > 1)
    text += fmt::format(" in {} {}", function_.is_collective() ? "work-item" : "lane", lane);
  text += fmt::format(", expected {}", type.text(answer.value));
  if (std::isnormal(answer.value) && std::isnormal(answer.ulps))
    text += fmt::format(" within {} ulp", answer.ulps);
  if (answer.margin > 0) text += fmt::format(" within {:.3g}", answer.margin);
  return text;
}

}  // namespace clgauge::builtin
