#include "replay/difference.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace clgauge::replay {
namespace {

// As a kernel would leave them in a buffer of bytes.
template <typename T>
bool passes_untyped(const std::vector<T>& expected, const std::vector<T>& found,
                    const char* allowed = "rounding", const std::vector<T>& before = {}) {
  Leeway leeway;
  leeway.allow(allowed);
  const auto bytes = [](const std::vector<T>& values) { return std::as_bytes(std::span(values)); };
  return difference_of({byte_type, false, bytes(before), bytes(expected), bytes(found)}, leeway).wrong == 0;
}

template <typename T>
void expect_rounding_told_from_garbage() {
  std::mt19937 dice(1);
  for (int round = 0; round < 200; ++round) {
    const double scale = std::pow(10.0, static_cast<int>(dice() % 13) - 6);
    std::normal_distribution<double> normal(round % 2 == 0 ? 0 : 3 * scale, scale);
    std::vector<T> expected(8 + dice() % 200);  // a handful of doubles can pass for floats
    std::ranges::generate(expected, [&] { return static_cast<T>(normal(dice)); });
    std::vector<T> found = expected;
    for (T& value : found) value *= 1 + static_cast<T>(dice() % 16) * std::numeric_limits<T>::epsilon();
    EXPECT_TRUE(passes_untyped(expected, found)) << round;

    found = expected;
    T& spoiled = found[dice() % found.size()];
    spoiled = round % 10 == 0 ? std::numeric_limits<T>::quiet_NaN() : spoiled + static_cast<T>(scale / 7);
    EXPECT_FALSE(passes_untyped(expected, found)) << round;
  }
}

TEST(Difference, FloatsAmongBytes) { expect_rounding_told_from_garbage<float>(); }
TEST(Difference, DoublesAmongBytes) { expect_rounding_told_from_garbage<double>(); }

TEST(Difference, PixelsMayBeOffByOneAndNoMore) {
  std::mt19937 dice(2);
  for (unsigned darkest = 0; darkest < 220; darkest += 10) {  // some of which look like floats
    std::vector<std::uint8_t> expected(256);
    std::ranges::generate(expected, [&] { return static_cast<std::uint8_t>(darkest + dice() % 30); });
    std::vector<std::uint8_t> found = expected;
    for (auto& pixel : found) pixel += dice() % 2;
    EXPECT_TRUE(passes_untyped(expected, found)) << darkest;
    found[dice() % found.size()] += 4;
    EXPECT_FALSE(passes_untyped(expected, found)) << darkest;
  }
}

TEST(Difference, AFloatOfFourTimesTheSizeIsNoByteOffByOne) {
  EXPECT_FALSE(passes_untyped<float>({1, 2, 3}, {4, 8, 12}));
}

TEST(Difference, AMarkForFarAwayHidesNoWrongValue) {
  for (const float mark : {1e9F, 1e20F, -1e30F, std::numeric_limits<float>::max()}) {
    EXPECT_FALSE(passes_untyped<float>({1.1F, 2.2F, 3.3F, 4.4F, mark}, {1.1F, 7.7F, 3.3F, 4.4F, mark}))
        << mark;
    EXPECT_TRUE(passes_untyped<float>({1.1F, 2.2F, mark, mark}, {1.1F, 2.20001F, mark, mark})) << mark;
  }
}

TEST(Difference, ASmallUpdateThatIsLeftOutIsWrong) {
  EXPECT_FALSE(passes_untyped<float>({1.000001F, 2}, {1, 2}, "rounding", {1, 2}));
}

TEST(Difference, AnotherOrderPassesOnlyWhereItIsAllowed) {
  EXPECT_TRUE(passes_untyped<int>({10, 20, 30}, {30, 10, 20}, "any_order"));
  EXPECT_FALSE(passes_untyped<int>({10, 20, 30}, {30, 10, 10}, "any_order"));
  EXPECT_FALSE(passes_untyped<int>({10, 20, 30}, {30, 10, 20}, "rounding"));
}

}  // namespace
}  // namespace clgauge::replay
