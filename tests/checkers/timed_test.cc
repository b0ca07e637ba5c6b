#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/arg/abstractor.h"
#include "hone/analysis/zones/zone_domain.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_networks.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::HasSubstr;
using TimedRun = TimedNetwork::Counterexample;
using Rows = std::vector<std::pair<std::vector<std::int32_t>, std::vector<ClockConstraint>>>;

constexpr Clock kFirst{0};
constexpr Clock kSecond{1};

TimedNetwork::Invariant zones_of(const Rows& rows) {
  return {rows.size(), [rows](TimedNetwork::Invariant::Visitor visit) {
            for (const auto& [state, zone] : rows) visit(state, zone);
          }};
}

Rows rows_of(const Report& report) {
  Rows rows;
  std::get<TimedNetwork::Invariant>(report.evidence.value()).for_each([&](auto state, auto zone) {
    rows.emplace_back(std::vector(state.begin(), state.end()), std::vector(zone.begin(), zone.end()));
  });
  return rows;
}

class Timed : public testing::Test, public test::Workbench {
 public:
  TimedNetwork read(const std::string& text) {
    return std::get<TimedNetwork>(read_model(ctx, Source("test.tck", text), {.property = "bad"}));
  }

  /// One process over two clocks, that starts at `a` and must not reach `bad`.
  TimedNetwork automaton(const std::string& invariant_of_a, const std::string& rest) {
    return read("system:s\nevent:e\nclock:1:x\nclock:1:y\nprocess:P\nlocation:P:a{initial: : invariant:" +
                invariant_of_a + "}\nlocation:P:bad{labels:bad}\n" + rest);
  }

  static TimedNetwork with_deadlock_query(TimedNetwork network) {
    network.query.bad = {network.deadlock};
    return network;
  }

  bool accepts(const TimedNetwork& network, const Evidence& evidence) {
    return validate(network, evidence).status == Certification::Status::Accepted;
  }

  void expect_verdict(const TimedNetwork& network, const Options& options, Verdict expected) {
    const Report report = verify(network, options);
    EXPECT_THAT(report.rejections, testing::IsEmpty());
    if (report.reason.find("under lazy abstraction") != std::string::npos) return;
    // With constraints on two clocks, refinement can go on for ever.
    if (options.is_set("timeout") && report.reason == describe(Limit::Time)) return;
    EXPECT_EQ(report.verdict, expected) << report.reason;
  }
};

// CEGAR stands on a second encoding of the semantics, and on a solver.
TEST_F(Timed, EverySearchAgreesWithCegarOnRandomNetworks) {
  std::map<Verdict, int> counts;
  for (int round = 0; round < test_rounds(120) && !HasFailure(); ++round) {
    const std::string text = test::random_network((test_seed() << 32) + round);
    SCOPED_TRACE(text);
    const TimedNetwork network = read(text);
    const Report report = verify(network);
    ASSERT_TRUE(report.certified) << report.reason;
    ++counts[report.verdict];
    expect_verdict(network, {{"zone-order", "dfs"}}, report.verdict);
    expect_verdict(network, {{"zone-abstraction", "lazy"}}, report.verdict);
    if (round % 4 == 0) expect_verdict(network, {{"engine", "cegar"}, {"timeout", "20"}}, report.verdict);

    const TimedNetwork stuck = with_deadlock_query(network);
    const Report deadlock = verify(stuck);
    ASSERT_TRUE(deadlock.certified) << deadlock.reason;
    expect_verdict(stuck, {{"zone-abstraction", "lazy"}}, deadlock.verdict);

    TimedNetwork ranked = network;
    for (TimedNetwork::Edge& edge : ranked.processes[0].edges) edge.priority = edge.target % 2;
    const Report with_priorities = verify(ranked);
    ASSERT_TRUE(with_priorities.certified) << with_priorities.reason;
    EXPECT_TRUE(report.verdict == Verdict::Unsafe || with_priorities.verdict == Verdict::Safe);
    expect_verdict(ranked, {{"zone-abstraction", "lazy"}}, with_priorities.verdict);
  }
  EXPECT_GT(std::min(counts[Verdict::Safe], counts[Verdict::Unsafe]), 10);
}

TEST_F(Timed, NoZoneOfAProofCanBeLeftOut) {
  for (int round = 0; round < test_rounds(40); ++round) {
    const TimedNetwork network = read(test::random_network((test_seed() << 32) + round));
    const Report report = verify(network);
    if (report.verdict != Verdict::Safe) continue;
    Rows rows = rows_of(report);
    if (rows.empty()) continue;
    const std::vector<std::int32_t> state = rows[round % rows.size()].first;
    std::erase_if(rows, [&](const auto& row) { return row.first == state; });
    EXPECT_FALSE(accepts(network, zones_of(rows)));
  }
}

TEST_F(Timed, TheCertifierRejectsTamperedZones) {
  const TimedNetwork network =
      automaton("x<=2", "location:P:b{invariant:y<=1}\nedge:P:a:b:e{do:y=0}\nedge:P:b:bad:e{provided:x>3}");
  const auto with_b = [&](const std::vector<ClockConstraint>& zone) {
    return zones_of({{{0}, {{kFirst, {}, 2}}}, {{2}, zone}});
  };
  EXPECT_TRUE(accepts(network, with_b({{kFirst, {}, 3}})));
  EXPECT_THAT(validate(network, with_b({{kFirst, {}, 3, true}})).detail,
              HasSubstr("from 'P.a' leaves the zones at 'P.b'"));
  EXPECT_THAT(validate(network, with_b({{kFirst, {}, 4}})).detail, HasSubstr("leaves the zones at 'P.bad'"));
  EXPECT_THAT(validate(network, with_b({{kFirst, kSecond, -1}, {kSecond, kFirst, -1}})).detail,
              HasSubstr("leaves the zones"));
  EXPECT_THAT(validate(network, zones_of({{{0}, {}}, {{1}, {}}, {{2}, {}}})).detail,
              HasSubstr("has a bad state"));
  EXPECT_THAT(validate(network, zones_of({})).detail, HasSubstr("the start"));
  for (const Rows& malformed : {Rows{{{3}, {}}}, Rows{{{0, 0}, {}}}, Rows{{{0}, {{Clock{2}, {}, 1}}}}})
    EXPECT_THAT(validate(network, zones_of(malformed)).detail, HasSubstr("does not exist"));
}

TEST_F(Timed, ARunHasExactDelaysAndNoOtherIsAccepted) {
  const TimedNetwork network =
      automaton("x<1",
                "location:P:b{}\nlocation:P:c{urgent:}\nedge:P:a:b:e{provided:x>0 : do:y=0}\n"
                "edge:P:b:c:e{provided:y>0 && x<1}\nedge:P:c:bad:e");
  const TimedRun run = std::get<TimedRun>(verify(network).evidence.value());
  EXPECT_EQ(run.steps.at(0).delay, Number(1) / 3);
  const std::vector<std::function<void(TimedRun&)>> changes{
      [](TimedRun& r) { r.steps[0].delay = 0; },
      [](TimedRun& r) { r.steps[0].delay = 1; },
      [](TimedRun& r) { r.steps[1].delay = -1; },
      [](TimedRun& r) { r.steps[1].delay *= 2; },
      [](TimedRun& r) { r.steps[2].delay = Number(1) / 9; },
      [](TimedRun& r) { r.steps.pop_back(); },
      [](TimedRun& r) { r.steps[0].moves = {{0, 2}}; },
      [](TimedRun& r) { r.steps[0].moves = {{1, 0}}; },
      [](TimedRun& r) { r.steps[0].moves.clear(); },
      [](TimedRun& r) { r = {{1}, {}, 0}; }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    TimedRun tampered = run;
    changes[i](tampered);
    EXPECT_FALSE(accepts(network, tampered)) << "change " << i;
  }
}

TEST_F(Timed, ADeadlockIsAStateFromWhichNoDelayLeadsToAStep) {
  const auto verdict = [&](const std::string& invariant, const std::string& guard) {
    return verify(with_deadlock_query(automaton(invariant, "edge:P:a:a:e{provided:" + guard + " : do:x=0}")))
        .verdict;
  };
  EXPECT_EQ(verdict("x<=3", "x>=3"), Verdict::Safe);
  EXPECT_EQ(verdict("x<3", "x>=3"), Verdict::Unsafe);
  EXPECT_EQ(verdict("x<=3", "x<3"), Verdict::Unsafe);
  // LU bounds would forget that x stays below 3, as nothing compares it from below.
  EXPECT_EQ(verify(with_deadlock_query(automaton(
                       "x<=2", "location:P:b{urgent:}\nedge:P:a:b:e\nedge:P:b:a:e{provided:x<=3 : do:x=0}")))
                .verdict,
            Verdict::Safe);
  // The step is barred by the invariant of its target.
  EXPECT_EQ(
      verify(with_deadlock_query(automaton(
                 "x<=2", "location:P:b{invariant:y<=1}\nedge:P:a:b:e{do:x=0}\nedge:P:b:a:e{do:x=0;y=0}")))
          .verdict,
      Verdict::Unsafe);
}

TEST_F(Timed, TheQuerysConstantsCountAmongTheBounds) {
  TimedNetwork network = automaton("x<=2", "location:P:b{urgent:}\nedge:P:a:b:e");
  for (const auto& [bound, expected] : {std::pair(2, Verdict::Safe), {1, Verdict::Unsafe}}) {
    network.query.bad = {ctx.lt(ctx.real(bound), network.clocks[1])};
    EXPECT_EQ(verify(network).verdict, expected);
  }
}

TEST_F(Timed, ExtrapolationKeepsADifferenceThatAGuardTests) {
  const auto verdict = [&](const std::string& guard) {
    return verify(automaton("x<=1",
                            "clock:1:t\nlocation:P:b{invariant:t<=1}\nedge:P:a:b:e{do:y=0;t=0}\n"
                            "edge:P:b:b:e{provided:t==1 : do:t=0}\nedge:P:b:bad:e{provided:x>9 && " +
                                guard + "}"))
        .verdict;
  };
  EXPECT_EQ(verdict("x-y>1"), Verdict::Safe);
  EXPECT_EQ(verdict("x-y>=1"), Verdict::Unsafe);
}

TEST_F(Timed, LargeConstantsWidenTheZones) {
  const auto verdict = [&](const std::string& guard) {
    return verify(automaton(
        "x<=3000",
        "location:P:b{invariant:y<=3000}\nedge:P:a:b:e{do:y=0}\nedge:P:b:bad:e{provided:" + guard + "}"));
  };
  EXPECT_EQ(verdict("x>6000").verdict, Verdict::Safe);
  EXPECT_EQ(verdict("x>=6000").verdict, Verdict::Unsafe);
  EXPECT_EQ(session.stats.counts["zones.widened"], 2);
  EXPECT_THROW(verdict("x>2000000000"), Unsupported);
}

TEST_F(Timed, CegarAbstractsDataThatIsTooLargeToEnumerate) {
  const TimedNetwork network =
      automaton("x<=1",
                "int:1:0:1000000000:0:n\nedge:P:a:a:e{provided:x==1 : do:x=0;n=n+2}\n"
                "edge:P:a:bad:e{provided:n==1}");
  const Report report = verify(network, {{"domain", "pred-cart"}});
  EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
  EXPECT_FALSE(accepts(network, TransitionSystem::Invariant{kTrue}));
  EXPECT_THAT(verify(example("counter.cfa"), {{"engine", "zones"}}).reason, HasSubstr("without clocks"));
}

TEST_F(Timed, OptionsThatZonesLackAreRefused) {
  const TimedNetwork network = automaton("x<=1", "");
  EXPECT_EQ(verify(network, {{"search", "DFS"}}).verdict, Verdict::Safe);
  EXPECT_THROW(verify(network, {{"search", "random"}}), InputError);
  EXPECT_THROW(verify(network, {{"engine", "zones"}, {"domain", "expl"}}), InputError);
  EXPECT_THAT(verify(network, {{"abstractor", "impact"}}).reason, HasSubstr("Impact"));
}

TEST_F(Timed, ALargeArrayIsReplayedAtOnce) {
  EXPECT_EQ(verify(automaton("x<=1", "int:60000:0:9:5:v\nedge:P:a:bad:e{provided:v[59999]==5}")).verdict,
            Verdict::Unsafe);
}

/// A lamp that stays on for 2 to 3 units at a time. The error is to be on for longer than `limit`.
struct Lamp {
  using Action = ClockAction;

  static LocationId initial() { return 0; }
  static bool is_error(LocationId location) { return location == 2; }
  void moves(LocationId location, MoveSink<Action> out) const {
    LuBounds bounds(2);
    bounds.raise(kFirst, 3, 3);
    const std::vector<ClockConstraint> due{{{}, kFirst, location == 0 ? 0 : -2}};
    out({due, {{kFirst, 0}}, {{kFirst, {}, 3}}, true, bounds}, 1);
    if (location == 1) out({{{{}, kFirst, -limit, true}}}, 2);
  }

  std::int32_t limit;
};

TEST_F(Timed, TheZoneDomainRunsAloneInTheGenericLayer) {
  ZoneDomain domain(ctx, {variable("x", Sort::real()), variable("y", Sort::real())});
  for (const std::int32_t limit : {2, 3}) {
    Lamp lamp{limit};
    ArgAbstractor abstractor(lamp, domain, session);
    EXPECT_EQ(abstractor.explore(Located<NoPrec>()), limit == 3);
    EXPECT_TRUE(equivalent(domain.formula(abstractor.proof()->state(1)), "(and (<= 0.0 x 3.0) (<= 0.0 y))"));
  }
}

}  // namespace
}  // namespace hone
