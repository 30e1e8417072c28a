// The values that a function is tried on.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "families/builtin/function.hpp"

namespace clgauge::builtin {

// LANES in builtin.cl: how many values each operand takes. Every vector width divides it.
constexpr std::size_t lanes = 3072;

// Room for that many values of any type.
constexpr std::size_t slot_bytes = lanes * 8;

enum class Flavour {
  ordinary,
  edges  // zeros, limits, ties, infinities, NaN and their neighbours in pairs; then any bit pattern
};

// The values of x, y and z. Those of an operand that the function lacks are 0.
using Inputs = std::array<std::vector<Real>, 3>;

// None is a value that the device may lack, or makes a function of one lane undefined.
Inputs inputs_for(const Function& function, Flavour flavour);

Inputs ordinary_inputs(const std::vector<Operand>& operands);

// For the device: one slot for each operand.
std::vector<std::byte> bytes_of(const Inputs& inputs, const std::vector<Operand>& operands);

// 64 seeded bits.
std::uint64_t random_pattern(std::uint64_t index);

}  // namespace clgauge::builtin
