#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/portfolio/executors.h"
#include "hone/checkers/portfolio/standings.h"

namespace hone::detail {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;
using Shares = std::vector<double>;

const Budget kUnlimited;

/// How much of a core each member gets, on a simulated clock.
Shares shares(Scheduler& turns, std::size_t members, Seconds total = Seconds(200)) {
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

TEST(Scheduler, CoresAreSharedByWeightAndNobodyGetsMoreThanOne) {
  const std::map<std::size_t, Shares> expected{
      {1, {0.5, 0.25, 0.125, 0.125}}, {2, {1, 0.5, 0.25, 0.25}}, {3, {1, 1, 0.5, 0.5}}, {8, {1, 1, 1, 1}}};
  for (const auto& [cores, each] : expected) {
    Scheduler turns(kUnlimited, {4, 2, 1, 1}, kForkedPace, cores);
    EXPECT_THAT(shares(turns, 4), are_about(each)) << cores;
  }
}

TEST(Scheduler, TheFirstMemberStartsAlone) {
  Scheduler turns(kUnlimited, {1, 1}, kForkedPace, 8);
  turns.advance({});
  EXPECT_TRUE(turns.is_running(0) && !turns.is_running(1));
  turns.advance(turns.left());
  EXPECT_TRUE(turns.is_running(0) && turns.is_running(1));
}

TEST(Scheduler, AFavouredMemberStarvesNobodyAndOneThatLeavesFreesItsShare) {
  Scheduler turns(kUnlimited, {3, 1, 1}, kForkedPace, 1);
  shares(turns, 3);
  turns.favour(2);
  EXPECT_THAT(shares(turns, 3), are_about({0.15, 0.05, 0.8}));
  turns.leave(2);
  EXPECT_THAT(shares(turns, 3), are_about({0.75, 0.25, 0}));
  turns.leave(0);
  turns.leave(1);
  EXPECT_TRUE(turns.is_over());
}

TEST(Scheduler, AProviderHasTheSharesOfThoseThatWaitForIt) {
  Scheduler turns(kUnlimited, {1, 2, 1}, kForkedPace);
  turns.wait_for(1, 0);
  EXPECT_THAT(shares(turns, 3), are_about({0.75, 0, 0.25}));
  turns.release(0);
  EXPECT_THAT(shares(turns, 3), are_about({0.25, 0.5, 0.25}));
  turns.wait_for(1, 0);
  turns.leave(0);
  EXPECT_THAT(shares(turns, 3), are_about({0, 0.67, 0.33}));
}

TEST(Scheduler, WithEqualSharesATaskStartsAgainOnlyForClearlyMoreTime) {
  Budget budget(Seconds(9000));
  std::vector<std::pair<std::size_t, long>> turns;
  take_turns(budget, 3, {}, [&](std::size_t task) {
    turns.emplace_back(task, std::lround(budget.remaining().value_or(Seconds(0)).count() / 500));
    return task != 0;
  });
  EXPECT_THAT(turns, ElementsAre(std::pair(0, 6), std::pair(1, 9), std::pair(2, 18), std::pair(0, 18)));
}

TEST(Scheduler, TurnsGrowUntilThePatienceEnds) {
  Budget budget;
  std::vector<long> turns;
  take_turns(budget, 1, {.first = Seconds(1000), .growth = 3, .patience = Seconds(10'000)},
             [&](std::size_t /*task*/) {
               turns.push_back(std::lround(budget.remaining().value_or(Seconds(0)).count() / 1000));
               return false;
             });
  EXPECT_THAT(turns, ElementsAre(1, 3, 9));
}

TEST(Standings, TheReasonIsAnUnconfirmedVerdictOrALimitOrEachDistinctOne) {
  Standings standings(4);
  standings.update(0, {.reason = "no progress"});
  standings.update(1, {.reason = "arrays"});
  standings.update(2, {.reason = "no progress"});
  EXPECT_EQ(standings.summary().reason, "no progress; arrays");
  standings.update(3, {.reason = std::string(describe(Limit::Time))});
  EXPECT_EQ(standings.summary().reason, describe(Limit::Time));
  standings.update(1, {.engine = "proposer", .unconfirmed = Verdict::Safe});
  Report proposer = standings.summary();
  proposer.give_up("killed");
  standings.update(1, proposer);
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
}  // namespace hone::detail
