#include <gtest/gtest.h>

#include <random>

#include "opencl/device_choice.hpp"
#include "opencl/drivers.hpp"
#include "opencl/launch.hpp"
#include "opencl/programs.hpp"

namespace clgauge {
namespace {

const char* const summing_kernel = R"(
DEFINE_SUMS(uint)
kernel void sum_tiles(global uint* sums, global const uint* data, TILE_PARAMETERS) {
  VECTOR(uint) lanes = 0;
  FOR_TILE(i, WIDTH) lanes += VECTOR_AT(uint, data, i);
  uint sum = lane_sum_uint(lanes);
  FOR_TAIL(i, WIDTH) sum += data[i];
  STORE_GROUP_SUM(uint, sums, sum);
})";

class TilesOnDevice : public testing::TestWithParam<Shape> {};

// The host's tiles and the kernels' macros must agree for any size, and on devices that we do not have.
TEST_P(TilesOnDevice, KernelSumsWhatTheHostExpects) {
  DeviceInfo info = choose_device({all_devices(), {}}, "");
  info.shape = GetParam();
  std::mt19937 random(1);
  for (const unsigned compute_units : {1, 3, 132}) {
    info.compute_units = compute_units;
    Device device(info);
    const unsigned width = device.natural_width();
    const cl::Kernel kernel =
        device.kernel_from_source(std::string(embedded_files().at("prelude.cl")) + summing_kernel,
                                  "sum_tiles", device.shape_options(width));
    for (int round = 0; round < 40; ++round) {
      const std::uint64_t n = 1 + (random() >> (12 + random() % 20));
      const unsigned min_depth = 1 + random() % 4;
      const unsigned depth = round % 2 == 0 ? min_depth + random() % 9 : Tiles::any_depth;
      const Tiles tiles(device, kernel, n, width, depth, min_depth);
      const auto word_at = [](std::uint64_t i) { return random_word(i); };
      const Array<cl_uint> data(device, n);
      const Array<cl_uint> sums(device, tiles.count());
      data.generate(word_at);
      sums.poison();
      tiles.launch(kernel, sums, data).enqueue(device.queue());

      const auto expected = tiles.sums<cl_uint>(word_at);
      ASSERT_NO_THROW(sums.expect([&](std::uint64_t tile) { return expected[tile]; })) << n;
      ASSERT_EQ(tiles.begin(0), 0U);
      ASSERT_LT(tiles.begin(tiles.count() - 1), n);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(BothShapes, TilesOnDevice, testing::Values(Shape::gpu, Shape::cpu));

TEST(Reference, FindsTheOneWrongElementInAnyChunk) {
  const auto value_at = [](std::uint64_t i) { return static_cast<float>(i % 1000); };
  auto values = generated<float>(chunk_bytes + 3, value_at);
  EXPECT_NO_THROW(expect(std::span(values), value_at));
  for (const std::size_t index : {std::size_t{0}, chunk_bytes / sizeof(float), values.size() - 1}) {
    poison_values(std::span(&values[index], 1));
    EXPECT_THROW(expect(std::span(values), value_at, 1e9), Failure) << index;
    values[index] = value_at(index);
  }
}

}  // namespace
}  // namespace clgauge
