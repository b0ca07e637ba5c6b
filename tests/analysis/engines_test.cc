// What sets each engine apart. The differential tests show that they are right.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/detail/expansion.h"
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
