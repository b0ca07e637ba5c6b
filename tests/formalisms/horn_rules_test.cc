#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/formalisms/support.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::HasSubstr;

constexpr const char* kCounter =
    R"((declare-rel P (Int) interval_relation) (declare-rel fail ()) (declare-var x Int)
    (rule (P 0) start) (rule (=> (and (P x) (< x 5)) (P (+ x 1))) |a step|)
)";

/// The file has no extension, so its content must tell the format.
Verdict verdict(const std::string& text) {
  Workbench bench;
  return bench.verify(read(bench.ctx, "m", text), {{"timeout", "20"}}).verdict;
}
Verdict counter(const std::string& text) { return verdict(kCounter + text); }
std::string refused_rules(const std::string& text) { return refusal("m.smt2", kCounter + text); }

TEST(HornRules, AReachableQueryIsUnsafe) {
  EXPECT_EQ(counter("(rule (=> (and (P x) (> x 5)) fail)) (query fail)"), Verdict::Safe);
  EXPECT_EQ(counter("(rule (=> (and (P x) (> x 4)) fail)) (query fail :print-certificate true)"),
            Verdict::Unsafe);
  EXPECT_EQ(counter("(query P)"), Verdict::Unsafe);
  EXPECT_EQ(counter("(query (P 6))"), Verdict::Safe);
  EXPECT_EQ(counter("(query (and (P x) (= (* 2 x) 6)) :engine spacer :print-answer true)"), Verdict::Unsafe);
  EXPECT_EQ(counter("(query (exists ((y Int)) (and (P y) (< y 0))))"), Verdict::Safe);
  EXPECT_EQ(counter("(query (P 6)) (query (P 5)) (query fail)"), Verdict::Unsafe);
}

TEST(HornRules, VariablesAreLocalToEachRule) {
  EXPECT_EQ(counter("(define-fun above ((y Int)) Bool (< x y)) (query (and (P x) (above 0)))"),
            Verdict::Safe);
  EXPECT_EQ(counter("(rule (forall ((x Bool)) (=> x fail))) (query fail)"), Verdict::Unsafe);
  EXPECT_EQ(counter("(rule (P x)) (query (P -7))"), Verdict::Unsafe);
}

TEST(HornRules, RealsAndBitVectorsWorkInBothDialects) {
  struct Case {
    std::string sort, start, next, unreachable, reachable;
  };
  for (const Case& c : {Case{"Real", "1", "(/ x 2)", "(<= x 0)", "(< x (/ 1 5))"},
                        Case{"(_ BitVec 4)", "#x0", "(bvadd x #x6)", "(= x #x3)", "(= x (_ bv2 4))"}}) {
    const std::string step = "(=> (P x) (P " + c.next + "))";
    for (const bool safe : {true, false}) {
      const std::string bad = "(and (P x) " + (safe ? c.unreachable : c.reachable) + ")";
      const std::string all = "(assert (forall ((x " + c.sort + ")) ";
      const Verdict expected = safe ? Verdict::Safe : Verdict::Unsafe;
      EXPECT_EQ(verdict(absl::StrCat("(declare-rel P (", c.sort, ")) (declare-var x ", c.sort, ") (rule (P ",
                                     c.start, ")) (rule ", step, ") (query ", bad, ")")),
                expected)
          << bad;
      EXPECT_EQ(verdict(absl::StrCat("(declare-fun P (", c.sort, ") Bool) (assert (P ", c.start, "))", all,
                                     step, "))", all, "(not ", bad, ")))")),
                expected)
          << bad;
    }
  }
}

TEST(HornRules, BadInputHasAPosition) {
  EXPECT_THAT(refused_rules("(check-sat)"), HasSubstr("3:12: error: expected (query ...)"));
  EXPECT_THAT(refused_rules("(query Q)"), HasSubstr("3:8: error: unknown name 'Q'"));
  EXPECT_THAT(refused_rules("(query P fail)"), HasSubstr("3:1: error: expected (query relation)"));
  EXPECT_THAT(refused_rules("(rule)"), HasSubstr("3:1: error: expected (rule formula)"));
  EXPECT_THAT(refused_rules("(rule x)"), HasSubstr("3:7: error: expected a term of sort Bool"));
  EXPECT_THAT(refused_rules("(rule (=> (not (P x)) fail))"),
              HasSubstr("3:1: error: this is not a Horn clause"));
  EXPECT_THAT(refused_rules("(declare-rel Q Int)"), HasSubstr("3:16: error: expected a list of sorts"));
  EXPECT_THAT(refused_rules("(declare-var x Bool)"), HasSubstr("3:14: error: 'x' is declared already"));
  EXPECT_THAT(refused_rules("(declare-var y)"), HasSubstr("3:1: error: expected (declare-var name sort)"));
}

TEST(HornRules, WhatSolversReadDifferentlyIsUnsupported) {
  EXPECT_EQ(refused_rules("(query (not (P 1)))"), "unsupported: a negated relation in a query at 3:1");
  EXPECT_EQ(refused_rules("(query fail) (rule fail)"), "unsupported: a rule after a query at 3:14");
  EXPECT_THAT(refused_rules("(assert (P 9)) (query fail)"),
              HasSubstr("unsupported: an assertion beside rules"));
  EXPECT_THAT(refused_rules("(assert (P x))"), HasSubstr("unsupported: the rule variable 'x'"));
  EXPECT_THAT(refused_rules("(declare-const b Bool) (query b)"),
              HasSubstr("unsupported: the uninterpreted function 'b'"));
  EXPECT_THAT(refused_rules("(rule fail once 1)"), HasSubstr("unsupported: a bound"));
}

}  // namespace
}  // namespace hone::test
