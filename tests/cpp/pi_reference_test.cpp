#include <gtest/gtest.h>

#include <random>

#include "families/pi.hpp"

namespace clgauge::pi {
namespace {

TEST(PiReference, ClosedFormMatchesTheTermsOfAnyRange) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::uint64_t n = (1U << 14) + 1 + (random() >> (24 + random() % 40));
    const std::uint64_t length = 1 + random() % 2000;
    const std::uint64_t begin = random() % (n - length + 1);
    long double sum = 0;
    for (std::uint64_t i = begin; i < begin + length; ++i) sum += term(i, 1.0L / static_cast<long double>(n));
    ASSERT_DOUBLE_EQ(reference_sum(begin, begin + length, n), static_cast<double>(sum)) << n << " " << begin;
  }
}

TEST(PiReference, AllTermsComeToPi) {
  EXPECT_DOUBLE_EQ(reference_sum(0, 1, 1), 3.2);
  EXPECT_DOUBLE_EQ(reference_sum(0, 1ULL << 32, 1ULL << 32) / 0x1p32, std::numbers::pi);
}

}  // namespace
}  // namespace clgauge::pi
