#include "families/builtin/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/reference.hpp"

namespace clgauge::builtin {
namespace {

using Reals = std::vector<Real>;

// A device that flushes subnormal operands may give any of several answers, so it gets none.
bool is_usable(const Type& type, Real value) {
  if (!type.is_floating()) return type.contains(value);
  if (!std::isfinite(value)) return type.has_infinity_and_nan;
  return type.has_subnormals || value == 0 || std::abs(value) >= type.min_normal();
}

Reals in_both_signs(const Type& type, const Reals& sizes) {
  Reals values;
  for (const Real size : sizes) values.insert(values.end(), {type.rounded(size), type.rounded(-size)});
  std::erase_if(values, [&](Real value) { return !is_usable(type, value); });
  return values;
}

// Few enough to try in all pairs.
Reals special_values(const Type& type) {
  const Real max = type.max();
  if (!type.is_floating()) {
    const Real bits = type.bits;
    const Real root = std::ldexp(1.0L, type.bits / 2);
    return in_both_signs(type, {0, 1, 2, 3, 7, bits - 1, bits, bits + 1, root - 1, root, root + 1, max / 3,
                                max / 2 - 1, max / 2, max - 1, max, max + 1});
  }
  const Real pi = std::numbers::pi_v<Real>;
  const Real min = type.min_normal();
  const Real last_odd = std::ldexp(1.0L, type.digits) - 1;
  return in_both_signs(type, {0,
                              type.next(0, 1),
                              type.next(min, 0),
                              min,
                              type.ulp(1),
                              0.25,
                              type.next(0.5, 0),
                              0.5,
                              type.next(1, 0),
                              1,
                              type.next(1, 2),
                              1.5,
                              pi / 2,
                              2,
                              2.5,
                              3,
                              pi,
                              last_odd / 2,
                              last_odd,
                              max,
                              INFINITY,
                              NAN});
}

// Where some type ends, or must break a tie when it rounds.
Reals boundaries(const Type& type) {
  Reals sizes;
  for (const int exponent :
       {-150, -149, -126, -25, -24, -14, 0, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64, 128}) {
    const Real power = std::ldexp(1.0L, exponent);
    Reals offsets = {0, -0.5, -1};
    for (const int digits : {11, 24, 53}) {
      const Real tie = std::ldexp(power, -digits);
      offsets.insert(offsets.end(), {-tie / 2, tie, 3 * tie});
    }
    for (const Real offset : offsets) {
      const Real size = type.rounded(std::abs(power + offset));
      sizes.insert(sizes.end(), {type.next(size, 0), size, type.next(size, INFINITY)});
    }
  }
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return in_both_signs(type, sizes);
}

Real any_pattern(const Type& type, std::uint64_t index) {
  const Real value = type.decode(random_pattern(index));
  return is_usable(type, value) && !std::isnan(value) ? value : 1;
}

// `pairs` lanes hold each pair of special values of x and y. The others take boundaries and patterns in turn.
Reals edge_values(const Type& type, std::size_t operand, std::size_t x_specials, std::size_t pairs) {
  const Reals specials = special_values(type);
  const Reals ends = boundaries(type);
  Reals values;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::uint64_t index = operand * lanes + lane;
    if (lane < pairs) {
      const std::array<std::uint64_t, 3> choice = {lane, lane / x_specials, random_pattern(index)};
      values.push_back(specials[choice.at(operand) % specials.size()]);
    } else if (lane % 2 == 0) {
      values.push_back(ends[(operand == 0 ? lane / 2 : random_pattern(index)) % ends.size()]);
    } else {
      values.push_back(any_pattern(type, index));
    }
  }
  return values;
}

Inputs edge_inputs(const std::vector<Operand>& operands) {
  Inputs inputs = {Reals(lanes), Reals(lanes), Reals(lanes)};
  const std::size_t x_specials = special_values(operands[0].type).size();
  const std::size_t pairs = x_specials * (operands.size() > 1 ? special_values(operands[1].type).size() : 1);
  for (std::size_t k = 0; k < operands.size(); ++k)
    inputs.at(k) = edge_values(operands[k].type, k, x_specials, pairs);
  return inputs;
}

void draw_ordinary(Inputs& inputs, const std::vector<Operand>& operands, std::size_t lane,
                   std::size_t attempt) {
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const Real value = operands[k].ordinary((attempt * inputs.size() + k) * lanes + lane);
    inputs.at(k)[lane] = is_usable(operands[k].type, value) ? value : 1;
  }
}

bool is_defined_at(const Function& function, const Inputs& inputs, std::size_t lane) {
  const auto& [xs, ys, zs] = inputs;
  const Type& type = function.operands[0].type;
  return function.formula({xs[lane], ys[lane], zs[lane], type, {&xs[lane], 1}, {&ys[lane], 1}, 0}).is_defined;
}

}  // namespace

std::uint64_t random_pattern(std::uint64_t index) {
  return std::uint64_t{random_word(index, 1)} << 32 | random_word(index, 2);
}

Inputs ordinary_inputs(const std::vector<Operand>& operands) {
  Inputs inputs = {Reals(lanes), Reals(lanes), Reals(lanes)};
  for (std::size_t lane = 0; lane < lanes; ++lane) draw_ordinary(inputs, operands, lane, 0);
  return inputs;
}

std::vector<std::byte> bytes_of(const Inputs& inputs, const std::vector<Operand>& operands) {
  std::vector<std::byte> bytes(inputs.size() * slot_bytes);
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const auto slot = std::span(bytes).subspan(k * slot_bytes);
    for (std::size_t lane = 0; lane < lanes; ++lane) operands[k].type.store(slot, lane, inputs.at(k)[lane]);
  }
  return bytes;
}

Inputs inputs_for(const Function& function, Flavour flavour) {
  Inputs inputs = (flavour == Flavour::edges ? edge_inputs : ordinary_inputs)(function.operands);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    // Ignoring the result would not do: a division by zero can trap.
    for (std::size_t attempt = 1; function.scope == Scope::lane && !is_defined_at(function, inputs, lane);
         ++attempt) {
      draw_ordinary(inputs, function.operands, lane, attempt);
    }
  }
  return inputs;
}

}  // namespace clgauge::builtin
