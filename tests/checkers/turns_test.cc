#include "hone/checkers/cli/turns.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/cli/standings.h"

namespace hone::cli {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;
using Shares = std::vector<double>;

/// How much of a core each member gets, on a simulated clock.
Shares shares(Turns& turns, std::size_t members, Seconds total = Seconds(200)) {
  Shares result(members);
  turns.advance({});
  for (Seconds now{}; now < total;) {
    const Seconds step = turns.left();
    for (std::size_t i = 0; i < members; ++i) result[i] += turns.is_running(i) ? step / total : 0;
    turns.advance(step);
    now += step;
  }
  return result;
}

auto are_about(const Shares& expected) { return Pointwise(DoubleNear(0.01), expected); }

TEST(Turns, CoresAreSharedByWeightAndNobodyGetsMoreThanOne) {
  const std::map<std::size_t, Shares> expected{
      {1, {0.5, 0.25, 0.125, 0.125}}, {2, {1, 0.5, 0.25, 0.25}}, {3, {1, 1, 0.5, 0.5}}, {8, {1, 1, 1, 1}}};
  for (const auto& [cores, each] : expected) {
    Turns turns({4, 2, 1, 1}, cores);
    EXPECT_THAT(shares(turns, 4), are_about(each)) << cores;
  }
}

TEST(Turns, TheFirstMemberStartsAlone) {
  Turns turns({1, 1}, 8);
  turns.advance({});
  EXPECT_TRUE(turns.is_running(0) && !turns.is_running(1));
  turns.advance(turns.left());
  EXPECT_TRUE(turns.is_running(0) && turns.is_running(1));
}

TEST(Turns, AFavouredMemberStarvesNobodyAndOneThatLeavesFreesItsShare) {
  Turns turns({3, 1, 1}, 1);
  shares(turns, 3);
  turns.favour(2);
  EXPECT_THAT(shares(turns, 3), are_about({0.15, 0.05, 0.8}));
  turns.leave(2);
  EXPECT_THAT(shares(turns, 3), are_about({0.75, 0.25, 0}));
  turns.leave(0);
  turns.leave(1);
  EXPECT_TRUE(turns.is_over());
}

TEST(Standings, TheReasonIsAnUnconfirmedVerdictOrALimitOrEachDistinctOne) {
  Standings standings(4);
  standings.give_up(0, "no progress");
  standings.give_up(1, "arrays");
  standings.give_up(2, "no progress");
  EXPECT_EQ(standings.summary().reason, "no progress; arrays");
  standings.give_up(3, describe(Limit::Time));
  EXPECT_EQ(standings.summary().reason, describe(Limit::Time));
  standings.update(1, {.engine = "proposer", .unconfirmed = Verdict::Safe});
  standings.give_up(1, "killed");
  EXPECT_EQ(standings.summary().reason, "killed; the verdict 'safe' was proposed but not confirmed");
  EXPECT_EQ(standings.summary().engine, "proposer");
}

TEST(Standings, EachRejectionOfEachMemberCountsOnce) {
  Standings standings(2);
  standings.update(1, {.rejections = {"a"}});
  standings.update(0, {.rejections = {"b"}});
  standings.update(1, {.rejections = {"a", "c"}});
  EXPECT_THAT(standings.summary().rejections, ElementsAre("a", "b", "c"));
}

}  // namespace
}  // namespace hone::cli
