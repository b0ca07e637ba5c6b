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

TEST_F(TimedLiveness, AClockInTheQueryGivesUnknown) {
  EXPECT_THAT(verify(automaton("a, b", "a -> b {}", "A<> x > 3")).reason,
              testing::HasSubstr("in a liveness query"));
}

// The replay and the zone checker share no zone code with the search.
TEST_F(TimedLiveness, RandomNetworksGetCertifiedAnswers) {
  std::map<Verdict, int> counts;
  for (int round = 0; round < test_rounds(300); ++round) {
    const Source source("m.tck", test::random_network(test_seed() * 1000 + round));
    auto network = std::get<TimedNetwork>(read_model(ctx, source, {.property = "bad"}));
    const Term place = ctx.eq(network.processes[0].location, ctx.integer(round % 3));
    network.query = {
        .bad = {kTrue}, .stays = TimedNetwork::Condition{place}, .only_at_start = round % 5 == 0};
    ++counts[decide(network)];
  }
  EXPECT_GT(counts[Verdict::Safe], 10);
  EXPECT_GT(counts[Verdict::Unsafe], 10);
}

}  // namespace
}  // namespace hone
