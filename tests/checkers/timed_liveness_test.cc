#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/random_networks.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

class TimedLiveness : public testing::Test, public test::Workbench {
 public:
  Form automaton(const std::string& states, const std::string& edges, const std::string& query) {
    const std::string text =
        "clock x, y; process P() { state " + states + "; init a; trans " + edges + "; } system P;";
    return read_model(ctx, Source("m.xta", text), {.property = query});
  }

  Verdict decide(const Form& form) { return stored_verdict(*this, form); }
};

TEST_F(TimedLiveness, ARunMayEndInWaitingOrInADeadlock) {
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}", "A<> P.b")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a {x < 5}, b", "a -> b {}", "A<> P.b")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a, b", "a -> b {}", "A<> P.b")), Verdict::Unsafe);
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b { guard x < 5; }", "A<> P.b")), Verdict::Unsafe);
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}", "E[] P.a")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}", "E[] P.a or P.b")), Verdict::Unsafe);
}

TEST_F(TimedLiveness, AZenoRunCounts) {
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}, a -> a {}", "P.a --> P.b")), Verdict::Unsafe);
}

TEST_F(TimedLiveness, ASubsumedZoneClosesNoCycle) {
  const std::string edges = "a -> b {}, a -> a { guard y >= 1; assign y = 0; }";
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", edges, "P.a --> P.b")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a {y <= 2}, b, c", edges + ", b -> c { guard x > 7; }", "P.a --> P.b")),
            Verdict::Unsafe);
}

TEST_F(TimedLiveness, TamperedEvidenceIsRejected) {
  const Form bounded =
      automaton("a {x <= 5}, b", "a -> b {}, a -> a { guard y >= 1; assign y = 0; }", "P.a --> P.b");
  auto zones = std::get<TimedNetwork::Invariant>(verify(bounded).evidence.value());
  for (const std::size_t watched : {std::size_t{0}, zones.watched - 1, zones.size, zones.size + 1}) {
    zones.watched = watched;
    EXPECT_THAT(judge(bounded, zones), testing::HasSubstr("watched"));
  }
  EXPECT_THAT(judge(bounded, TimedNetwork::Counterexample{{0}, {{1, {{0, 1}}}}, 0, 0}),
              testing::HasSubstr("region"));
  EXPECT_THAT(judge(bounded, TimedNetwork::Counterexample{{0}, {{1, {{0, 0}}}}, 0}),
              testing::HasSubstr("does not violate"));
}

TEST_F(TimedLiveness, AClockInTheQueryMustHoldThroughoutEachDelay) {
  EXPECT_EQ(decide(automaton("a, b", "a -> b {}", "A<> x > 3")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a, b", "a -> a { assign x = 0; }", "A<> x > 3")), Verdict::Unsafe);
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}", "A<> P.b and y <= 5")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}", "A<> P.b and y < 5")), Verdict::Unsafe);
  // It is stuck at once, but time still passes up to the invariant.
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "b -> a {}", "A<> x >= 5")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "b -> a {}", "A<> x > 5")), Verdict::Unsafe);
  // The query starts to wait in the middle of a delay.
  EXPECT_EQ(decide(automaton("a, b", "a -> b {}", "P.a --> x < 2")), Verdict::Unsafe);
  EXPECT_EQ(decide(automaton("a {x <= 3}, b", "a -> a { guard x >= 1; assign x = 0; }", "P.a --> x < 2")),
            Verdict::Safe);
  EXPECT_THAT(verify(automaton("a, b", "a -> b {}", "A<> x == 3")).reason,
              testing::HasSubstr("liveness query"));
  EXPECT_THAT(verify(automaton("a, b", "a -> b {}", "x > 3 --> P.b")).reason, testing::HasSubstr("left of"));
}

TEST_F(TimedLiveness, ADeadlockCanBeTheGoal) {
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}", "A<> deadlock")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a, b", "a -> b {}", "A<> deadlock")), Verdict::Unsafe);
  EXPECT_EQ(decide(automaton("a, b", "a -> b { guard x < 4; }", "A<> deadlock")), Verdict::Safe);
  EXPECT_EQ(decide(automaton("a {x <= 5}, b", "a -> b {}, a -> a {}", "P.a --> deadlock")), Verdict::Unsafe);
  EXPECT_THAT(verify(automaton("a, b", "a -> b {}", "E[] deadlock")).reason,
              testing::HasSubstr("liveness query"));
}

// The replay and the zone checker share no zone code with the search.
TEST_F(TimedLiveness, RandomNetworksGetCertifiedAnswers) {
  std::map<Verdict, int> counts;
  for (int round = 0; round < test_rounds(300); ++round) {
    const Source source("m.tck", test::random_network(test_seed() * 1000 + round));
    auto network = std::get<TimedNetwork>(read_model(ctx, source, {.property = "bad"}));
    Term place = ctx.eq(network.processes[0].location, ctx.integer(round % 3));
    const Term is_early = ctx.le(network.clocks[0], ctx.real(round % 4));
    if (round % 7 < 4) place = ctx.all({place, round % 7 < 2 ? is_early : ctx.negate(is_early)});
    if (round % 11 < 3) place = ctx.all({place, ctx.negate(network.deadlock)});
    network.processes[0].priority = round % 13 < 3 ? 1 : 0;
    network.query = {
        .bad = {kTrue}, .stays = TimedNetwork::Condition{place}, .only_at_start = round % 5 == 0};
    ++counts[decide(network)];
  }
  EXPECT_GT(counts[Verdict::Safe], 10);
  EXPECT_GT(counts[Verdict::Unsafe], 10);
}

}  // namespace
}  // namespace hone
