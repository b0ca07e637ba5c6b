#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/timed/replay.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/tests/formalisms/evidence_support.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using TimedRun = TimedNetwork::Counterexample;
using Zones = TimedNetwork::Invariant;

constexpr const char* kModel = R"(system:s event:go event:tick clock:1:x clock:1:y int:1:0:3:0:n process:P
location:P:a{initial: : invariant:x<=2}
location:P:b{labels:bad}
edge:P:a:b:go{provided:x>1 : do:x=0; n=n+1}
edge:P:a:a:tick{do:local t=1; n=t/n}
edge:P:b:b:tick
process:Q location:Q:q{initial:}
edge:Q:q:q:go
sync:Q@go:P@go)";

class TimedEvidenceTest : public testing::Test {
 protected:
  Context& ctx() { return ctx_; }
  const Form& form() const { return form_; }
  TimedNetwork& network() { return std::get<TimedNetwork>(form_); }

  Evidence parsed(const std::string& text) { return read_evidence(ctx_, form_, Source("e.json", text)); }
  Evidence stored(const std::string& kind) { return parsed(fixture(kind)); }
  std::string edited(const std::string& kind, const std::string& from, const std::string& to) {
    return evidence_refusal(ctx_, form_, absl::StrReplaceAll(fixture(kind), {{from, to}}));
  }

 private:
  Context ctx_;
  Form form_ = read(ctx_, "m.tck", kModel, {.property = "bad"});
};

using Rows = std::vector<std::pair<std::vector<std::int32_t>, std::vector<ClockConstraint>>>;

Rows rows_of(const Zones& zones) {
  Rows rows;
  zones.for_each([&](auto state, auto zone) {
    rows.emplace_back(std::vector(state.begin(), state.end()), std::vector(zone.begin(), zone.end()));
  });
  return rows;
}

TEST_F(TimedEvidenceTest, StoredFilesAreReadAndWrittenBack) {
  for (const char* kind : {"timed-run", "zones"})
    EXPECT_EQ(write_evidence(ctx(), form(), stored(kind)), fixture(kind));
  EXPECT_EQ(replay(ctx(), network(), std::get<TimedRun>(stored("timed-run"))), std::nullopt);
}

TEST_F(TimedEvidenceTest, ExplainsARun) {
  EXPECT_EQ(explain(ctx(), form(), stored("timed-run")),
            "initially: P.a, Q.q, n = 0\n"
            "step 1: wait 3/2, then Q.q -> q (go, line 8) with P.a -> b (go, line 4): n = 1, clocks x = 0, y "
            "= 3/2\n"
            "step 2: wait 1/3: clocks x = 1/3, y = 11/6\n"
            "the last state violates the property 'bad'\n");
  EXPECT_THAT(explain(ctx(), form(), TimedRun{{0, 0}, {{3, {{0, 1}}}}}),
              HasSubstr("does not replay: step 1"));
  EXPECT_THAT(to_dot(ctx(), form(), TimedRun{{0, 0}}), Not(HasSubstr("violates")));
  EXPECT_THROW(explain(ctx(), form(), TimedRun{{0, 0}, {{0, {{1, 1}}}}}), std::invalid_argument);
}

TEST_F(TimedEvidenceTest, SaysWhetherAQueryForAWitnessIsSatisfied) {
  network().query.asks_for_witness = true;
  EXPECT_THAT(explain(ctx(), form(), stored("timed-run")), HasSubstr("the query 'bad' is satisfied"));
  EXPECT_THAT(explain(ctx(), form(), stored("zones")), HasSubstr("the query 'bad' is not satisfied"));
  EXPECT_THAT(explain(ctx(), form(), TransitionSystem::Invariant{kTrue}), HasSubstr("is not satisfied"));
  EXPECT_THAT(explain(ctx(), form(), TimedRun{{0, 0}, {{0, {{0, 1}}}}}),
              AllOf(EndsWith("the run ends in a fault at line 5, column 34: division by zero\n"),
                    Not(HasSubstr("satisfied"))));
}

TEST_F(TimedEvidenceTest, ALongRunIsKeptWholeButExplainedAtItsEnds) {
  auto run = std::get<TimedRun>(stored("timed-run"));
  run.steps.resize(5000, {1 / Number::power_of_two(80), {{0, 2}}});
  EXPECT_EQ(std::get<TimedRun>(parsed(write_evidence(ctx(), form(), run))), run);
  EXPECT_THAT(explain(ctx(), form(), run),
              AllOf(HasSubstr("steps 101 to 4901 are left out"), HasSubstr("step 5001: wait 1/3")));
}

TEST_F(TimedEvidenceTest, ExplainsZones) {
  EXPECT_EQ(explain(ctx(), form(), stored("zones")),
            "3 zones cover the runs of the model\n"
            "zone 1: P.a, Q.q, n = 0: x <= 2, y - x = 0\n"
            "zone 2: P.b, Q.q, n = 1: y > 1, x - y < -1\n"
            "zone 3: P.b, Q.q, n = 3: any clock values\n");
}

TEST_F(TimedEvidenceTest, ManyZonesAreKeptWholeButOnlyCounted) {
  constexpr std::int32_t count = 50'000;
  constexpr std::int32_t most = ClockConstraint::kMaxBound;
  std::int32_t visits = 0;
  const Zones zones{
      count, [&](Zones::Visitor visit) {
        for (std::int32_t i = 0; i < count; ++i) {
          ++visits;
          const std::array<ClockConstraint, 2> zone{
              {{Clock(i % 2), {}, most - i, i % 5 == 0}, {Clock(1), Clock(0), i - most, i % 7 == 0}}};
          visit(std::array{i % 2, 0, i % 4}, std::span(zone).first(i % 3));
        }
      }};
  EXPECT_EQ(explain(ctx(), form(), zones), "50000 zones cover the runs of the model\n");
  EXPECT_EQ(visits, 0);
  const auto copy = std::get<Zones>(parsed(write_evidence(ctx(), form(), zones)));
  EXPECT_EQ(copy.size, count);
  EXPECT_TRUE(rows_of(copy) == rows_of(zones));
  EXPECT_EQ(std::get<Zones>(parsed(write_evidence(ctx(), form(), Zones()))).size, 0);
}

TEST_F(TimedEvidenceTest, RefusesTamperedFiles) {
  for (const auto& [kind, from, to, message] : std::initializer_list<std::array<const char*, 4>>{
           {"zones", "[1,0,3]", "[1,0]", "mismatch: zone 3 has 2 numbers"},
           {"zones", "[1,0,3]", "[1,0,3,1]", "mismatch: zone 3 has 4 numbers"},
           {"zones", "[1,0,3]", "[2,0,3]", "mismatch: zone 3 gives 'P' the value 2"},
           {"zones", "[1,0,3]", "[1,0,4294967297]", "mismatch: zone 3 gives 'n'"},
           {"zones", "[1,0,3]", "[1,0,3,3,0,1]", "no clock 3"},
           {"zones", "[1,0,3]", "[1,0,3,1,-1,1]", "no clock -1"},
           {"zones", "[1,0,3]", "[1,0,3,1,1,1]", "with itself"},
           {"zones", "[1,0,3]", "[1,0,3,1,0,600000002]", "a bound past"},
           {"zones", "[1,0,3]", "[1,0,3,1,0,-9223372036854775808]", "a bound past"},
           {"zones", "[1,0,3]", "[1,0,1.5]", "error: zone 3 must hold only integers"},
           {"zones", "[1,0,3]", "7", "error: zone 3 must be a list"},
           {"zones", R"("x", "y")", R"("y", "x")", "mismatch: 'clocks' has 'y' where the model has 'x'"},
           {"zones", R"("a", "b")", R"("b", "a")", "mismatch: 'locations' has 'b'"},
           {"zones", R"(, "n")", "", "mismatch: 'state' lists 2 where the model has 3"},
           {"zones", R"("zones":)", R"("rows":)", "has no 'zones'"},
           {"zones", R"("safe")", R"("unsafe")", "mismatch: the verdict"},
           {"timed-run", R"("3/2")", R"("3/0")", "no number"},
           {"timed-run", R"("process": "Q")", R"("process": "R")", "mismatch: the model has no process 'R'"},
           {"timed-run", R"("Q", "edge": 0)", R"("Q", "edge": 1)", "the model has no edge 1"},
           {"timed-run", R"("to": "b")", R"("to": "a")", "but in the model it is 'b'"},
           {"timed-run", R"("P": "a",)", "", "has no location for 'P'"},
           {"timed-run", R"("P": "a")", R"("P": "c")", "'P' has no location 'c'"},
           {"timed-run", R"("timed-run")", R"("run")", "for another kind of model"}}) {
    EXPECT_THAT(edited(kind, from, to), HasSubstr(message));
  }
  const Form program = read_example(ctx(), "counter.cfa");
  for (const char* kind : {"timed-run", "zones"})
    EXPECT_THAT(evidence_refusal(ctx(), program, fixture(kind)), HasSubstr("for another kind of model"));
}

TEST_F(TimedEvidenceTest, AFormulaOverTheStateIsAnInvariant) {
  const Term formula = ctx().all({ctx().eq(network().processes[0].location, network().data[0].term),
                                  ctx().le(network().clocks[0], network().clocks[1])});
  const Evidence copy = parsed(write_evidence(ctx(), form(), TransitionSystem::Invariant{formula}));
  EXPECT_EQ(std::get<TransitionSystem::Invariant>(copy).formula, formula);
  EXPECT_THAT(to_dot(ctx(), form(), copy), HasSubstr("x <= y"));
  EXPECT_THAT(edited("state-invariant", " x)", " t)"), StartsWith("mismatch"));
}

TEST_F(TimedEvidenceTest, DrawsClustersAndChains) {
  EXPECT_THAT(to_dot(ctx(), form()), AllOf(HasSubstr("subgraph cluster_1 {\n  label=\"Q\";"),
                                           HasSubstr("n0 [label=\"a\\nx <= 2"), HasSubstr("n3 -> n3")));
  EXPECT_THAT(to_dot(ctx(), form(), stored("zones")), HasSubstr("n1 [label=\"b\\nzones: 2\"]"));
  EXPECT_THAT(to_dot(ctx(), form(), stored("timed-run")),
              AllOf(HasSubstr("n1 [label=\"P.b, Q.q\\nn = 1"), HasSubstr("n1 -> n2 [label=\"wait 1/3\"]")));
}

TEST_F(TimedEvidenceTest, NamesStayText) {
  const Evidence run = stored("timed-run");
  const Evidence zones = stored("zones");
  network().processes[0].name = network().processes[0].locations[0].name = R"(a"]; \N)";
  EXPECT_EQ(std::get<TimedRun>(parsed(write_evidence(ctx(), form(), run))), std::get<TimedRun>(run));
  EXPECT_EQ(std::get<Zones>(parsed(write_evidence(ctx(), form(), zones))).size, 3);
  for (const Evidence& evidence : {run, zones})
    EXPECT_THAT(to_dot(ctx(), form(), evidence),
                AllOf(HasSubstr(R"(a\"]; \\N)"), Not(HasSubstr(R"(a"]; \N)"))));
}

TEST(TimedExample, TwoQuickPressesMakeTheLampBright) {
  Context ctx;
  const auto lamp = std::get<TimedNetwork>(read_model(
      ctx, Source::from_file(HONE_SOURCE_DIR "/examples/models/lamp.tck"), {.property = "bright"}));
  const auto presses = [](const Number& pause) {
    return TimedRun{{0, 0}, {{2, {{1, 0}, {0, 0}}}, {pause, {{1, 0}, {0, 1}}}}};
  };
  EXPECT_EQ(replay(ctx, lamp, presses(4)), std::nullopt);
  EXPECT_NE(replay(ctx, lamp, presses(5)), std::nullopt);
}

}  // namespace
}  // namespace hone::test
