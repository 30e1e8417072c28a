#include "frontend/headlines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace clgauge {
namespace {

// A variant's row at the last default of each axis. Each default of `bytes` is a figure, and its label.
struct Choice {
  std::string_view section, variant, label = {};
  bool is_quick = true;
  std::string_view extension = {};  // without which a device is not expected to have it
};

// Most of the summary's time goes to the compiler, and to filling and checking buffers.
constexpr bool slow = false;
constexpr std::string_view nvidia = "cl_nv_device_attribute_query";

constexpr std::array choices = {
    Choice{"Peak arithmetic", "compute/fp16", "fp16"},
    Choice{"Peak arithmetic", "compute/fp32", "fp32"},
    Choice{"Peak arithmetic", "compute/fp64", "fp64"},
    Choice{"Peak arithmetic", "compute/int8", "int8", slow},
    Choice{"Peak arithmetic", "compute/int32", "int32"},
    Choice{"Peak arithmetic", "compute/int64", "int64", slow},
    Choice{"Peak arithmetic", "compute/int_dot", "int8 dot product", slow},
    Choice{"Peak arithmetic", "compute/tensor_fp16", "tensor fp16", slow, nvidia},
    Choice{"Peak arithmetic", "compute/tensor_bf16", "tensor bf16", slow, nvidia},
    Choice{"Peak arithmetic", "compute/tensor_tf32", "tensor tf32", slow, nvidia},
    Choice{"Peak arithmetic", "compute/tensor_int8", "tensor int8", slow, nvidia},
    Choice{"Launch and build", "launch/roundtrip", "launch and wait"},
    Choice{"Launch and build", "launch/batch", "in a batch"},
    Choice{"Launch and build", "build/first_launch", "cold build"},
    Choice{"Memory bandwidth", "memory/read", "read"},
    Choice{"Memory bandwidth", "memory/write", "write"},
    Choice{"Memory bandwidth", "memory/copy", "copy", slow},
    Choice{"Memory bandwidth", "memory/local", "local memory"},
    Choice{"Cache bandwidth, by working set", "memory/cache"},
    Choice{"Latency, by working set", "memory/latency"},
    Choice{"Transfers, with pinned memory", "transfer/write_pinned", "to the device"},
    Choice{"Transfers, with pinned memory", "transfer/read_pinned", "to the host"}};

std::string working_set(std::uint64_t bytes) {
  return bytes < 1 << 20 ? fmt::format("{} KiB", bytes >> 10) : fmt::format("{} MiB", bytes >> 20);
}

}  // namespace

std::optional<Headline> headline_of(const Row& row) {
  const auto* const choice =
      std::ranges::find(choices, row.family->name() + "/" + row.variant->name, &Choice::variant);
  if (choice == choices.end() || row.cold) return std::nullopt;
  if (!choice->extension.empty() && !row.family->device().has(choice->extension)) return std::nullopt;

  constexpr std::size_t places_for_each = 10;
  Headline headline = {places_for_each * static_cast<std::size_t>(choice - choices.begin()),
                       std::string(choice->section), std::string(choice->label), choice->is_quick};
  for (const Axis& axis : row.variant->axes) {
    const auto value = std::ranges::find(axis.defaults, row.axes.at(axis.name));
    if (value == axis.defaults.end()) return std::nullopt;
    if (axis.name == "bytes") {
      headline.place += static_cast<std::size_t>(value - axis.defaults.begin());
      headline.label = working_set(*value);
    } else if (*value != axis.defaults.back()) {
      return std::nullopt;
    }
  }
  return headline;
}

}  // namespace clgauge
