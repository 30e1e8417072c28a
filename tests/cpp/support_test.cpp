#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <set>
#include <thread>

#include "platform/process.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

// Flipped signs are what a weak hash lets cancel: they are the top bits of its words.
TEST(Hash, EveryPatternOfSignsHasItsOwn) {
  std::set<std::string> digests;
  for (unsigned signs = 0; signs < 1 << 12; ++signs) {
    std::array<float, 12> values{};
    for (unsigned i = 0; i < values.size(); ++i) {
      values[i] = ((signs >> i & 1) != 0 ? -1.0F : 1.0F) * static_cast<float>(i + 1);
    }
    digests.insert(Hash().add({reinterpret_cast<const char*>(values.data()), sizeof(values)}).hex());
  }
  EXPECT_EQ(digests.size(), 1U << 12);
}

TEST(Hash, OrderAndEndsOfThePiecesCount) {
  const std::set digests = {Hash().add("a").add("b").hex(), Hash().add("b").add("a").hex(),
                            Hash().add("ab").hex(), Hash().add("ab").add("").hex()};
  EXPECT_EQ(digests.size(), 4U);
}

TEST(Text, NothingPrintableSteersATerminal) {
  EXPECT_EQ(printable("a\x1B[2J\a\xC2\x9B"
                      "b\n\xC2\xB5s"),
            "a [2J   b\n\xC2\xB5s");
}

TEST(Text, OnlyWholeHomePathsAreReplaced) {
  setenv("HOME", "/home/an/", 1);
  EXPECT_EQ(without_home("--kernel=/home/an/k.cl -I/home/an -I \"/home/an/b\""),
            "--kernel=$HOME/k.cl -I$HOME -I \"$HOME/b\"");
  EXPECT_EQ(without_home("/home/ann/k /mnt/home/an/k"), "/home/ann/k /mnt/home/an/k");
  setenv("HOME", "/", 1);
  EXPECT_EQ(without_home("/usr/bin"), "/usr/bin");
}

#ifdef __x86_64__
std::optional<std::uint64_t> instructions_in_loop(std::uint64_t rounds, std::uint64_t limit) {
  return os::count_instructions([&] { asm volatile("1: dec %0; jnz 1b" : "+r"(rounds)::"cc"); }, limit);
}

TEST(Instructions, AreCountedExactlyUpToTheLimit) {
  instructions_in_loop(1, 10'000);  // the first call also binds symbols
  EXPECT_EQ(instructions_in_loop(600, 10'000).value_or(0) - instructions_in_loop(100, 10'000).value_or(0),
            1000U);
  EXPECT_EQ(instructions_in_loop(1'000'000, 500), 500U);
}

TEST(Instructions, ACallThatStartsAThreadSurvivesUncounted) {
  EXPECT_FALSE(os::count_instructions([] { std::thread([] {}).join(); }, 100'000));
}
#endif

}  // namespace
}  // namespace clgauge
