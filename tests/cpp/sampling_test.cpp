#include "harness/sampling.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

#include "harness/errors.hpp"

namespace clgauge {
namespace {

// Trials whose times and answers follow from their number.
class Scripted : public Trials {
 public:
  std::function<double(int)> time_of = [](int) { return 100; };
  int first_wrong = std::numeric_limits<int>::max();

  double run_trial(unsigned /*batch*/) override { return time_of(++trials_); }
  void start_check() override { poisoned_at_ = trials_; }
  void check() override {
    EXPECT_EQ(trials_, poisoned_at_ + 1);
    if (trials_ >= first_wrong) throw Failure("wrong");
  }

 private:
  int trials_ = 0, poisoned_at_ = -1;
};

TEST(Summary, MatchesTheSortedTimesInAnyOrder) {
  std::mt19937 random(1);
  for (std::size_t size = 1; size < 400; ++size) {
    std::vector<double> times(size);
    std::iota(times.begin(), times.end(), 1);
    std::shuffle(times.begin(), times.end(), random);
    const Summary summary = summarize(times);
    ASSERT_EQ(summary.min_ns, 1);
    ASSERT_EQ(summary.median_ns, static_cast<double>(size + 1) / 2);
    ASSERT_EQ(summary.p99_ns.value_or(0), size < 100 ? 0 : size - size / 100);
  }
}

TEST(Sampling, RunsExactlyTheTrialsAskedFor) {
  for (const std::size_t count : {1, 2, 3, 1000}) {
    Scripted trials;
    EXPECT_EQ(sample(trials, {.seconds = 0.001, .trials = count}, 1).trials, count);
  }
}

TEST(Sampling, TrialsOfNoLengthStillEnd) {
  Scripted trials;
  trials.time_of = [](int) { return 0; };
  EXPECT_EQ(sample(trials, {.seconds = 0.001}, 1).median_ns, 0);
}

TEST(Sampling, SlowFirstTrialsDoNotMakeTheFigure) {
  Scripted trials;
  trials.time_of = [](int trial) { return trial < 40 ? 400 : 100; };
  const Summary summary = sample(trials, {.seconds = 0.01, .trials = 100}, 1);
  EXPECT_EQ(summary.median_ns, 100);
}

TEST(Sampling, TimeThatNeverSettlesIsMarked) {
  std::vector<double> rising(100);
  std::iota(rising.begin(), rising.end(), 100);
  EXPECT_FALSE(summarize(rising).steady);
  EXPECT_TRUE(summarize(std::vector<double>(100, 7)).steady);
}

TEST(Sampling, AnswerThatGoesWrongLateIsCaught) {
  Scripted trials;
  trials.first_wrong = 1000;
  EXPECT_THROW(sample(trials, {.seconds = 0, .trials = 1000}, 1), Failure);
}

}  // namespace
}  // namespace clgauge
