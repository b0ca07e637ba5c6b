// Horn clauses over datatypes, from the text to the stored evidence.

#include "hone/core/datatypes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/formalisms/horn_writer.h"
#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/process.h"

namespace hone {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kList = "(declare-datatype List ((nil) (cons (head Int) (tail List)))) ";

class DatatypeClauses : public testing::Test, public test::Workbench {
 public:
  Form script(const std::string& text) { return read_model(ctx, Source("m.smt2", text)); }
  Verdict decide(const std::string& text, const Options& options = {}) {
    return stored_verdict(*this, script(text), options);
  }
  /// `unsafe` if the formula holds for some values of the variables.
  Verdict can_hold(const std::string& declarations, const std::string& variables,
                   const std::string& formula) {
    return decide(declarations + "(assert (forall (" + variables + ") (not " + formula + ")))",
                  {{"engine", "pdr"}});
  }
};

TEST_F(DatatypeClauses, RecordsAndChoicesInArraysAreSplit) {
  const auto heap = [](const char* least) {
    return std::string(R"(
      (declare-datatypes ((Cell 0) (Node 0)) (((free) (used (node Node))) ((pair (key Int) (next Int)))))
      (declare-fun inv ((Array Int Cell) Int) Bool)
      (assert (inv (store ((as const (Array Int Cell)) free) 0 (used (pair 1 0))) 1))
      (assert (forall ((h (Array Int Cell)) (n Int)) (=> (inv h n) (inv (store h n (used (pair 0 0))) (+ n 1)))))
      (assert (forall ((h (Array Int Cell)) (n Int))
        (=> (and (inv h n) (> n 2)) (and ((_ is used) (select h 0)) (>= (key (node (select h 0))) )") +
           least + ")))))";
  };
  EXPECT_EQ(decide(heap("1")), Verdict::Safe);
  EXPECT_EQ(decide(heap("2")), Verdict::Unsafe);
}

TEST_F(DatatypeClauses, ListsAreProvedByMeasuresAndRefutedWhole) {
  std::string text = test::read_file(HONE_SOURCE_DIR "/examples/models/append.smt2");
  EXPECT_EQ(decide(text, {{"engine", "pdr"}, {"measures", "size"}}), Verdict::Safe);
  text.replace(text.find("(= c (+ a b))"), 13, "(< c 3)");
  EXPECT_EQ(decide(text, {{"engine", "pdr"}, {"measures", "size"}}), Verdict::Unknown);
  for (const char* engine : {"pdr", "z3-spacer", "cegar"})
    EXPECT_EQ(decide(text, {{"engine", engine}}), Verdict::Unsafe) << engine;
}

TEST_F(DatatypeClauses, ATreeIsNoDeeperThanItIsLarge) {
  EXPECT_EQ(decide(R"((declare-datatype Tree ((leaf) (fork (left Tree) (right Tree))))
    (declare-fun height (Tree Int) Bool) (assert (height leaf 0))
    (assert (forall ((l Tree) (r Tree) (a Int) (b Int))
      (=> (and (height l a) (height r b)) (height (fork l r) (+ 1 (ite (< a b) b a))))))
    (assert (forall ((t Tree) (a Int) (b Int)) (=> (and (height t a) (height t b)) (= a b)))))",
                   {{"engine", "pdr"}, {"measures", "depth"}, {"guess-invariants", "on"}}),
            Verdict::Safe);
}

TEST_F(DatatypeClauses, AWrongMeasureIsRejected) {
  const Form form = script(kList + std::string(R"((declare-fun length (List Int) Bool) (assert (length nil 0))
    (assert (forall ((x Int) (l List) (n Int)) (=> (length l n) (length (cons x l) (+ n 1)))))
    (assert (forall ((l List) (n Int)) (=> (length l n) (>= n 0)))))"));
  const std::vector<Term>& parameters = std::get<HornSystem>(form).predicates[0].parameters;
  const auto claim = [&](Measure measure) {
    return HornSystem::Invariant{{ctx.eq(measure_of(ctx, parameters[0], measure), parameters[1])}};
  };
  EXPECT_EQ(judge(form, claim(Measure::Size)), "accepted");
  EXPECT_NE(validate(form, claim(Measure::Sum)).status, Certification::Status::Accepted);
}

TEST_F(DatatypeClauses, ASelectorOfAnotherConstructorIsOpen) {
  EXPECT_EQ(can_hold(kList, "(l List)", "(and (= l nil) (distinct (head l) (head l)))"), Verdict::Safe);
  EXPECT_EQ(can_hold(kList, "(l List) (n Int)", "(and (= l nil) (= (head l) n))"), Verdict::Unsafe);
  for (const char* value : {"0", "1"})
    EXPECT_EQ(can_hold(kList, "(l List)", std::string("(and (= l nil) (= (head l) ") + value + "))"),
              Verdict::Unknown);
}

TEST_F(DatatypeClauses, ParametersMatchesAndTheOlderSyntax) {
  for (const char* declaration :
       {"(declare-datatypes ((Seq 1)) ((par (T) ((end) (more (first T) (rest (Seq T)))))))",
        "(declare-datatypes (T) ((Seq end (more (first T) (rest Seq)))))"}) {
    const std::string variables = "(s (Seq Int)) (b (Seq Bool))";
    EXPECT_EQ(
        can_hold(
            declaration, variables,
            "(and (is-more b) (match s ((end false) ((more x r) (and (= x 3) (= r (as end (Seq Int))))))))"),
        Verdict::Unsafe);
    EXPECT_EQ(can_hold(declaration, variables, "(and (= s (more 1 s)) ((_ is end) b))"), Verdict::Safe);
    EXPECT_THAT([&] { can_hold(declaration, variables, "(= s end)"); },
                ThrowsMessage<InputError>(HasSubstr("(as end sort)")));
  }
}

TEST_F(DatatypeClauses, AVariableHidesAConstructor) {
  const std::string colours = "(declare-datatype Colour ((red) (green)))";
  EXPECT_EQ(can_hold(colours, "(red Colour)", "(= (as red Colour) green)"), Verdict::Unsafe);
  EXPECT_EQ(can_hold(colours, "(other Colour)", "(= (as red Colour) green)"), Verdict::Safe);
}

TEST_F(DatatypeClauses, OperandsSayWhichInstanceAConstructorIsOf) {
  EXPECT_EQ(can_hold("(declare-datatype Pair (par (A B) ((pair (left A) (right B)))))",
                     "(p (Pair Real Real))", "(= (mod (left (pair 7 2)) 2) 1)"),
            Verdict::Unsafe);
}

TEST_F(DatatypeClauses, NoParameterOfAModelHidesASelector) {
  const Form form = script(
      "(declare-datatype Span ((span (x1 Int)))) (declare-fun p (Span) Bool) (assert (p (span 0))) (assert "
      "(not (p (span 1))))");
  const Report report = verify(form);
  EXPECT_THAT(write_horn_model(ctx, std::get<HornSystem>(form),
                               std::get<HornSystem::Invariant>(report.evidence.value())),
              HasSubstr("(x1 |parameter 1|)"));
}

TEST_F(DatatypeClauses, BadDeclarationsAreRefusedWithTheirPlace) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"(declare-datatype T ((c (next T))))",
            "m.smt2:1:19: error: the datatype 'T' has no finite value"},
           {"(declare-datatype T ((c (x Int) (x Int))))", "two functions named 'x'"},
           {"(declare-datatypes ((T 1)) (((c))))", "another number of parameters"},
           {kList + std::string("(assert (match nil ((nil true))))"), "no case matches 'cons'"}})
    EXPECT_THAT([&] { script(text); }, ThrowsMessage<InputError>(HasSubstr(message)));
  EXPECT_THAT([&] { script("(declare-datatype T ((c) (d (a (Array Int T)))))"); },
              ThrowsMessage<Unsupported>(HasSubstr("in an array at 1:19")));
}

TEST_F(DatatypeClauses, FunctionsMayHaveTheNamesOfOtherTheories) {
  EXPECT_EQ(
      decide(
          "(declare-datatype T ((const (exp Int)) (map (default Int))))"
          "(assert (forall ((t T)) (=> (and (= t ((as const T) 3)) (= (exp t) (default (map 3)))) false)))",
          {}),
      Verdict::Unsafe);
}

TEST_F(DatatypeClauses, StoresCanOverwriteEveryCellOfAFilledArray) {
  const std::string sort = "(Array (_ FloatingPoint 2 3) Int)";
  std::string array = "((as const " + sort + ") 0)";
  for (unsigned bits = 0; bits < 32; ++bits)
    array = absl::StrCat("(store ", array, " ((_ to_fp 2 3) (_ bv", bits, " 5)) x)");
  EXPECT_NE(decide("(assert (forall ((x Int) (y Int)) (=> (and (= (+ (* 7 x) y) 100000) (< 5000 y 6000) (= " +
                       array + " ((as const " + sort + ") 13500))) false)))",
                   {{"engine", "pdr"}}),
            Verdict::Safe);
}

TEST_F(DatatypeClauses, AnExportKeepsTheVerdict) {
  const Form form = script(test::read_file(HONE_SOURCE_DIR "/examples/models/append.smt2"));
  EXPECT_EQ(decide(write_horn(ctx, form, session.budget), {{"engine", "pdr"}, {"measures", "size"}}),
            Verdict::Safe);
}

}  // namespace
}  // namespace hone
