#include "support/units.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/errors.hpp"

namespace clgauge {
namespace {

TEST(Sizes, EverySpellingGivesItsValue) {
  EXPECT_EQ(parse_size("64Ki"), 65536U);
  EXPECT_EQ(parse_size("1e6"), 1000000U);
  EXPECT_EQ(parse_size("2^32"), 4294967296U);
  EXPECT_EQ(parse_size("1.5Mi"), 1572864U);
  EXPECT_EQ(parse_size("1.001k"), 1001U);
}

TEST(Sizes, AnyWholeNumberReadsBackExactly) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::uint64_t size = (random() % max_size >> random() % 40) + 1;
    ASSERT_EQ(parse_size(std::to_string(size)), size);
  }
}

TEST(Sizes, WhatIsNoSizeIsRefused) {
  for (const char* text :
       {"", "0", "-1", "1.5", "1e30", "2^41", "nan", "inf", "12x", "Ki", "1 000", "0x10"}) {
    EXPECT_THROW(parse_size(text), UsageError) << text;
  }
}

TEST(Formats, RoundingCarriesIntoTheNextUnit) {
  EXPECT_EQ(format_time(999.4), "999 ns");
  EXPECT_EQ(format_time(999.6), "1.00 us");
  EXPECT_EQ(format_rate(4.35e12, "B"), "4.35 TB/s");
  EXPECT_EQ(format_bytes(3U << 29), "1.50 GiB");
}

}  // namespace
}  // namespace clgauge
