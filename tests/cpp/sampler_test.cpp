#include "measure/sampler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "measure/statistics.hpp"
#include "support/errors.hpp"

namespace clgauge {
namespace {

// Trials whose times and answers follow from their number.
class Scripted : public Trials {
 public:
  std::function<double(int)> time_of = [](int) { return 100; };
  int first_wrong = std::numeric_limits<int>::max();
  int checks = 0;

  double run(unsigned /*batch*/) override { return time_of(++trials_); }
  void poison() override { poisoned_at_ = trials_; }
  [[nodiscard]] double checked_processor_ns() const override { return 0; }
  void check() override {
    ++checks;
    EXPECT_EQ(trials_, poisoned_at_ + 1);
    if (trials_ >= first_wrong) throw Failure("wrong");
  }

 private:
  int trials_ = 0, poisoned_at_ = -1;
};

Measurement sample(Trials& trials, const Budget& budget) {
  Sampler sampler(trials, budget, 1);
  sampler.warm_up();
  sampler.take_all_turns(/*visits_cores=*/true);
  return sampler.finish();
}

std::vector<double> rising_from(double first, std::size_t size) {
  std::vector<double> times(size);
  std::iota(times.begin(), times.end(), first);
  return times;
}

TEST(Stopping, AVerySlowDriverIsNotHeldToManyTrials) {
  Stopping stopping({.min_trials = 400});
  std::vector<double> times;
  while (!stopping.has_enough()) {
    times.push_back(0.5e9);
    stopping.spend(0.5, times, /*are_dear=*/true);
  }
  EXPECT_LT(times.size(), 10);
}

TEST(Statistics, MatchTheSortedTimesInAnyOrder) {
  std::mt19937 random(1);
  for (std::size_t size = 1; size < 400; ++size) {
    std::vector<double> times = rising_from(1, size);
    std::ranges::shuffle(times, random);
    auto figures = summarize(times);
    ASSERT_EQ(figures[metric::best], 1);
    ASSERT_EQ(figures[metric::median], static_cast<double>(size + 1) / 2);
    ASSERT_EQ(figures[metric::mean], static_cast<double>(size + 1) / 2);
    ASSERT_EQ(figures[metric::tail], size < 100 ? 0 : size - size / 100);
  }
}

TEST(Statistics, AStallRaisesTheMeanAlone) {
  const auto figures = summarize(std::vector<double>{10, 10, 970, 10});
  EXPECT_EQ(figures.at(metric::median), 10);
  EXPECT_EQ(figures.at(metric::mean), 250);
}

TEST(Statistics, CondensedTurnsKeepTheirRelationToTheCanaries) {
  std::mt19937 random(2);
  for (std::size_t size = 1; size < 100; ++size) {
    std::vector<Turn> turns(size);
    for (Turn& turn : turns) {
      turn.canaries.fill(std::uniform_real_distribution(1e3, 2e3)(random));
      turn.median_ns = 7 * std::sqrt(turn.canaries[0]);
    }
    const auto fewer = condensed(turns, 16);
    ASSERT_EQ(fewer.size(), std::min<std::size_t>(size, 16));
    for (const Turn& turn : fewer) ASSERT_NEAR(turn.median_ns, 7 * std::sqrt(turn.canaries.back()), 1e-6);
  }
}

TEST(Statistics, TimeThatNeverSettlesIsDrifting) {
  EXPECT_TRUE(is_drifting(rising_from(100, 100)));
  EXPECT_FALSE(is_drifting(std::vector<double>(100, 7)));
}

TEST(Stopping, OnlyDearTrialsMayBeAsFewAsTwo) {
  for (const bool are_dear : {false, true}) {
    Stopping stopping({.seconds = 1});
    stopping.spend(5, rising_from(100, 2), are_dear);
    EXPECT_EQ(stopping.has_enough(), are_dear);
  }
}

TEST(Stopping, TwoDearTrialsThatDisagreeNeedAThird) {
  Stopping stopping({.seconds = 1});
  stopping.spend(5, std::vector<double>{700, 120}, true);
  EXPECT_FALSE(stopping.has_enough());
}

TEST(Sampler, RunsExactlyTheTrialsAskedFor) {
  for (const std::size_t count : {1, 2, 3, 1000, 100'000}) {
    Scripted trials;
    EXPECT_EQ(sample(trials, {.seconds = 0.001, .trials = count}).figures[metric::trials], count);
  }
}

TEST(Sampler, ARowThatLooksForStallsLeavesNoTrialUntimed) {
  Scripted trials;
  trials.time_of = [](int trial) { return trial; };
  auto figures = sample(trials, {.seconds = 0.001, .trials = 500'000, .times_every_trial = true}).figures;
  EXPECT_EQ(figures[metric::mean] - figures[metric::best], (500'000 - 1) / 2.0);  // so they are consecutive
}

TEST(Sampler, TrialsOfNoLengthStillEnd) {
  Scripted trials;
  trials.time_of = [](int) { return 0; };
  EXPECT_EQ(sample(trials, {.seconds = 0.001}).figures[metric::median], 0);
}

TEST(Sampler, SlowFirstTrialsDoNotMakeTheFigure) {
  Scripted trials;
  trials.time_of = [](int trial) { return trial < 40 ? 400 : 100; };
  EXPECT_EQ(sample(trials, {.seconds = 0.01, .trials = 100}).figures[metric::median], 100);
}

TEST(Sampler, AnswerThatGoesWrongLateIsCaught) {
  Scripted trials;
  trials.first_wrong = 1000;
  EXPECT_THROW(sample(trials, {.seconds = 0, .trials = 1000}), Failure);
}

TEST(Sampler, VisitsToOtherCoresAddTurnsAndLeaveTheFigures) {
  Scripted trials;
  Sampler sampler(trials, {.seconds = 0.003}, 1);
  sampler.warm_up();
  while (!sampler.stopping().has_enough()) sampler.take_turn();
  trials.time_of = [](int) { return 900; };

  sampler.take_all_turns(/*visits_cores=*/true);

  auto [figures, remarks, turns] = sampler.finish();
  EXPECT_EQ(figures[metric::mean], 100);
  EXPECT_NEAR(turns.back().median_ns, 900, 1e-6);
}

TEST(Sampler, CheapChecksComeBetweenTurns) {
  Scripted trials;
  Sampler sampler(trials, {.seconds = 0}, 1);
  sampler.warm_up();
  for (int turn = 0; turn < 20; ++turn) sampler.take_turn();
  EXPECT_GT(trials.checks, 2);
}

TEST(Sampler, OwnRecordsAreNoMemoryOfTheDrivers) {
  Scripted trials;
  EXPECT_LT(sample(trials, {.seconds = 0, .trials = 500'000}).figures[metric::host_memory], 500'000);
}

TEST(Ticker, InterruptsAThreadThatWorks) {
  volatile int ticks = 0;
  const os::Ticker ticker(1e-3, [&] { ticks = ticks + 1; });
  for (const double start = os::processor_ns(); ticks < 3 && os::processor_ns() - start < 1e9;) {
  }
  EXPECT_GE(ticks, 3);
}

}  // namespace
}  // namespace clgauge
