#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/core/passes/conversions.h"
#include "hone/solver/backends/z3.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

constexpr const char* kFibonacci =
    R"((declare-rel F (Int Int)) (declare-var n Int) (declare-var a Int) (declare-var b Int)
    (rule (F 0 0)) (rule (F 1 1)) (rule (=> (and (> n 1) (F (- n 1) a) (F (- n 2) b)) (F n (+ a b)))))";

class Spacer : public testing::Test, public Workbench {
 public:
  HornSystem clauses(const std::string& text) {
    return std::get<HornSystem>(read_model(ctx, {"m.smt2", text}));
  }

  /// The verdict, whose evidence must pass the certifier.
  bool is_safe(const HornSystem& system) {
    const Budget::Narrowed limit(session.budget, Seconds(20));
    const Evidence evidence =
        std::visit([](const auto& found) { return Evidence(found); }, solve_with_spacer(session, system));
    const Certification outcome = validate(system, evidence);
    EXPECT_EQ(outcome.status, Certification::Status::Accepted) << outcome.detail;
    return is_invariant(evidence);
  }
  bool is_safe(const std::string& text) { return is_safe(clauses(text)); }
};

TEST_F(Spacer, AgreesWithBruteForce) {
  const int rounds = test_rounds(30);
  int answered = 0;
  for (int i = 0; i < rounds; ++i) {
    SCOPED_TRACE(i);
    const Program program = random_program(i);
    try {
      // Spacer diverges on a few.
      session.budget.within(Seconds(2), [&] {
        EXPECT_NE(is_safe(to_horn_system(ctx, program, session.budget).form),
                  detail::can_reach_error(ctx, program));
        ++answered;
      });
    } catch (const Unsupported& unsupported) {
      EXPECT_THAT(unsupported.what(), testing::ContainsRegex("non-linear|gives up"));
    }
  }
  EXPECT_GT(answered, rounds / 2);
}

TEST_F(Spacer, SharesTheFactsOfANonLinearDerivation) {
  EXPECT_TRUE(is_safe(absl::StrCat(kFibonacci, "(query (and (F n a) (< a 0)))")));
  const HornSystem system = clauses(absl::StrCat(kFibonacci, "(query (F 10 55))"));
  EXPECT_FALSE(is_safe(system));
  EXPECT_EQ(std::get<HornSystem::Counterexample>(solve_with_spacer(session, system)).steps.size(), 12);
}

TEST_F(Spacer, TakesEachTheory) {
  struct Case {
    std::string sort, start, next, unreachable, reachable;
  };
  for (const Case& c : {Case{"Real", "1", "(+ x 0.5)", "(< x 1)", "(= x 2.5)"},
                        Case{"Bool", "false", "(and x x)", "x", "(not x)"},
                        Case{"(_ BitVec 4)", "#x0", "(bvadd x #x6)", "(= x #x3)", "(= x #x2)"},
                        Case{"(Array Int Int)", "(store x 0 0)", "(store x 0 (+ (select x 0) 1))",
                             "(< (select x 0) 0)", "(= (select x 0) 2 (select x 7))"}}) {
    const std::string rules = absl::StrCat("(declare-rel P (", c.sort, ")) (declare-var x ", c.sort,
                                           ") (rule (P ", c.start, ")) (rule (=> (P x) (P ", c.next, ")))");
    EXPECT_TRUE(is_safe(rules + "(query (and (P x) " + c.unreachable + "))")) << c.sort;
    EXPECT_FALSE(is_safe(rules + "(query (and (P x) " + c.reachable + "))")) << c.sort;
  }
}

TEST_F(Spacer, FindsAQuantifiedInvariant) {
  EXPECT_TRUE(is_safe(R"((declare-rel P ((Array Int Int) Int Int)) (declare-var a (Array Int Int))
      (declare-var i Int) (declare-var j Int) (declare-var n Int) (rule (P a 0 n))
      (rule (=> (and (P a i n) (< i n)) (P (store a i 0) (+ i 1) n)))
      (query (and (P a i n) (<= 0 j) (< j n) (<= n i) (< (select a j) 0))))"));
}

TEST_F(Spacer, CoversWhatZ3DropsBeforeItSearches) {
  const std::string start =
      "(declare-rel P (Int)) (declare-rel Q (Int Int)) (declare-rel R ()) (declare-var x Int)";
  EXPECT_TRUE(is_safe("(declare-fun P (Int) Bool) (assert (P 1))"));
  EXPECT_TRUE(is_safe(start + "(rule (P 1)) (rule (=> (P x) (Q x x))) (query R)"));
  EXPECT_TRUE(is_safe(start + "(rule (P 1)) (rule (=> (and (P x) (Q x x)) R)) (query R)"));
  EXPECT_TRUE(is_safe(start + "(rule (P x)) (rule (=> (P x) (Q x 1))) (query (Q x 2))"));
  EXPECT_TRUE(is_safe(start + "(rule (P 1)) (rule (=> (and (P x) (< x x)) R)) (query R)"));
  EXPECT_FALSE(is_safe(start + "(rule (P x)) (rule R) (query (and (P 1) R (P 2) (P (+ 1 1))))"));
  EXPECT_FALSE(is_safe(start + "(query (< x 0))"));
}

TEST_F(Spacer, RefusesWhatDoesNotSuitIt) {
  for (const char* formula : {"(forall ((f Float32)) (fp.isNaN f))", "(= (div 1 0) 0)",
                              "(forall ((x Int)) (< (* x x) 5))", "(exists ((x Int)) (< x 5))"}) {
    EXPECT_THROW(solve_with_spacer(session, clauses(absl::StrCat("(assert ", formula, ")"))), Unsupported)
        << formula;
  }
}

TEST_F(Spacer, StopsWhenTheBudgetEnds) {
  const HornSystem endless = clauses(absl::StrCat(kFibonacci, "(query (F 100000 a))"));
  for (int ms = 1; ms < test_rounds(80); ms += 7) {
    const Budget::Narrowed limit(session.budget, Seconds(ms / 1000.0));
    EXPECT_THROW(solve_with_spacer(session, endless), Interrupted);
  }
}

TEST_F(Spacer, StopsInsideOneLongCheck) {
  const HornSystem factors = clauses(R"((declare-var a (_ BitVec 64)) (declare-var b (_ BitVec 64))
      (query (= (bvmul ((_ zero_extend 64) a) ((_ zero_extend 64) b)) (_ bv42535295865117307778430344311653531707 128))))");
  const Budget::Narrowed limit(session.budget, Seconds(0.05));
  EXPECT_THROW(solve_with_spacer(session, factors), Interrupted);
}

}  // namespace
}  // namespace hone::test
