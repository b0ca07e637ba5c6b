#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/core/print.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr const char* kPredicates =
    "(declare-fun P (Int) Bool) (declare-fun Q (Int) Bool) (declare-const R Bool)\n";

HornSystem read_horn(Context& ctx, const std::string& text) {
  return std::get<HornSystem>(read(ctx, "m.smt2", kPredicates + text));
}
std::string refused_clauses(const std::string& text) { return refusal("m.smt2", kPredicates + text); }

/// Each as `head :- body | constraint`.
std::vector<std::string> clauses(const std::string& formula, const std::string& definitions = "") {
  Context ctx;
  const HornSystem system = read_horn(ctx, definitions + "(assert " + formula + ")");
  const auto append = [&](std::string* out, const HornSystem::Application& application) {
    *out += system.predicates[application.predicate].name;
    for (const Term argument : application.arguments) *out += "(" + to_text(ctx, argument) + ")";
  };
  std::vector<std::string> texts;
  for (const HornSystem::Clause& clause : system.clauses) {
    std::string head = clause.head ? "" : "false";
    if (clause.head) append(&head, *clause.head);
    texts.push_back(head + " :- " + absl::StrJoin(clause.body, ", ", append) + " | " +
                    to_text(ctx, clause.constraint));
  }
  return texts;
}

/// The truth of a closed formula: asserting its negation lets `false` be derived at once.
bool holds(const std::string& formula, const std::string& definitions = "") {
  Context ctx;
  const HornSystem system = read_horn(ctx, definitions + "(assert (not " + formula + "))");
  return !replay(ctx, system, {{}, {{0, {}, {}}}});
}

TEST(Horn, OperatorsMeanWhatTheStandardSays) {
  for (const char* formula : {
           "(= (div (- 7) 2) (- 4))",
           "(= (div 7 (- 2)) -3)",
           "(= (mod (- 7) (- 2)) 1)",
           "(= (div 100 5 2) 10)",
           "(= (rem 7 (- 2)) (- 1))",
           "(= (rem (- 7) 2) 1)",
           "(= (- 10 3 2) (abs (- 5)) (+ 5) (* 5 1 1))",
           "(< 1 2 3)",
           "(not (< 1 3 2))",
           "(>= 3 3 2)",
           "(not (> 3 3))",
           "(distinct 1 2 3)",
           "(not (distinct 1 2 1))",
           "(=> false true false)",
           "(not (=> true true false))",
           "(xor true true true)",
           "(and)",
           "(not (or))",
           "(= (/ 1 4) 0.25)",
           "(= (+ 1 0.5) (ite true 1.5 2))",
           "(= (to_int (- 1.5)) (- 2))",
           "(is_int 2.0)",
           "((_ divisible 3) 9)",
           "(not ((_ divisible 3) 10))",
           "(! true :named a :weight 2)",
           "(bvugt #xff #x01)",
           "(bvsgt #x01 #xff)",
           "(bvuge #b1 #b1)",
           "(not (bvsge #b10 #b01))",
           "(= (bvadd #x1 #x2 #xf) (_ bv2 4))",
           "(= (bvnand #b1100 #b1010) #b0111)",
           "(= (bvnor #b1100 #b1010) #b0001)",
           "(= (bvxnor #b1100 #b1010) #b1001)",
           "(= (bvcomp #x1 #x1) #b1)",
           "(= (bvcomp #x1 #x2) #b0)",
           "(= ((_ rotate_left 6) #b10010) #b00101)",
           "(= ((_ rotate_right 1) #b10010) #b01001)",
           "(= ((_ rotate_left 0) #b1) #b1)",
           "(= ((_ repeat 3) #b10) (concat #b1 #b01 #b010))",
           "(= ((_ extract 2 1) #b0100) #b10)",
           "(= ((_ sign_extend 2) #b10) #xe)",
           "(= (bv2nat ((_ int2bv 4) 19)) 3)",
           "(= ((_ to_fp 8 24) RNE 1.5) ((_ to_fp 8 24) #x3fc00000) (fp #b0 #x7f #b10000000000000000000000))",
           "(= ((_ to_fp 8 24) roundTowardZero 0.1) ((_ to_fp 8 24) #x3dcccccc))",
           "(= ((_ to_fp 5 11) RNE #xff) (fp.neg ((_ to_fp 5 11) RNE ((_ to_fp_unsigned 8 24) RNE #x01))))",
           "(fp.gt (_ +oo 5 11) (_ +zero 5 11) (_ -oo 5 11))",
           "(fp.geq (_ -zero 5 11) (_ +zero 5 11))",
           "(distinct (_ -zero 5 11) (_ +zero 5 11))",
           "(not (fp.isPositive (_ NaN 5 11)))",
           "(= (select (store ((as const (Array Int Real)) 7) 1 2) 1) 2.0)",
           "(let ((x 1) (y 2)) (let ((x y) (y x)) (and (= |x| 2) (= y 1))))",
           "(let ((|a b;| 1) (abs -1)) (= |a b;| (abs abs)))",
       }) {
    EXPECT_TRUE(holds(formula)) << formula;
  }
  EXPECT_FALSE(holds("(= 1 2)"));
}

TEST(Horn, DefinitionsAreExpanded) {
  EXPECT_TRUE(holds("(= (twice (twice one)) 4)",
                    "(define-const one Int 1) (define-fun twice ((one Real)) Real (+ one one))"));
  EXPECT_TRUE(holds("(select ((as const (Bag Byte)) true) #x00)",
                    "(define-sort Byte () (_ BitVec 8)) (define-sort Bag (T) (Array T Bool))"));
  EXPECT_THAT(clauses("(=> (and (below 1) (below 2)) R)",
                      "(define-fun below ((x Int)) Bool (exists ((y Int)) (and (P y) (< y x))))"),
              ElementsAre("R :- P(y), P(y#2) | y < 1 and y#2 < 2"));
}

TEST(Horn, DivisionByZeroIsAnArbitraryFunctionOfTheDividend) {
  Context ctx;
  const HornSystem system =
      read_horn(ctx, "(assert (not (= (div 1 0) 42))) (assert (= (div 1 0) (div 1 (- 1 1))))");
  ASSERT_EQ(system.constants.size(), 1);
  EXPECT_EQ(replay(ctx, system, {{Value::filled(42)}, {{0, {}, {}}}}), std::nullopt);
  EXPECT_NE(replay(ctx, system, {{Value::filled(42)}, {{1, {}, {}}}}), std::nullopt);
}

TEST(Horn, EverySpellingOfAClauseIsTheSameClause) {
  for (const char* formula : {
           "(forall ((x Int) (y Int)) (=> (and (P x) (< x y)) (Q y)))",
           "(forall ((x Int)) (=> (P x) (forall ((y Int)) (=> (< x y) (Q y)))))",
           "(forall ((x Int) (y Int)) (or (not (P x)) (not (< x y)) (Q y)))",
           "(not (exists ((x Int) (y Int)) (and (P x) (< x y) (not (Q y)))))",
           "(forall ((y Int)) (=> (exists ((x Int)) (and (P x) (< x y))) (Q y)))",
           "(forall ((x Int) (y Int)) (let ((p (P x)) (q (let ((z y)) (Q z)))) (! (=> p (< x y) q) :qid a)))",
           "(forall ((x Int) (y Int)) (=> (= (P x) true) (< x y) (Q y)))",
       }) {
    EXPECT_THAT(clauses(formula), ElementsAre("Q(y) :- P(x) | x < y")) << formula;
  }
}

TEST(Horn, ReadsFactsQueriesAndNonLinearClauses) {
  EXPECT_THAT(clauses("(and R (P (+ 1 2)) (not (Q 0)))"),
              ElementsAre("R :-  | true", "P(1 + 2) :-  | true", "false :- Q(0) | true"));
  EXPECT_THAT(clauses("(forall ((x Int)) (=> (P x) (< x 5)))"), ElementsAre("false :- P(x) | x >= 5"));
  EXPECT_THAT(clauses("(forall ((x Int)) (not (P x)))"), ElementsAre("false :- P(x) | true"));
  EXPECT_THAT(clauses("(=> (and (P 1) (Q 2) R) (P 3))"), ElementsAre("P(3) :- P(1), Q(2), R | true"));
}

TEST(Horn, SplitsOnlyDisjunctionsThatHoldAPredicate) {
  EXPECT_THAT(clauses("(forall ((x Int)) (=> (or (P x) (< x 0) (< 9 x)) (Q x)))"),
              ElementsAre("Q(x) :- P(x) | true", "Q(x) :-  | x < 0 or 9 < x"));
  EXPECT_THAT(clauses("(forall ((b Bool)) (ite b (P 1) (Q 2)))"),
              UnorderedElementsAre("P(1) :-  | b", "Q(2) :-  | not b"));
  EXPECT_THAT(clauses("(= (P 1) (Q 2))"), UnorderedElementsAre("Q(2) :- P(1) | true", "P(1) :- Q(2) | true"));
  EXPECT_THAT(clauses("(forall ((b Bool)) (xor b R))"),
              UnorderedElementsAre("R :-  | not b", "false :- R | b"));
  std::string body;
  for (int i = 0; i < 30; ++i) body += "(or (P " + std::to_string(i) + ") (Q " + std::to_string(i) + "))";
  EXPECT_THAT(refused_clauses("(assert (=> (and " + body + ") R))"),
              HasSubstr("unsupported: an assertion that multiplies out"));
}

TEST(Horn, KeepsAQuantifierThatIsNotExistential) {
  EXPECT_THAT(clauses("(=> (forall ((y Int)) (exists ((z Int)) (< y z))) R)"),
              ElementsAre(HasSubstr("forall (y : Int) (exists")));
  Context ctx;
  const HornSystem both =
      read_horn(ctx, "(assert (let ((e (exists ((y Bool)) y))) (=> (and e (not e)) false)))");
  EXPECT_TRUE(both.clauses[0].variables.empty());
}

TEST(Horn, BadInputHasAPosition) {
  EXPECT_THAT(refused_clauses(" (assert (or (P 1) (Q 1)))"),
              HasSubstr("m.smt2:2:2: error: this is not a Horn clause: it has two heads"));

  EXPECT_THAT(refused_clauses("(assert (P (ite R 1 2)))"),
              HasSubstr("2:1: error: this is not a Horn clause"));
  EXPECT_THAT(refused_clauses("(assert (< (ite R 1 2) 2))"),
              HasSubstr("2:1: error: this is not a Horn clause"));
  EXPECT_THAT(refused_clauses("(assert (P y))"), HasSubstr("2:12: error: unknown name 'y'"));
  EXPECT_THAT(refused_clauses("(assert (P true))"), HasSubstr("2:10: error: argument 1 of 'P' must be Int"));
  EXPECT_THAT(refused_clauses("(assert (P 1 2))"), HasSubstr("2:10: error: wrong number of arguments"));
  EXPECT_THAT(refused_clauses("(assert (P (+ 1 true)))"),
              HasSubstr("2:12: error: '+' does not apply to Int, Bool"));
  EXPECT_THAT(refused_clauses("(assert 1)"), HasSubstr("2:9: error: expected a term of sort Bool"));
  EXPECT_THAT(refused_clauses("(assert (P 1x))"), HasSubstr("2:12: error: malformed number"));
  EXPECT_THAT(refused_clauses("(assert (P 1)"), HasSubstr("2:1: error: this '(' is never closed"));
  EXPECT_THAT(refused_clauses("(assert R))"), HasSubstr("2:11: error: this ')' closes nothing"));
  EXPECT_THAT(refused_clauses("(declare-fun P () Bool)"), HasSubstr("2:14: error: 'P' is declared already"));
  EXPECT_THAT(refused_clauses("(declare-fun S ((_ BitVec 0)) Bool)"),
              HasSubstr("2:17: error: a bit-vector has"));
  EXPECT_THAT(refused_clauses("(asert R)"), HasSubstr("2:2: error: unknown command"));
}

TEST(Horn, NamesWhatItDoesNotSupport) {
  EXPECT_EQ(refused_clauses("(push 1)"), "unsupported: incremental scripts (push) at 2:2");
  EXPECT_EQ(refused_clauses("(declare-fun f (Int) Int) (assert (P (f 1)))"),
            "unsupported: the uninterpreted function 'f' at 2:39");
  EXPECT_EQ(refused_clauses("(declare-fun S (String) Bool)"), "unsupported: the sort String at 2:17");
  EXPECT_THAT(refused_clauses("(declare-sort U 0)"), HasSubstr("unsupported: uninterpreted sorts"));
  EXPECT_THAT(refused_clauses("(check-sat) (assert R)"),
              HasSubstr("unsupported: an assertion after check-sat"));
  EXPECT_EQ(refused_clauses("(set-info :a \"x\"\")\") (check-sat) (get-model) (exit) ((("), "accepted");
}

TEST(Horn, DepthAndSharingCostNothing) {
  constexpr std::size_t depth = 100'000;
  EXPECT_TRUE(holds("(= 100000 " + repeated("(+ 1 ", depth) + "0" + repeated(")", depth + 1)));
  EXPECT_THAT(clauses("(let ((p R)) " + repeated("(let ((p (and p p))) ", depth) + "(=> p (P 1))" +
                      repeated(")", depth + 1)),
              ElementsAre("P(1) :- R | true"));
  EXPECT_THAT(clauses(repeated("(forall ((x Int)) (=> R ", depth / 2) + "(P x)" + repeated(")", depth)),
              ElementsAre("P(x) :- R | true"));
  EXPECT_THAT(refused_clauses("(declare-fun S (" + repeated("(Array Int ", depth) + "Int" +
                              repeated(")", depth) + ") Bool)"),
              HasSubstr("nest at most"));
}

}  // namespace
}  // namespace hone::test
