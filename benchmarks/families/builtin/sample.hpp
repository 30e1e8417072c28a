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
  using Peers = std::vector<std::size_t>;  // the lanes of one vector or group

  [[nodiscard]] Finding judge(std::span<const std::byte> results, unsigned width) const;
  [[nodiscard]] Inputs inputs_of(const Peers& peers) const;
  [[nodiscard]] std::string describe(const Inputs& inputs, std::size_t lane, unsigned width, Real result,
                                     const Answer& answer) const;

  Function function_;
  Flavour flavour_;
  Inputs inputs_;
  std::vector<Peers> groups_;
  std::string fault_in_places_;
  std::map<unsigned, std::pair<std::string, Finding>> last_seen_;  // by width
};

}  // namespace clgauge::builtin
