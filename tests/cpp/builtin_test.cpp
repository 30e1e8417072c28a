// The host's side of the builtin family: it must allow all that the specification does, and nothing else.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>
#include <cfloat>
#include <cmath>

#include "families/builtin/history.hpp"
#include "families/builtin/known_faults.hpp"
#include "families/builtin/sample.hpp"
#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

const Type fp16 = Type::floating(16), fp32 = Type::floating(32);

Real steps_above(float value, int steps) {
  for (int step = 0; step < steps; ++step) value = std::nextafter(value, INFINITY);
  return value;
}

TEST(BuiltinNumber, EveryHalfSurvivesDecodingAndFollowsTheOneBefore) {
  for (std::uint64_t pattern = 1; pattern <= 0x7C00; ++pattern) {
    ASSERT_EQ(fp16.encode(-fp16.decode(pattern)), pattern | 0x8000);
    ASSERT_EQ(fp16.next(fp16.decode(pattern - 1), INFINITY), fp16.decode(pattern));
  }
  EXPECT_EQ(fp16.decode(0x3C00), 1);
  EXPECT_EQ(fp16.max(), 65504);
}

TEST(BuiltinNumber, RoundsAsTheProcessorDoes) {
  for (const auto& [rounding, mode] : {std::pair(Rounding::nearest_even, FE_TONEAREST),
                                       {Rounding::toward_zero, FE_TOWARDZERO},
                                       {Rounding::up, FE_UPWARD},
                                       {Rounding::down, FE_DOWNWARD}}) {
    for (std::uint64_t k = 0; k < 5000; ++k) {
      // Of 26 bits, so that many are ties, and from below the subnormals to past the largest.
      const volatile double value =
          std::ldexp(static_cast<std::int32_t>(random_pattern(k)) >> 5, static_cast<int>(k % 300) - 185);
      std::fesetround(mode);
      const volatile auto expected = static_cast<float>(value);
      std::fesetround(FE_TONEAREST);
      ASSERT_EQ(fp32.rounded(value, rounding), static_cast<Real>(expected)) << k;
    }
  }
}

TEST(BuiltinAnswer, AllowsTheBoundAndNotOneUlpMore) {
  for (std::uint64_t k = 0; k < 1000; ++k) {
    const float value = std::ldexp(1.25F, static_cast<int>(k % 260) - 140);
    const int ulps = static_cast<int>(random_pattern(k) % 17);
    ASSERT_TRUE(Answer(value).within_ulps(ulps).allows(steps_above(value, ulps), fp32));
    ASSERT_FALSE(Answer(value).within_ulps(ulps).allows(steps_above(value, ulps + 1), fp32));
  }
}

TEST(BuiltinAnswer, MindsZerosInfinitiesAndNan) {
  EXPECT_FALSE(Answer(-0.0).within_ulps(4).allows(0, fp32));
  EXPECT_TRUE(Answer(-0.0).either_zero().allows(0, fp32));
  EXPECT_TRUE(Answer(FLT_MAX).within_ulps(1).allows(INFINITY, fp32));
  EXPECT_FALSE(Answer(FLT_MAX).within_ulps(correctly_rounded).allows(INFINITY, fp32));
  EXPECT_FALSE(Answer(INFINITY).within_ulps(16).allows(FLT_MAX, fp32));
  EXPECT_FALSE(Answer(1).within_ulps(16).allows(NAN, fp32));
  EXPECT_FALSE(Answer(NAN).allows(1, fp32));
}

TEST(BuiltinAnswer, AllowsALesserDeviceItsShortcuts) {
  Type lesser = fp32;
  lesser.has_subnormals = lesser.has_infinity_and_nan = lesser.rounds_to_nearest = false;
  const Answer nearly_next = Answer(1 + 0.9L * FLT_EPSILON).within_ulps(correctly_rounded);
  for (const auto& [answer, result] :
       {std::pair(Answer(FLT_MIN / 2), 0.0L), {nearly_next, 1}, {Answer(1e39L), 5}}) {
    EXPECT_TRUE(answer.allows(result, lesser));
    EXPECT_FALSE(answer.allows(result, fp32));
  }
  EXPECT_FALSE(Answer(2 * FLT_MIN).allows(0, lesser));
}

TEST(BuiltinInputs, AvoidWhatIsUndefinedOrMayBeFlushed) {
  Type flushing = fp32;
  flushing.has_subnormals = false;
  const auto is_subnormal = [](Real x) { return std::fpclassify(static_cast<float>(x)) == FP_SUBNORMAL; };
  for (const Type& type : {fp32, flushing}) {
    const Inputs inputs =
        inputs_for({"1 / x", type, {any_of(type)}, IS(Answer(1 / x).only_if(x != 0))}, Flavour::edges);
    EXPECT_EQ(std::count(inputs[0].begin(), inputs[0].end(), 0), 0);
    EXPECT_EQ(std::any_of(inputs[0].begin(), inputs[0].end(), is_subnormal), type.has_subnormals);
  }
}

TEST(BuiltinTables, TheEmbeddedProfileHasItsOwnBoundsAndTypes) {
  const Target full = {.floats = {{32, fp32}}};
  const Target embedded = {.is_embedded = true, .has_long = false, .floats = {{32, fp32}}};
  EXPECT_EQ(exponential_functions(full, 32).front().ulps, 3);
  EXPECT_EQ(exponential_functions(embedded, 32).front().ulps, 4);
  for (Table* table : {integer_functions, conversion_functions}) {
    for (const Function& function : table(embedded, 32)) EXPECT_LT(function.result.bits, 64) << function.call;
  }
}

TEST(BuiltinSample, ABoundlessFunctionFailsOnlyIfItWritesNothing) {
  Sample sample(native_functions({.floats = {{32, fp32}}}, 32).front(), Flavour::ordinary);
  const Finding zeros = sample.examine(std::vector<std::byte>(slot_bytes), 1);
  EXPECT_EQ(zeros.fault, "");
  EXPECT_NE(zeros.doubt, "");
  EXPECT_NE(sample.examine(std::vector(slot_bytes, std::byte{0xFF}), 1).fault, "");
}

TEST(BuiltinKnownFaults, PassOnlyOnTheirPlatformAndOnlyOnTheirInput) {
  const auto allows = [](std::string_view platform_name, Real x, Real result) {
    const Function sign =
        excusing_known_faults(common_functions({.floats = {{32, fp32}}}, 32), platform_name).back();
    return sign.formula({x, 0, 0, fp32, {&x, 1}, {}, 0}).allows(result, fp32);
  };
  EXPECT_TRUE(allows(platform::nvidia, -0.0, 0));
  EXPECT_FALSE(allows(platform::pocl, -0.0, 0));
  EXPECT_FALSE(allows(platform::nvidia, -0.0, -1));
  EXPECT_FALSE(allows(platform::nvidia, -2, 0));
}

TEST(BuiltinHistory, AnyOrderOfAtomicStepsFitsAndALostUpdateDoesNot) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::vector<Step> steps;
    Real cell = 0;
    for (std::uint64_t k = 0; k < 20; ++k) {
      const Step step = {cell, cell + 1 + random_pattern(seed * 100 + k) % 3};
      steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(random_pattern(seed + k) % (k + 1)), step);
      cell = step.after;
    }
    ASSERT_FALSE(misfit(0, steps, cell));
    ASSERT_EQ(misfit(0, steps, cell + 1), steps.size());
    steps.push_back(steps[seed % steps.size()]);  // two work-items saw the same value
    ASSERT_TRUE(misfit(0, steps, cell));
  }
}

TEST(BuiltinHistory, AValueThatTheCellNeverHeldDoesNotFit) {
  const std::vector<Step> steps = {{0, 1}, {7, 7}};
  EXPECT_EQ(misfit(0, steps, 1), 1U);
}

}  // namespace
}  // namespace clgauge::builtin
