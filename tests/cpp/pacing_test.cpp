#include "measure/pacing.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace clgauge {
namespace {

struct Paced {
  double portion, longest_ns;
};

Paced pace(const std::function<double(double)>& time_of_portion) {
  Pacing pacing;
  Paced paced = {Pacing::first_portion, 0};
  for (double earlier = 0; paced.portion > earlier;) {
    earlier = paced.portion;
    paced.longest_ns = std::max(paced.longest_ns, time_of_portion(earlier));
    paced.portion = pacing.next_portion(earlier, time_of_portion(earlier));
  }
  return paced;
}

TEST(Pacing, NoTrialIsLongAndOnlyLongWorkIsCut) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit;
  for (int round = 0; round < 10'000; ++round) {
    const double whole_ns = 1e3 * std::pow(3e7, unit(random)), launch_ns = 1e3 * std::pow(1e3, unit(random));
    // A small portion may come from a cache.
    const double cached_portion = std::pow(1e-3, unit(random)), speed_up = 1 + 3 * unit(random);
    const Paced paced = pace([&](double portion) {
      const double work_ns = whole_ns * portion;
      return launch_ns + (portion < cached_portion && work_ns < 4e6 ? work_ns / speed_up : work_ns);
    });

    ASSERT_LT(paced.longest_ns, 200e6) << whole_ns;
    ASSERT_TRUE(paced.portion == 1 || whole_ns > 100e6) << whole_ns;
    ASSERT_TRUE(paced.portion == 1 || whole_ns * paced.portion > 50 * launch_ns) << whole_ns;
  }
}

TEST(Pacing, AFixedDelayIsNeverScaledUp) {
  for (const double delay_ns : {20e6, 100e6, 500e6})
    EXPECT_EQ(pace([&](double portion) { return delay_ns + 1e6 * portion; }).portion, 1);
}

}  // namespace
}  // namespace clgauge
