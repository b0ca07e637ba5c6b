#include "hone/formalisms/evidence/evidence.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/formalisms/drawing.h"
#include "hone/tests/formalisms/evidence_support.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kCfa = R"(main process p { var x : int var b : bv[4] init loc a loc l error loc e
  a -> l { havoc x }
  l -> l { x := x + 1 }
  l -> e { assume x > 5 } })";
constexpr const char* kSts =
    "specification s { property p : { var x : int\n transition x' = x + 1 } models G(x < 2) }";
constexpr const char* kHorn = R"((declare-fun |p 1| (Int Bool) Bool)
  (assert (forall ((n Int)) (=> (> n 0) (|p 1| n true))))
  (assert (forall ((m Int) (c Bool)) (=> (|p 1| m c) (= m 1)))))";
constexpr const char* kEvens = R"((declare-fun p (Int) Bool) (assert (p 0))
  (assert (forall ((n Int)) (=> (p n) (p (+ n 2)))))
  (assert (forall ((m Int) (n Int)) (=> (and (p m) (p n) (= n (+ m 8))) false))))";

class EvidenceTest : public testing::Test {
 protected:
  Context& ctx() { return ctx_; }
  const Form& cfa() const { return cfa_; }
  const Form& sts() const { return sts_; }
  const Form& horn() const { return horn_; }
  const Form& evens() const { return evens_; }

  Evidence parsed(const Form& form, const std::string& text) {
    return read_evidence(ctx_, form, Source("e.json", text));
  }
  std::string explained(const Form& form, const std::string& kind) {
    return explain(ctx_, form, parsed(form, fixture(kind)));
  }

  template <class Alternative>
  Alternative round_trip(const Form& form, const Alternative& evidence) {
    return std::get<Alternative>(parsed(form, write_evidence(ctx_, form, evidence)));
  }

  /// What reading a fixture says after an edit.
  std::string edited(const Form& form, const std::string& kind, const std::string& from,
                     const std::string& to) {
    return evidence_refusal(ctx_, form, absl::StrReplaceAll(fixture(kind), {{from, to}}));
  }

 private:
  Context ctx_;
  Form cfa_ = read(ctx_, "m.cfa", kCfa);
  Form sts_ = read(ctx_, "m.system", kSts);
  Form horn_ = read(ctx_, "m.smt2", kHorn);
  Form evens_ = read(ctx_, "evens.smt2", kEvens);
};

TEST_F(EvidenceTest, StoredFilesOfVersionOneAreReadAndWrittenBack) {
  for (const auto& [form, kind] : {std::pair(&cfa(), "run"),
                                   {&cfa(), "location-invariants"},
                                   {&sts(), "state-invariant"},
                                   {&cfa(), "repeated-run"},
                                   {&evens(), "repeated-derivation"},
                                   {&cfa(), "k-inductive-locations"},
                                   {&sts(), "k-inductive-state"},
                                   {&horn(), "derivation"},
                                   {&horn(), "definitions"}}) {
    EXPECT_EQ(write_evidence(ctx(), *form, parsed(*form, fixture(kind))), fixture(kind));
  }
}

TEST_F(EvidenceTest, ExplainsEachKind) {
  EXPECT_EQ(explained(cfa(), "run"),
            "initially: x = -1, b = 4'd3\n"
            "step 1 (line 2): a -> l: x = 5\n"
            "step 2 (line 3): l -> l: x = 6\n"
            "step 3 (line 4): l -> e\n");
  EXPECT_EQ(explained(horn(), "derivation"),
            "step 1 (line 2): p 1(2, true)\nstep 2 (line 3): false from step 1\n");
  EXPECT_EQ(explained(cfa(), "location-invariants"), "invariant at l (line 1): x <= 5\n");
  EXPECT_EQ(explained(sts(), "state-invariant"), "invariant: 0 <= x\n");
  EXPECT_THAT(explained(horn(), "definitions"), StartsWith("(define-fun |p 1| ((x1 Int) (x2 Bool)) Bool"));
  EXPECT_THAT(explain(ctx(), sts(), hone::Run{{0}, {{0, {1}}, {0, {7}}}}),
              HasSubstr("transition: x = 1\nthis counterexample does not replay: step 2"));
  EXPECT_THROW(explain(ctx(), horn(), hone::Run()), std::invalid_argument);
}

TEST_F(EvidenceTest, RepeatedStepsAreNumberedAsIfTheyWereWritten) {
  EXPECT_THAT(explained(cfa(), "repeated-run"),
              AllOf(HasSubstr("step 100 (line 3): l -> l: x = 99\n... steps 101 to 902 are left out"),
                    testing::EndsWith("step 1001 (line 3): l -> l: x = 1000\nstep 1002 (line 4): l -> e\n")));
  EXPECT_EQ(explained(evens(), "repeated-derivation"),
            "step 1 (line 1): p(0)\nstep 2 (line 2): p(2) from step 1\nstep 3 (line 2): p(4) from step 2\n"
            "step 4 (line 2): p(6) from step 3\nstep 5 (line 2): p(8) from step 4\n"
            "step 6 (line 3): false from steps 1, 5\n");
}

TEST_F(EvidenceTest, APremiseWithinARepetitionIsNumberedByItsLatestRound) {
  // A round has two steps, and the query takes the first of them.
  const HornSystem::Counterexample derivation{
      {},
      {{0, {}, {}}, {1, {0}, {0}}, {1, {2}, {1}}, {1, {4}, {2}}, {1, {6}, {3}}, {2, {2, 10}, {1, 3}}},
      {{1, 2, 2, 3}}};
  EXPECT_THAT(explain(ctx(), evens(), derivation),
              AllOf(HasSubstr("step 6 (line 2): p(10) from step 5"), HasSubstr("false from steps 2, 6")));
}

TEST_F(EvidenceTest, ARunThatIsTooLongToReplayIsStillExplainedAndStored) {
  auto run = std::get<hone::Run>(parsed(cfa(), fixture("repeated-run")));
  run.repetitions[0].rounds = std::uint64_t{1} << 62U;
  EXPECT_THAT(explain(ctx(), cfa(), run), HasSubstr("replaying more than"));
  EXPECT_TRUE(round_trip(cfa(), run) == run);
}

TEST_F(EvidenceTest, InductionIsExplainedAndBadCountsAreRefused) {
  EXPECT_THAT(explained(sts(), "k-inductive-state"), HasSubstr("over 3 steps without a repeated state"));
  EXPECT_THAT(explained(cfa(), "k-inductive-locations"),
              HasSubstr("no run that could still fail takes 4 steps"));
  EXPECT_THAT(edited(sts(), "k-inductive-state", "simple-paths", "luck"), HasSubstr("is the unknown 'luck'"));
  EXPECT_THAT(edited(sts(), "k-inductive-state", "3", "-3"), HasSubstr("'k' must be"));
  EXPECT_THAT(edited(cfa(), "repeated-run", "1000", "-1"), HasSubstr("is no count"));
  EXPECT_THAT(edited(cfa(), "repeated-run", "\"first\": 1, ", ""), HasSubstr("has no 'first'"));
}

TEST_F(EvidenceTest, ALongRunIsKeptWholeButExplainedAtItsEnds) {
  hone::Run run{{0, 0}, std::vector<hone::Run::Step>(50'000, {1, {}})};
  run.steps.front() = {0, {1}};
  run.steps.back() = {2, {}};
  EXPECT_TRUE(round_trip(cfa(), run) == run);
  const std::string text = explain(ctx(), cfa(), run);
  EXPECT_THAT(text, HasSubstr("x = 100\n... steps 101 to 49900 are left out; the evidence file has "
                              "them\nstep 49901 (line 3): l -> l: x = 49901\n"));
  EXPECT_EQ(std::ranges::count(text, '\n'), 202);
}

TEST_F(EvidenceTest, ValuesOfEverySortAndOddNamesSurvive) {
  const Sort colour = ctx().enum_sort("my colour", {"red", "true", "a|b"});
  const Sort table = ctx().array_sort(colour, ctx().array_sort(Sort::integer(), Sort::real()));
  const Value row = Value::filled(Number(-1) / 3).store(table.element(), -4, 2);
  const std::vector<std::tuple<std::string, Sort, Value>> variables{
      {"true", Sort::boolean(), 0},
      {"and", Sort::integer(), -Number::power_of_two(70)},
      {"a|b\\%\"\n", Sort::real(), Number(-7) / 2},
      {"let", Sort::bit_vector(64), Number::power_of_two(63)},
      {"RNE", Sort::floating(5, 11), 0x8001},
      {"-1", colour, 2},
      {"größe", table, Value::zero(table).store(table, 1, row)}};
  Program program;
  hone::Run run;
  std::vector<Term> facts;
  for (const auto& [name, sort, value] : variables) {
    facts.push_back(ctx().eq(program.add_variable(ctx(), name, sort), ctx().constant(sort, value)));
    run.initial.push_back(value);
  }
  program.add_edge(program.add_location("a \"b\""), 0, {});
  run.steps.push_back({0, run.initial});
  EXPECT_TRUE(round_trip(program, run) == run);

  const Term number = program.variables[1].term;
  const Term tiny = program.variables[4].term;
  facts.push_back(ctx().eq(ctx().make(Op::IntDiv, {number, ctx().integer(0)}), ctx().integer(0)));
  facts.push_back(
      ctx().make(Op::FpLt, {ctx().make(Op::FpAdd, {tiny, tiny}, {.rounding = Rounding::Up}), tiny}));
  facts.push_back(quantify(ctx(), Op::Exists, {&program.variables[0].term, 1}, program.variables[0].term));
  Term shared = number;
  for (int i = 0; i < 100; ++i) shared = ctx().add(shared, shared);
  facts.push_back(ctx().lt(shared, number));
  Valuation state;
  for (std::size_t i = 0; i < run.initial.size(); ++i) state[program.variables[i].term] = run.initial[i];
  EXPECT_TRUE(Evaluator(ctx(), state)
                  .holds(round_trip(program, Program::Invariant{{{0, ctx().all(facts)}}}).at.at(0)));
}

TEST_F(EvidenceTest, AnArrayChoiceMustBeSpeltAsCoreSpellsIt) {
  const Form form = read(ctx(), "m.cfa",
                         "main process p { var m : [bool] -> int init loc a error loc e a -> e { havoc m "
                         "assume m /= [<bool>default <- 1] assume m[true] = 1 and m[false] = 1 } }");
  const Sort other = ctx().array_sort(Sort::integer(), Sort::integer());
  const hone::Run forged{{Value::filled(0)}, {{0, {Value::filled(0).store(other, 0, 1).store(other, 1, 1)}}}};
  EXPECT_NE(replay(ctx(), std::get<Program>(form), round_trip(form, forged)), std::nullopt);
}

TEST_F(EvidenceTest, WhatIsNotOfTheModelIsAMismatch) {
  EXPECT_EQ(edited(cfa(), "run", "\"x\"", "\"y\""), "mismatch: 'initial' has no value for 'x'");
  EXPECT_THAT(edited(cfa(), "run", "\"x\"", "\"y\": \"0\", \"x\""), HasSubstr("unknown variable 'y'"));
  EXPECT_THAT(edited(cfa(), "run", "#b0011", "#b011"), StartsWith("mismatch: 'b': expected a term of sort"));
  EXPECT_THAT(edited(cfa(), "run", "(- 1)", "x"), StartsWith("mismatch: 'x': a value cannot mention"));
  EXPECT_EQ(edited(cfa(), "run", "\"edge\": 2", "\"edge\": 3"), "mismatch: step 3: the model has no edge 3");
  EXPECT_EQ(edited(cfa(), "run", "\"line\": 3", "\"line\": 9"),
            "mismatch: 'line' in step 2 is 9, but in the model it is 3");
  EXPECT_THAT(edited(cfa(), "run", "\"to\": \"e\"", "\"to\": \"a\""), StartsWith("mismatch: 'to' in step 3"));
  EXPECT_THAT(edited(cfa(), "run", "unsafe", "safe"), StartsWith("mismatch: the verdict"));
  EXPECT_THAT(edited(cfa(), "location-invariants", "\"l\"", "\"k\""),
              StartsWith("mismatch: the model has no location"));
  EXPECT_THAT(edited(cfa(), "location-invariants", "x 5", "z 5"),
              StartsWith("mismatch: 'l': unknown name 'z'"));
  EXPECT_THAT(edited(cfa(), "definitions", "", ""), HasSubstr("another kind of model"));
  EXPECT_THAT(edited(horn(), "definitions", "|p 1|", "q"), HasSubstr("'p 1' has no definition"));
  EXPECT_THAT(edited(horn(), "definitions", "x1 Int", "x1 Real"), HasSubstr("other parameters"));
  EXPECT_EQ(edited(horn(), "definitions", "x1", "count"), "accepted");
  EXPECT_EQ(edited(cfa(), "run", "\"line\": 3, ", ""), "accepted");
}

TEST_F(EvidenceTest, WhatIsNoEvidenceFileIsBadInput) {
  EXPECT_THAT(edited(cfa(), "run", "\"version\": 1", "\"version\": 2"),
              HasSubstr("version 2, but this hone reads version 1; use a newer"));
  EXPECT_THAT(edited(cfa(), "run", "hone-evidence", "other"),
              StartsWith("e.json: error: this is no evidence file"));
  EXPECT_THAT(edited(cfa(), "run", "\"run\",", "\"run\";"),
              StartsWith("e.json:5:16: error: this is not JSON"));
  EXPECT_EQ(edited(cfa(), "run", "\"edge\": 1, ", ""), "e.json: error: step 2 has no 'edge'");
  EXPECT_THAT(edited(cfa(), "run", "\"edge\": 1", "\"edge\": -1"),
              StartsWith("e.json: error: 'edge' in step 2 must be"));
  EXPECT_THAT(edited(cfa(), "run", "\"steps\": [", "\"steps\": [7,"),
              HasSubstr("step 1 must be a JSON object"));
  EXPECT_THAT(edited(cfa(), "run", "[5]", repeated("[", 100'000) + repeated("]", 100'000)),
              HasSubstr("nested too deep"));
  EXPECT_THAT(edited(cfa(), "run", "\"kind\"", "\"verdict\": \"unsafe\", \"kind\""),
              HasSubstr("given twice"));
  EXPECT_THAT(edited(sts(), "state-invariant", "x)", "x"),
              StartsWith("e.json: error: 'invariant' is not SMT-LIB"));
}

TEST_F(EvidenceTest, DrawsModelsAndEvidence) {
  const auto drawn = [&](const Form& form, const char* kind) {
    return to_dot(ctx(), form, parsed(form, fixture(kind)));
  };
  EXPECT_THAT(to_dot(ctx(), cfa()),
              AllOf(StartsWith("digraph {"), HasSubstr("n1 -> n1 [label=\"x := x + 1\"]"),
                    HasSubstr("n2 [label=\"e\", color=red]")));
  EXPECT_THAT(drawn(cfa(), "location-invariants"), HasSubstr("n1 [label=\"l\\nx <= 5\"]"));
  EXPECT_THAT(drawn(cfa(), "run"), AllOf(HasSubstr("n2 [label=\"l\\nx = 6\"]"), HasSubstr("n2 -> n3"),
                                         Not(HasSubstr("n1 -> n1"))));
  EXPECT_THAT(drawn(sts(), "state-invariant"), HasSubstr("invariant: 0 <= x"));
  EXPECT_THAT(drawn(horn(), "definitions"), HasSubstr("p 1(x1, x2)\\nx2 and 0 < x1"));
  EXPECT_THAT(drawn(horn(), "derivation"), AllOf(HasSubstr("p 1(2, true)"), HasSubstr("n1 -> n2")));
}

}  // namespace
}  // namespace hone::test
