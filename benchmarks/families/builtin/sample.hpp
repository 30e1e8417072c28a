// A function with its inputs, which judges what a device made of them.
#pragma once

#include <map>
#include <string>

#include "families/builtin/finding.hpp"
#include "families/builtin/inputs.hpp"

namespace clgauge::builtin {

class Sample {
 public:
  Sample(Function function, Flavour flavour);

  [[nodiscard]] const Function& function() const { return function_; }

  [[nodiscard]] std::vector<std::byte> operand_bytes() const { return bytes_of(inputs_, function_.operands); }

  // For a collective function, before examine(). Each lane is a work-item, and `places` has its PLACE_IN.
  void set_places(std::span<const std::uint32_t> places, std::size_t work_group_size);

  // `results` has one for each lane, worked out in vectors of this width.
  [[nodiscard]] Finding examine(std::span<const std::byte> results, unsigned width);

 private:
  // The lanes in the order of their vectors or groups, and where each of those ends.
  struct Layout {
    std::vector<std::size_t> lanes, ends;
  };

  using Peers = std::array<std::span<const Real>, 3>;  // x, y and z of one vector or group

  static Layout vectors_of(unsigned width);

  [[nodiscard]] Finding judge(std::span<const std::byte> results, unsigned width) const;
  [[nodiscard]] Inputs inputs_in(const Layout& layout, unsigned width) const;
  [[nodiscard]] std::string describe(const Peers& peers, std::size_t lane, unsigned width, Real result,
                                     const Answer& answer) const;

  Function function_;
  Flavour flavour_;
  Inputs inputs_;
  Layout groups_;
  std::string fault_in_places_;
  std::map<unsigned, std::pair<std::string, Finding>> last_seen_;  // by width
};

}  // namespace clgauge::builtin
