#include "opencl/launch.hpp"

#include <algorithm>
#include <bit>

namespace clgauge {
namespace {

constexpr std::size_t max_group_size = 256;  // MAX_GROUP_SIZE in prelude.cl

// Enough to fill a GPU's compute unit, and for a CPU's core to make up for a late start.
constexpr std::uint64_t tiles_per_unit = 8;

// Waking another core costs more than a shorter tile saves. Narrow vectors get fewer, since llvmpipe ends a
// kernel's loops after 65,535 rounds.
constexpr std::uint64_t min_cpu_tile_elements = 1 << 17;

// In a longer tile, the rounding of a float sum could hide missing work.
constexpr std::uint64_t max_cpu_tile_vectors = 1 << 14;

}  // namespace

std::size_t group_size(const Device& device, const cl::Kernel& kernel) {
  return device.info().by_shape<std::size_t>(
      std::bit_floor(std::min(max_group_size, device.group_limit(kernel))), 1);
}

std::size_t balanced_items(const Device& device, const cl::Kernel& kernel, std::uint64_t items) {
  const std::uint64_t group = group_size(device, kernel);
  const std::uint64_t round = group * device.info().compute_units;
  return items < round ? divide_up(std::max<std::uint64_t>(items, 1), group) * group : items / round * round;
}

Tiles Tiles::single(std::size_t group_size, std::uint64_t elements) {
  Tiles tiles;
  tiles.elements_ = tiles.vectors_per_tile_ = elements;
  tiles.group_size_ = group_size;
  tiles.count_ = 1;
  return tiles;
}

Tiles::Tiles(const Device& device, const cl::Kernel& kernel, std::uint64_t elements, unsigned width,
             unsigned depth, unsigned min_depth)
    : elements_(elements), group_size_(group_size(device, kernel)), width_(width) {
  const std::uint64_t vectors = std::max<std::uint64_t>(elements / width, 1);
  const std::uint64_t even_share = divide_up(vectors, device.info().compute_units * tiles_per_unit);
  vectors_per_tile_ = device.info().by_shape(
      group_size_ * std::clamp<std::uint64_t>(divide_up(even_share, group_size_), min_depth, depth),
      std::max(std::min(even_share, max_cpu_tile_vectors), min_cpu_tile_elements / std::max(width, 4U)));
  count_ = divide_up(vectors, vectors_per_tile_);
}

}  // namespace clgauge
