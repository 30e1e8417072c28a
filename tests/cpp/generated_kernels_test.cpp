// The generator, the interpreter and the shrinker of the compiler family, without a device.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "families/compiler/generate.hpp"
#include "families/compiler/interpret.hpp"
#include "families/compiler/print.hpp"
#include "families/compiler/shrink.hpp"
#include "support/hash.hpp"

namespace clgauge::compiler {
namespace {

std::vector<Kernel> kernels_of_each_kind(std::uint64_t seeds) {
  std::vector<Kernel> kernels;
  for (const Barriers barriers : {Barriers::straight, Barriers::looped, Barriers::conditional}) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) kernels.push_back(generate_kernel(seed, barriers));
  }
  return kernels;
}

bool has_text(const Kernel& kernel, const char* text) { return source_of(kernel).contains(text); }

std::string refusal_of(const Kernel& kernel) {
  try {
    interpret(kernel);
    return "";
  } catch (const Undefined& error) {
    return error.what();
  }
}

// If the change is meant, raise the family's revision, and check the docs' figures again.
TEST(Generator, GivesTheSameKernelsEverywhere) {
  Hash sources;
  for (const Kernel& kernel : kernels_of_each_kind(40)) sources.add(source_of(kernel));
  EXPECT_EQ(sources.hex(), "05b1c8232514a5294f25a0dfeaf8ffe8");
}

TEST(Generator, GivesEveryKernelADefinedAnswerThatDependsOnTheWorkItem) {
  for (const Kernel& kernel : kernels_of_each_kind(40)) {
    ASSERT_EQ(refusal_of(kernel), "") << source_of(kernel);
    const std::vector<Bits> sums = interpret(kernel);
    EXPECT_GT(std::set(sums.begin(), sums.end()).size(), distinct_groups) << source_of(kernel);
  }
}

TEST(Generator, UsesEveryFeatureWithinAFewSeeds) {
  const std::vector<Kernel> kernels = kernels_of_each_kind(16);
  for (const char* text : {"    barrier(", "} else {", "break;", "continue;", " array", "local Record", ".f1",
                           ".yx", ".lo", "convert_", "uchar", "short", "as_long", " ? "}) {
    EXPECT_TRUE(std::ranges::any_of(kernels, [&](const Kernel& kernel) { return has_text(kernel, text); }))
        << text;
  }
}

TEST(Generator, NeedsTheBarriersThatItWrites) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Kernel kernel = generate_kernel(seed, Barriers::straight);
    std::erase_if(kernel.body, [](const Statement& each) { return each.kind == Statement::Kind::barrier; });
    EXPECT_NE(refusal_of(kernel).find("race"), std::string::npos) << seed;
  }
}

// Four work-items and a local array of four.
class Interpreter : public testing::Test {
 protected:
  Interpreter() { kernel_.group_size = 4; }

  [[nodiscard]] Expression tile(const Expression& index) const { return kernel_.at(tile_, {index}); }
  [[nodiscard]] Statement answer(const Expression& value) const {
    return assignment(kernel_.at(sum), converted(value, ulong_type));
  }

  std::vector<Bits> sums_after(const Block& body) {
    kernel_.body = body;
    std::vector<Bits> sums = interpret(kernel_);
    sums.resize(kernel_.group_size);
    return sums;
  }

  std::string refusal_after(const Block& body) {
    kernel_.body = body;
    return refusal_of(kernel_);
  }

  Kernel kernel_;
  std::size_t tile_ = kernel_.declare("tile", uint_type, 4, Space::group);
  Expression me_ = kernel_.at(local_id), opposite_ = operation("-", {constant(3), me_});
  Statement fill_ = assignment(tile(me_), me_), barrier_ = simple(Statement::Kind::barrier);
};

TEST_F(Interpreter, PassesValuesAcrossABarrier) {
  EXPECT_EQ(sums_after({fill_, barrier_, answer(tile(opposite_))}), (std::vector<Bits>{3, 2, 1, 0}));
}

TEST_F(Interpreter, LetsEachWorkItemLeaveALoopInItsOwnRound) {
  const Expression i = kernel_.at(kernel_.declare("i", uint_type));
  const Statement leave = branch(operation("==", {i, me_}), {simple(Statement::Kind::break_loop)});
  EXPECT_EQ(sums_after({loop(i, {constant(0), constant(3)}, 1, {leave, answer(plus(i, 10))})}),
            (std::vector<Bits>{0, 10, 11, 12}));
}

TEST_F(Interpreter, RefusesWhatHasNoSingleAnswer) {
  const Statement read = answer(tile(opposite_));
  EXPECT_EQ(refusal_after({fill_, read}), "a read races with a write");
  EXPECT_EQ(refusal_after({fill_, barrier_, read, fill_}), "a write races with another access");
  EXPECT_EQ(refusal_after({assignment(tile(constant(0)), me_)}), "a write races with another access");
  EXPECT_EQ(refusal_after({read}), "local memory is read before it is written");
  EXPECT_EQ(refusal_after({branch(me_, {barrier_})}), "only a part of the group reaches a barrier");
  EXPECT_EQ(refusal_after({assignment(tile(plus(me_, 1)), me_)}), "an index is out of bounds");
  EXPECT_EQ(refusal_after({answer(operation("/", {me_, me_}))}), "a divisor is not positive");
  EXPECT_EQ(refusal_after({answer(operation("<<", {me_, constant(32)}))}), "a shift is too far");
  const Expression large = constant(1 << 20, uint_type.with_sign(true));
  EXPECT_EQ(refusal_after({answer(operation("*", {large, large}))}), "signed arithmetic may overflow");
}

// The driver here gets every kernel wrong that divides.
TEST(Shrinker, KeepsTheFaultAndLittleElse) {
  const auto divides = [](const Kernel& kernel) { return has_text(kernel, " / "); };
  unsigned shrunk = 0;
  for (const Kernel& kernel : kernels_of_each_kind(6)) {
    if (!divides(kernel)) continue;
    std::set<std::string> asked;
    const auto still_fails = [&](const Kernel& candidate) {
      EXPECT_EQ(refusal_of(candidate), "");
      EXPECT_TRUE(asked.insert(source_of(candidate)).second);
      return divides(candidate);
    };
    const Kernel smallest = shrink(kernel, still_fails, [] { return true; });
    EXPECT_TRUE(divides(smallest));
    EXPECT_LE(std::ranges::count(source_of(smallest), '\n'), 15) << source_of(smallest);
    ++shrunk;
  }
  EXPECT_GE(shrunk, 3U);
}

TEST(Shrinker, AsksNothingOnceTimeIsUp) {
  unsigned questions = 0;
  shrink(
      generate_kernel(0, Barriers::looped), [&](const Kernel&) { return ++questions == 0; },
      [&] { return questions < 3; });
  EXPECT_EQ(questions, 3U);
}

}  // namespace
}  // namespace clgauge::compiler
