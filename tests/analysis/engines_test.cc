// What sets each engine apart. The differential tests show that they are right.

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/expansion.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

class Engines : public testing::Test, public Workbench {
 public:
  template <class Counterexample = hone::Run>
  void expect_accelerated(const Form& form, std::size_t least_steps, std::size_t most_written) {
    const Report report = verify(form, {{"engine", "accel"}, {"timeout", "20"}});
    ASSERT_TRUE(report.certified) << report.reason;
    const auto& found = std::get<Counterexample>(report.evidence.value());
    EXPECT_GE(detail::expanded_count(found.steps.size(), found.repetitions), least_steps);
    EXPECT_LE(found.steps.size(), most_written);
  }

  Program loop(const std::string& body, const std::string& bad) {
    return cfa(
        "var x : int  var y : int  init loc a  loc l  error loc e  a -> l { x := 0  y := 0 }  l -> l {" +
        body + "}  l -> e { assume " + bad + "}");
  }

  std::uint64_t take_count(const char* name) { return std::exchange(session.stats.counts[name], 0); }
};

TEST_F(Engines, AccelerationWritesFewStepsOfALongRunInEachForm) {
  expect_accelerated(loop("x := x + 1  y := y + 2", "y = 200000"), 100'000, 12);
  expect_accelerated(sts("var x : int  initial x = 0  transition x' = x + 1", "x < 100000"), 100'000, 12);
  expect_accelerated<HornSystem::Counterexample>(horn(R"((declare-fun p (Int) Bool) (assert (p 0))
      (assert (forall ((n Int)) (=> (p n) (p (+ n 3))))) (assert (=> (p 300000) false)))"),
                                                 100'000, 12);
}

TEST_F(Engines, AccelerationTakesANestedLoop) {
  expect_accelerated(cfa(R"(var i : int  var j : int  init loc a  loc outer  loc inner  error loc e
      a -> outer { i := 0 }  outer -> inner { j := 0 }  inner -> inner { assume j < 1000  j := j + 1 }
      inner -> outer { assume j >= 1000  i := i + 1 }  outer -> e { assume i = 100 })"),
                     100'000, 1000);
}

TEST_F(Engines, AccelerationTakesAQuadraticLoop) {
  expect_accelerated(loop("x := x + 1  y := y + x", "x = 100000 and y > x"), 100'000, 12);
}

TEST_F(Engines, AccelerationWritesTheChoicesOfABranchThatDoesNotMatter) {
  Program program = loop("", "x = 1000");
  const Term x = program.variables[0].term;
  const Term y = program.variables[1].term;
  program.edges[1].statement =
      Stmt::sequence({Stmt::branch(formula("(< x 500)"), Stmt::havoc(y), {}), Stmt::assign(y, ctx.integer(0)),
                      Stmt::assign(x, term("(+ x 1)"))});
  expect_accelerated(program, 1000, 20);
}

TEST_F(Engines, SimulationWritesFewStepsOfALongRunThatNoPolynomialDescribes) {
  const Program program = loop("x := x + 1  y := (3 * y + x) mod 7", "x = 200000");
  const Report report = verify(program, {{"engine", "simulate"}, {"timeout", "20"}});
  ASSERT_TRUE(report.certified) << report.reason;
  const auto& run = std::get<hone::Run>(report.evidence.value());
  EXPECT_EQ(detail::expanded_count(run.steps.size(), run.repetitions), 200'002);
  EXPECT_LE(run.steps.size(), 4);
}

TEST_F(Engines, SimulationLeapsOverPhasesAndOverShortInnerLoops) {
  const Program phases =
      loop("assume x < 9000000000  x := x + (if x < 70001 then 1 else 2)", "x = 9000000001");
  const Program nested = cfa(R"(var i : int  var j : int  init loc a  loc outer  loc inner  error loc e
      a -> outer { i := 0 }  outer -> inner { assume i < 5000000000  j := 0 }  outer -> e { assume i >= 5000000000 }
      inner -> inner { assume j < 10  j := j + 1 }  inner -> outer { assume j >= 10  i := i + 1 })");
  for (const Program& program : {phases, nested}) {
    const Report report = verify(program, {{"engine", "simulate"}, {"timeout", "60"}});
    ASSERT_TRUE(report.certified) << report.reason;
    const auto& run = std::get<hone::Run>(report.evidence.value());
    EXPECT_GT(detail::expanded_count(run.steps.size(), run.repetitions), 4'000'000'000);
  }
}

TEST_F(Engines, SimulationOpensALockDigitByDigit) {
  std::string lock = "var x : int  init loc l0  error loc l12";
  for (int i = 0; i < 12; ++i) {
    const std::string next = "l" + std::to_string(i + 1);
    absl::StrAppend(&lock, i < 11 ? " loc " + next : "", " loc m", next, " l", i, " -> m", next,
                    " { havoc x } m", next, " -> ", next, " { assume x = ", 1000 + (37 * i), " }");
  }
  EXPECT_EQ(verify(cfa(lock), {{"engine", "simulate"}, {"timeout", "20"}}).verdict, Verdict::Unsafe);
}

TEST_F(Engines, SimulationStartsWhereTheModelDemandsAndTakesEachForm) {
  const Options options{{"engine", "simulate"}, {"timeout", "20"}};
  const auto counter =
      sts("var x : int  var y : int  initial x = 123456 and y = x + 7  transition x' = x + 1 and y' = y",
          "x < y + 1000");
  EXPECT_TRUE(verify(counter, options).certified);
  const HornSystem squares = horn(R"((declare-fun p (Int Int) Bool) (assert (p 0 2))
      (assert (forall ((n Int) (m Int)) (=> (p n m) (p (+ n 1) (mod (* m m) 1009)))))
      (assert (forall ((m Int)) (=> (p 600 m) false))))");
  EXPECT_TRUE(verify(squares, options).certified);
}

TEST_F(Engines, SimulationGivesUpOnNumbersThatExplode) {
  const Report report =
      verify(loop("x := x * x + 2", "x < 0"), {{"engine", "simulate"}, {"max-depth", "100"}});
  EXPECT_THAT(report.reason, testing::HasSubstr("found nothing new"));
}

TEST_F(Engines, TrackedWritesLetADomainOfValuesSeeMemory) {
  const Program program =
      cfa(R"(var m : [int] -> int  var p : int  var i : int  init loc a  loc l  error loc e
      a -> l { m := m[p <- 5]  m := m[p + 1 <- 0] }  l -> l { havoc i  m := m[p + 2 <- i] }
      l -> e { assume m[p] = m[p + 1] })");
  const auto verdict = [&](const char* tracking) {
    return verify(program, {{"domain", "expl"},
                            {"refinement", "unsat-core"},
                            {"maxenum", "2"},
                            {"track-pointers", tracking}})
        .verdict;
  };
  EXPECT_EQ(verdict("off"), Verdict::Unknown);
  EXPECT_EQ(verdict("on"), Verdict::Safe);
}

TEST_F(Engines, TrackedWritesFallToOnesThatMayAlias) {
  for (const char* change : {"havoc i  m := m[i <- 0]", "p := p + 1", "havoc m"}) {
    const Program program =
        cfa(std::string("var m : [int] -> int  var p : int  var i : int  init loc a  loc l  error loc e") +
            " a -> l { m := m[p <- 5] }  l -> l { " + change + " }  l -> e { assume m[p] = 0 }");
    const Report report = verify(program, {{"domain", "pred-cart"}, {"track-pointers", "on"}});
    EXPECT_EQ(report.verdict, Verdict::Unsafe) << change;
    EXPECT_THAT(report.rejections, testing::IsEmpty()) << change;
  }
}

TEST_F(Engines, ArrayCellsDoNotCountUpToAConstantSize) {
  const Program program =
      cfa(R"(var m : [int] -> int  var i : int  init loc a  loc fill  loc test  error loc e
      a -> fill { i := 0 }  fill -> fill { assume i < 100000  m := m[i <- i]  i := i + 1 }
      fill -> test { assume i >= 100000  i := 0 }  test -> test { assume i < 100000  i := i + 1 }
      test -> e { assume i < 100000 and m[i] /= i })");
  const Report report = verify(program, {{"engine", "pdr"}, {"array-cells", "on"}, {"timeout", "20"}});
  EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
  EXPECT_TRUE(report.certified);
}

TEST_F(Engines, AConjectureEndsAPdrSearchThatWouldCount) {
  const Program program = cfa(R"(var x : int  var y : int  init loc a  loc l  error loc e
      a -> l { assume x <= 20  y := 2 * x }  l -> l { x := x - 1  y := y - 2 }  l -> e { assume x = 0 and y > 0 })");
  const auto lemmas = [&](const char* conjectures) {
    const Options options{{"engine", "pdr"},
                          {"guess-invariants", "off"},
                          {"simplify", "arguments"},
                          {"reverse", "off"},
                          {"array-cells", "off"},
                          {"pdr-interpolation", "off"},
                          {"pdr-conjectures", conjectures}};
    EXPECT_EQ(verify(program, options).verdict, Verdict::Safe);
    return take_count("pdr.lemmas");
  };
  EXPECT_GT(lemmas("off"), 100);
  EXPECT_EQ(take_count("pdr.conjectures"), 0);
  EXPECT_LT(lemmas("on"), 20);
  EXPECT_GT(take_count("pdr.conjectures"), 0);
}

TEST_F(Engines, CegarTakesClausesThatOnlyGuessingMakesLinear) {
  const HornSystem system = horn(R"((declare-fun p (Int) Bool) (assert (p 0))
      (assert (forall ((a Int) (b Int)) (=> (and (p a) (p b) (< a 0)) (p (+ a b))))) (assert (=> (p 1) false)))");
  const Report report =
      verify(system, {{"domain", "pred-cart"}, {"simplify", "none"}, {"guess-invariants", "on"}});
  EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
}

TEST_F(Engines, PostconditionsAlongADerivationSpeakOfOnePredicateEach) {
  const HornSystem system = horn(R"((declare-fun p (Int) Bool) (declare-fun q (Int) Bool) (assert (p 3))
      (assert (forall ((a Int) (b Int)) (=> (and (p a) (p b)) (q (+ a b))))) (assert (=> (q 5) false)))");
  for (const char* engine : {"cegar", "ic3ia"}) {
    const Report report = verify(system, {{"engine", engine},
                                          {"domain", "pred-cart"},
                                          {"refinement", "nwt-sp"},
                                          {"simplify", "none"},
                                          {"guess-invariants", "off"}});
    EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
  }
}

TEST_F(Engines, ADerivationThatNoPrecisionRulesOutEndsInNoProgress) {
  const HornSystem system = horn(R"((declare-fun p (Int Int) Bool) (assert (forall ((a Int)) (p a (+ a 1))))
      (assert (forall ((a Int) (b Int)) (=> (and (p a a) (p b b)) false))))");
  const Report report = verify(
      system, {{"domain", "interval"}, {"simplify", "none"}, {"guess-invariants", "off"}, {"timeout", "20"}});
  EXPECT_THAT(report.reason, testing::HasSubstr("keeps coming back"));
}

TEST_F(Engines, MaxDepthBoundsTheUnrolling) {
  const Program program = loop("x := 2 * x + 1", "x = 1023");
  for (const char* engine : {"bmc", "kind", "imc", "accel"}) {
    EXPECT_EQ(verify(program, {{"engine", engine}, {"max-depth", "3"}}).reason, "no verdict within 3 steps")
        << engine;
  }
  EXPECT_EQ(verify(program, {{"engine", "bmc"}, {"max-depth", "11"}}).verdict, Verdict::Unknown);
  EXPECT_EQ(verify(program, {{"engine", "bmc"}, {"max-depth", "12"}}).verdict, Verdict::Unsafe);
}

}  // namespace
}  // namespace hone::test
