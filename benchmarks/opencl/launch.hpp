// A kernel with its arguments and ranges, and the rule that spreads an array over a device.
#pragma once

#include <concepts>
#include <cstdint>

#include "opencl/array.hpp"

namespace clgauge {

struct Launch {
  cl::Kernel kernel;
  cl::NDRange global;
  cl::NDRange local = cl::NullRange;

  void enqueue(const cl::CommandQueue& queue, cl::Event* event = nullptr) const {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, event);
  }
};

// Sets all of a kernel's arguments, in order.
template <typename... Args>
cl::Kernel with_arguments(cl::Kernel kernel, const Args&... args) {
  cl_uint index = 0;
  const auto set = [&]<typename T>(const T& arg) {
    if constexpr (std::derived_from<T, RawArray>) {
      kernel.setArg(index++, arg.buffer());
    } else {
      kernel.setArg(index++, arg);
    }
  };
  (set(args), ...);
  return kernel;
}

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

// On a GPU, the largest power of two up to 256 that the kernel allows. On a CPU, 1.
std::size_t group_size(const Device& device, const cl::Kernel& kernel);

// About this many work-items, in whole groups, and so that no compute unit has a group more than another.
std::size_t balanced_items(const Device& device, const cl::Kernel& kernel, std::uint64_t items);

// Each work-group takes one contiguous tile of an array's vectors, and the last also takes the elements left
// over. A GPU gets many small tiles, which its work-items stride through; a CPU gets a few long ones, of one
// work-item. FOR_TILE and FOR_TAIL in prelude.cl are the kernel's side of this.
class Tiles {
 public:
  // The depth at which a GPU gets just enough tiles to fill it.
  static constexpr unsigned any_depth = 1U << 31;

  Tiles() = default;

  // A GPU's work-item takes `depth` vectors, or down to `min_depth` while that would leave compute units
  // idle.
  Tiles(const Device& device, const cl::Kernel& kernel, std::uint64_t elements, unsigned width,
        unsigned depth, unsigned min_depth = 1);

  // All in one work-group of this size.
  static Tiles single(std::size_t group_size, std::uint64_t elements);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::uint64_t begin(std::size_t tile) const { return tile * vectors_per_tile_ * width_; }
  [[nodiscard]] std::uint64_t end(std::size_t tile) const {
    return tile + 1 == count_ ? elements_ : begin(tile + 1);
  }

  // The most roundings between a term and its tile's sum: along a lane, across the lanes, and across the
  // group.
  [[nodiscard]] double sum_depth() const {
    return static_cast<double>(divide_up(vectors_per_tile_, group_size_) + 2 * std::uint64_t{width_} + 8);
  }

  // The sum of term(index) over each tile, worked out on the host in the type that `term` returns.
  template <typename T, typename Function>
  [[nodiscard]] std::vector<T> sums(const Function& term) const {
    std::vector<T> result(count_);
    for_each_chunk(count_, divide_up(chunk_bytes, vectors_per_tile_ * width_), [&](const Chunk& chunk) {
      for (std::size_t tile = chunk.begin; tile < chunk.begin + chunk.size; ++tile) {
        decltype(term(0)) sum{};
        for (std::uint64_t i = begin(tile), stop = end(tile); i < stop; ++i) sum += term(i);
        result[tile] = static_cast<T>(sum);
      }
    });
    return result;
  }

  // The kernel takes `args`, then TILE_PARAMETERS.
  template <typename... Args>
  [[nodiscard]] Launch launch(const cl::Kernel& kernel, const Args&... args) const {
    return {with_arguments(kernel, args..., cl_ulong{elements_}, cl_ulong{vectors_per_tile_}),
            cl::NDRange(count_ * group_size_), cl::NDRange(group_size_)};
  }

 private:
  std::uint64_t elements_ = 0, vectors_per_tile_ = 1;
  std::size_t count_ = 0, group_size_ = 1;
  unsigned width_ = 1;
};

}  // namespace clgauge
