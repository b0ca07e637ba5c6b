#include "hone/core/budget.h"

#include <gtest/gtest.h>

namespace hone {
namespace {

void spin(const Budget& budget) {
  while (true) budget.poll();
}

TEST(Budget, NamesTheLimitThatWasReached) {
  EXPECT_EQ(Budget().exhausted(), std::nullopt);
  EXPECT_EQ(Budget(Seconds(0)).exhausted(), Limit::Time);
  EXPECT_EQ(Budget(std::nullopt, 1).exhausted(), Limit::Memory);
  Budget budget;
  budget.cancel();
  EXPECT_EQ(budget.exhausted(), Limit::Cancelled);
  EXPECT_THROW(budget.poll(), Interrupted);
}

TEST(Budget, ASliceEndsAloneAndGivesTheDeadlineBack) {
  Budget budget;
  EXPECT_FALSE(budget.within(Seconds(0.001), [&] { spin(budget); }));
  EXPECT_EQ(budget.remaining(), std::nullopt);
  EXPECT_TRUE(budget.within(Seconds::max(), [] {}));
}

TEST(Budget, ASliceDoesNotHideTheOuterLimits) {
  Budget timed(Seconds(0.001));
  EXPECT_THROW(timed.within(Seconds(1000), [&] { spin(timed); }), Interrupted);
  Budget cancelled;
  cancelled.cancel();
  EXPECT_THROW(cancelled.within(Seconds(0), [&] { spin(cancelled); }), Interrupted);
}

}  // namespace
}  // namespace hone
