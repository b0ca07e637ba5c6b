#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include "hone/formalisms/horn_writer.h"
#include "hone/tests/checkers/stored_verdict.h"

namespace hone {
namespace {

class HornVerdicts : public testing::Test, public test::Workbench {
 public:
  Form script(const std::string& text) {
    return read_model(ctx, Source("m.smt2", "(declare-fun p (Int) Bool)" + text));
  }
  Verdict decide(const std::string& text, const Options& options = {}) {
    return stored_verdict(*this, script(text), options);
  }
};

TEST_F(HornVerdicts, ANamedTermCanBeUsedAgain) {
  const std::string start = "(assert (! (p 0) :named start)) (assert (=> start ((as p Bool) 1)))";
  EXPECT_EQ(decide(start + "(assert (not (p 2))) (check-sat-using (then simplify horn))"), Verdict::Safe);
  EXPECT_EQ(decide(start + "(assert (not (p 1)))"), Verdict::Unsafe);
  EXPECT_THROW(decide("(assert (forall ((x Int)) (! (p x) :named one))) (assert one)"), Unsupported);
  EXPECT_THROW(decide("(assert ((as p Int) 1))"), InputError);
}

TEST_F(HornVerdicts, CountsOfZ3AgreeWithCounting) {
  for (int bits = 0; bits < 8; ++bits) {
    const int count = std::popcount(static_cast<unsigned>(bits));
    std::string operands;
    for (const int bit : {1, 2, 4}) operands += (bits & bit) != 0 ? " (= 0 0)" : " (= 0 1)";
    for (const auto& [head, holds] : std::map<std::string, bool>{{"at-most 1", count <= 1},
                                                                 {"at-least 2", count >= 2},
                                                                 {"pble 3 1 2 4", bits <= 3},
                                                                 {"pbge 5 1 2 4", bits >= 5},
                                                                 {"pbeq 6 1 2 4", bits == 6}}) {
      const Valuation none;
      EXPECT_EQ(
          Evaluator(ctx, none).holds(formula(absl::StrCat("(= 1 (if ((_ ", head, ")", operands, ") 1 0))"))),
          holds)
          << head << operands;
    }
  }
}

TEST_F(HornVerdicts, ASolutionChoosesTheDeclaredConstants) {
  const std::string fact = "(declare-const x1 Int) (declare-fun unused (Int) Int) (assert (p x1))";
  const std::string negative = "(assert (forall ((v Int)) (=> (and (p v) (< v 0)) false)))";
  EXPECT_EQ(decide(fact + "(assert (not (p (+ x1 1))))"), Verdict::Safe);
  EXPECT_EQ(decide(fact + "(assert (forall ((v Int)) (=> (and (p v) (>= v x1)) false)))"), Verdict::Unsafe);
  EXPECT_EQ(decide(fact + negative), Verdict::Unknown);
  EXPECT_EQ(decide(fact + negative, {{"no-certify", "true"}}), Verdict::Unknown);
  EXPECT_EQ(decide(fact + negative + "(assert (= x1 3))"), Verdict::Safe);
  EXPECT_EQ(decide(fact + negative + "(assert (= (- 3) x1))"), Verdict::Unsafe);
  EXPECT_EQ(decide(fact + "(assert (= x1 3)) (assert (= x1 4))"), Verdict::Unsafe);
  EXPECT_THROW(write_horn(ctx, script(fact), session.budget), Unsupported);
  EXPECT_THROW(decide(fact + "(assert (p (unused 1)))"), Unsupported);
}

TEST_F(HornVerdicts, ASolutionChoosesWhatADivisionByZeroGives) {
  EXPECT_EQ(decide("(assert (= (div 1 0) 5))"), Verdict::Unknown);
  EXPECT_EQ(decide("(assert (p 2)) (assert (forall ((v Int)) (=> (p v) (= (div 6 v) 5))))"), Verdict::Unsafe);
  EXPECT_EQ(decide("(assert (p (div 1 0))) (assert (forall ((v Int)) (not (p v))))"), Verdict::Unsafe);
}

TEST_F(HornVerdicts, AModelDefinesTheDeclaredConstants) {
  const std::string clauses = "(assert (p n)) (assert (= k 5)) (assert (not (p (+ n k))))";
  const Form form = script("(declare-const n Int) (declare-const k Int)" + clauses);
  const std::string model = write_horn_model(ctx, std::get<HornSystem>(form),
                                             std::get<HornSystem::Invariant>(verify(form).evidence.value()));
  const std::string definitions = model.substr(1, model.rfind(')') - 1);
  EXPECT_EQ(verify(read_model(ctx, Source("m.smt2", definitions + clauses))).verdict, Verdict::Safe) << model;
}

TEST_F(HornVerdicts, ValidInputIsNoSyntaxError) {
  for (const char* text : {"(declare-heap H A O o () ())", "(declare-codatatypes () ())",
                           "(assert (p (sin 1)))", "(assert (exists ((x Int)) (p x)))"})
    EXPECT_THROW(script(text), Unsupported) << text;
}

}  // namespace
}  // namespace hone
