#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/cegar_engine.h"
#include "hone/checkers/portfolio/builtins.h"
#include "hone/core/passes/blocks.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::HasSubstr;

class Cegar : public testing::Test, public test::Workbench {
 public:
  /// `x` and `y` count up together, without end.
  Program twins(const std::string& bad) {
    return cfa(R"(var x : int  var y : int  init loc a  loc head  error loc e
        a -> head { x := 0  y := 0 }  head -> head { x := x + 1  y := y + 2 }  head -> e { assume )" +
               bad + "}");
  }

  std::uint64_t count(const char* name) { return session.stats.counts[name]; }
};

struct Tally : Observer {
  void on_iteration(std::size_t number) override { iterations = number; }
  void on_node(const NodeEvent& event) override { ++nodes[event.kind]; }
  void on_refinement(const RefinementEvent& event) override {
    ++refinements;
    EXPECT_LT(event.first_wrong, event.hints.size());
  }

  std::size_t iterations = 0;
  std::size_t refinements = 0;
  std::map<NodeEvent::Kind, std::uint64_t> nodes;
};

TEST_F(Cegar, ObserversSeeWhatTheStatisticsCount) {
  Tally tally;
  const Report report =
      verify(example("counter.cfa"), {{"domain", "expl"}, {"refinement", "seq-itp"}}, {.observer = &tally});
  EXPECT_EQ(report.verdict, Verdict::Safe);
  EXPECT_GT(tally.refinements, 0);
  EXPECT_EQ(tally.iterations, tally.refinements + 1);
  EXPECT_EQ(tally.iterations, count("cegar.iterations"));
  EXPECT_EQ(tally.nodes[Observer::NodeEvent::Kind::Added], count("arg.added"));
  EXPECT_EQ(tally.nodes[Observer::NodeEvent::Kind::Removed], count("arg.removed"));
}

TEST_F(Cegar, ARecurringCounterexampleEndsInNoProgress) {
  const Program program = cfa(R"(var x : int  var y : int  init loc a  loc head  error loc e
      a -> head { assume x < y }  head -> head  head -> e { assume y < x })");
  for (const char* domain : {"expl", "unit"}) {
    const Report report = verify(program, {{"domain", domain}});
    EXPECT_EQ(report.verdict, Verdict::Unknown);
    EXPECT_THAT(report.reason, HasSubstr("no progress"));
  }
}

TEST_F(Cegar, APrecisionThatGrowsToNoEffectEndsInNoProgress) {
  const Program program = cfa(R"(var x : int  var y : int  init loc a  loc head  error loc e
      a -> head { y := x }  head -> head  head -> e { assume y < x })");
  EXPECT_THAT(verify(program, {{"domain", "interval"}}).reason, HasSubstr("no progress"));
}

TEST_F(Cegar, TheNextConfigurationTakesOverWhenOneStalls) {
  // Explicit values cannot relate x to y.
  const Program program = cfa(R"(var x : int  var y : int
      init loc a  loc head  error loc e  a -> head { assume x < y }  head -> head  head -> e { assume y < x })");
  const Report report =
      verify(program, {{"portfolio", "engine=cegar domain=expl; engine=cegar domain=pred-cart"}});
  EXPECT_EQ(report.verdict, Verdict::Safe);
  EXPECT_EQ(report.configuration, "engine=cegar domain=pred-cart");
  EXPECT_EQ(count("configurations"), 2);
}

TEST_F(Cegar, TheDefaultTakesBitVectorsAndFloats) {
  EXPECT_EQ(verify(cfa(R"(var a : bv[32]  var b : bv[32]  init loc s  loc head  error loc e
      s -> head { b := a }  head -> head { a := a bvadd 32'd3  b := b bvadd 32'd3 }  head -> e { assume a /= b })"))
                .verdict,
            Verdict::Safe);
  EXPECT_EQ(verify(cfa(R"(var f : fp[5,11]  init loc s  loc head  error loc e
      s -> head { assume f > 5'd15.10'd0 }  head -> head { f := f + f }  head -> e { assume f <= 5'd15.10'd0 })"))
                .verdict,
            Verdict::Safe);
}

TEST_F(Cegar, LazyPruningRemovesFewerNodesThanFullPruning) {
  const Program program = twins("x = 6");
  const auto removed = [&](const char* pruning) {
    session.stats.counts["arg.removed"] = 0;
    EXPECT_EQ(
        verify(program, {{"domain", "pred-cart"}, {"refinement", "pivot-itp"}, {"prune", pruning}}).verdict,
        Verdict::Unsafe);
    return count("arg.removed");
  };
  EXPECT_LT(removed("lazy"), removed("full"));
}

TEST_F(Cegar, SeveralCounterexamplesAreRefinedInOneIteration) {
  const Program program = cfa(R"(var x : int  var y : int  init loc a  loc b  loc c  error loc e
      a -> b { x := 0 }  a -> c { y := 0 }  b -> e { assume x = 1 }  c -> e { assume y = 1 })");
  const auto iterations = [&](const char* refinement) {
    session.stats.counts["cegar.iterations"] = 0;
    EXPECT_EQ(verify(program, {{"domain", "expl"}, {"refinement", refinement}, {"encoding", "sbe"}}).verdict,
              Verdict::Safe);
    return count("cegar.iterations");
  };
  EXPECT_EQ(iterations("seq-itp"), 3);
  EXPECT_EQ(iterations("multi-seq"), 2);
}

TEST_F(Cegar, ImpactForcesCovers) {
  const Report report = verify(twins("x < 0"), {{"abstractor", "impact"}, {"refinement", "ucb"}});
  EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
  EXPECT_GT(count("impact.forced_covers"), 0);
}

TEST_F(Cegar, WideningEndsALoopThatValuesWouldCountThrough) {
  const Program program = twins("x < 0");
  const auto verdict = [&](const char* domain) {
    return verify(program, {{"domain", domain}, {"max-nodes", "100"}}).verdict;
  };
  EXPECT_EQ(verdict("interval"), Verdict::Safe);
  EXPECT_EQ(verdict("expl"), Verdict::Unknown);
}

TEST_F(Cegar, AnInterruptedEngineResumes) {
  const Options defaults;
  struct Alarm : Observer {
    void on_iteration(std::size_t number) override {
      if (number == 2) throw Interrupted(Limit::Time);
    }
  } alarm;
  const Program program = twins("x = 4");
  const auto blocks = to_blocks(ctx, program, Encoding::LargeBlock, session.budget);
  const auto engine =
      make_cegar_engine(program, blocks.form, {}, detail::cegar_parts({defaults, *z3, *z3, &alarm}));
  std::optional<Result<Program>> result;
  int turns = 1;
  while (!session.budget.within(Seconds::max(), [&] { result = engine->check(); })) ASSERT_LT(++turns, 20);
  EXPECT_GT(turns, 1);
  const hone::Run run = blocks.lift.counterexample(std::get<Unsafe<hone::Run>>(*result).counterexample);
  EXPECT_EQ(validate(program, run).status, Certification::Status::Accepted);
}

TEST_F(Cegar, ALongCounterexampleIsWalkedWithoutASolver) {
  const Report report =
      verify(twins("x = 5000"), {{"domain", "expl"}, {"initprec", "allvars"}, {"refinement", "unsat-core"}});
  EXPECT_EQ(std::get<hone::Run>(report.evidence.value()).steps.size(), 5002);
  EXPECT_EQ(count("solver.z3.calls"), 0);
}

}  // namespace
}  // namespace hone
