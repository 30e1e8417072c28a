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

bool is_poison(std::span<const std::byte> bytes) {
  return std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{poison_byte}; });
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

  groups_ = {};
  fault_in_places_.clear();
  std::size_t begin = 0;
  for (const auto& [key, lane] : in_order) {
    const std::size_t member = key.second % places_per_group, at = groups_.lanes.size();
    if (member == 0 && at > 0) groups_.ends.push_back(begin = at);
    if (member != at - begin && fault_in_places_.empty()) {
      fault_in_places_ =
          fmt::format("wrong answer: beside {}, work-item {} has the id {} in its group, expected {}",
                      function_.call, lane, member, at - begin);
    }
    groups_.lanes.push_back(lane);
  }
  groups_.ends.push_back(lanes);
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

Sample::Layout Sample::vectors_of(unsigned width) {
  Layout layout = {std::vector<std::size_t>(lanes), {}};
  std::ranges::iota(layout.lanes, 0);
  for (std::size_t end = width; end <= lanes; end += width) layout.ends.push_back(end);
  return layout;
}

Inputs Sample::inputs_in(const Layout& layout, unsigned width) const {
  Inputs inputs = inputs_;
  for (std::size_t k = 0; k < function_.operands.size(); ++k) {
    const std::size_t sharers = function_.takes_scalar(k) ? width : 1;
    for (std::size_t at = 0; at < lanes; ++at) inputs[k][at] = inputs_[k][layout.lanes[at - at % sharers]];
  }
  return inputs;
}

Finding Sample::judge(std::span<const std::byte> results, unsigned width) const {
  const Type& type = function_.result;
  const bool has_bound = function_.ulps != unbounded;
  Finding finding;
  if (!has_bound && flavour_ == Flavour::edges) return finding;

  const Layout layout = function_.is_collective() ? groups_ : vectors_of(width);
  const Inputs inputs = inputs_in(layout, width);
  std::size_t begin = 0;
  for (const std::size_t end : layout.ends) {
    const auto part = [&](std::size_t k) { return std::span(inputs[k]).subspan(begin, end - begin); };
    const Peers peers = {part(0), part(1), part(2)};
    const auto& [xs, ys, zs] = peers;
    for (std::size_t lane = 0; lane < xs.size(); ++lane) {
      const std::size_t place = layout.lanes[begin + lane];
      const Real result = type.load(results, place);
      const Answer answer =
          function_.formula({xs[lane], ys[lane], zs[lane], function_.operands[0].type, xs, ys, lane})
              .within_ulps(function_.ulps);
      const bool is_right = has_bound ? answer.allows(result, type)
                                      : !is_poison(results.subspan(place * type.bytes(), type.bytes()));
      if (!is_right) return {"wrong answer: " + describe(peers, lane, width, result, answer)};
      if (!has_bound && finding.doubt.empty() && answer.is_defined && is_far_off(result, answer.value)) {
        finding.doubt = describe(peers, lane, width, result, answer);
      }
    }
    begin = end;
  }
  return finding;
}

std::string Sample::describe(const Peers& peers, std::size_t lane, unsigned width, Real result,
                             const Answer& answer) const {
  std::string text =
      fmt::format("{} on {}", function_.call_at(width), vector_name(function_.operands[0].type.name, width));
  for (std::size_t k = 0; k < function_.operands.size(); ++k) {
    const std::span<const Real> all = peers.at(k);
    text += fmt::format(
        ", {} = {}", operand_names[k],
        list_of(function_.operands[k].type, function_.scope == Scope::lane ? all.subspan(lane, 1) : all));
  }
  const Type& type = function_.result;
  text += fmt::format(", gives {}", type.text(result));
  if (peers[0].size() > 1)
    text += fmt::format(" in {} {}", function_.is_collective() ? "work-item" : "lane", lane);
  text += fmt::format(", expected {}", type.text(answer.value));
  if (std::isnormal(answer.value) && std::isnormal(answer.ulps))
    text += fmt::format(" within {} ulp", answer.ulps);
  if (answer.margin > 0) text += fmt::format(" within {:.3g}", answer.margin);
  return text;
}

}  // namespace clgauge::builtin
