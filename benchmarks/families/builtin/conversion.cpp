// convert_T() between all types, and the loads and stores of halves that need no cl_khr_fp16.
#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

struct Mode {
  const char* suffix;
  std::optional<Rounding> rounding;
};

constexpr Mode modes[] = {{"", std::nullopt},
                          {"_rte", Rounding::nearest_even},
                          {"_rtz", Rounding::toward_zero},
                          {"_rtp", Rounding::up},
                          {"_rtn", Rounding::down}};

Formula conversion_to(const Type& to, const Mode& mode, bool saturates) {
  const bool is_nearest = to.is_floating() && to.rounds_to_nearest;
  const Rounding rounding =
      mode.rounding.value_or(is_nearest ? Rounding::nearest_even : Rounding::toward_zero);
  return [=](const Arguments& in) -> Answer {
    const Real value = to.rounded(in.x, rounding);
    if (to.is_floating()) return value;
    if (saturates) return std::isnan(value) ? 0 : to.saturated(value);
    // Past the range, only a conversion between integers to an unsigned type is defined.
    if (!in.type.is_floating() && !to.is_signed()) return to.decode(in.type.encode(value));
    return Answer(value).only_if(to.contains(value));
  };
}

void add_conversions(Functions& functions, const Type& from, const Type& to, const Mode& mode) {
  if (mode.rounding && !from.is_floating() && !to.is_floating()) return;
  const Operand operand = from.is_floating() ? between(from, -300, 300) : any_of(from);
  for (const bool saturates : {false, true}) {
    if (saturates && to.is_floating()) continue;
    const std::string call = fmt::format("convert_{}${}{}(x)", to.name, saturates ? "_sat" : "", mode.suffix);
    functions.push_back({call, to, {operand}, conversion_to(to, mode, saturates)});
  }
}

Functions conversions(const Target& target, int bits, std::span<const Mode> chosen) {
  Functions functions;
  for (const Type& from : target.numbers(bits)) {
    for (const int to_bits : {8, 16, 32, 64}) {
      for (const Type& to : target.numbers(to_bits)) {
        for (const Mode& mode : chosen) add_conversions(functions, from, to, mode);
      }
    }
  }
  return functions;
}

}  // namespace

Functions conversion_functions(const Target& target, int bits) {
  return conversions(target, bits, std::span(modes).first(1));
}

Functions rounding_functions(const Target& target, int bits) {
  return conversions(target, bits, std::span(modes).subspan(1));
}

Functions half_storage_functions(const Target& target, int bits) {
  if (!target.floats.contains(bits)) return {};
  const Type type = target.floats.at(bits);
  Type stored = Type::floating(16);
  stored.name = "ushort";  // a device may lack variables of type half
  stored.has_subnormals = !target.is_embedded;
  stored.has_infinity_and_nan = type.has_infinity_and_nan;
  stored.rounds_to_nearest = type.rounds_to_nearest;

  Functions functions;
  for (const std::string aligned : {"", "a"}) {
    const auto add = [&](Function function) {
      if (!aligned.empty()) function.widths = {2, 4, 8, 16};  // three aligned halves take the room of four
      functions.push_back(std::move(function));
    };
    if (bits == 32) {
      add({fmt::format("vload{}_half$(item, OPERAND(half, 0))", aligned), type, {any_of(stored)}, IS(x)});
    }
    for (const Mode& mode : modes) {
      add({fmt::format("vstore{}_half${}(x, item, (global half*)results)", aligned, mode.suffix),
           stored,
           {any_of(type)},
           conversion_to(stored, mode, false)});
    }
  }
  return functions;
}

}  // namespace clgauge::builtin
