#include "hone/solver/interpolation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/solver/backends/backends.h"
#include "hone/solver/elimination.h"
#include "hone/solver/projection.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using Method = InterpolationMethod;

class Interpolation : public testing::TestWithParam<std::string_view>, public test::Workbench {
 public:
  Interpolation() {
    for (const char* name : {"a", "b", "c", "d"}) variable(name);
    for (const char* name : {"u", "v"}) variable(name, Sort::bit_vector(4));
  }

  std::vector<Term> formulas(const std::vector<std::string>& texts) {
    std::vector<Term> parts;
    for (const std::string& text : texts) parts.push_back(formula(text));
    return parts;
  }

  /// Checks the definition of a sequence interpolant, apart from the interpolator's own validation.
  bool interpolates(Method method, const std::vector<Term>& parts) {
    auto found = Interpolator(*backend, {method}).sequence(parts);
    if (!found) return false;
    found->push_back(kFalse);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Term interpolant = found->at(i);
      EXPECT_TRUE(entails(ctx.all({i == 0 ? kTrue : found->at(i - 1), parts[i]}), interpolant));
      for (const auto side : {std::span(parts).first(i + 1), std::span(parts).subspan(i + 1)})
        EXPECT_THAT(variables_of(ctx, interpolant), testing::IsSubsetOf(variables_of(ctx, side)));
    }
    return true;
  }

  RandomTerms linear_terms() {
    return {ctx, test_seed(), {{Sort::boolean(), Sort::integer()}, true, [](Op op) {
                                 return op != Op::Forall && op != Op::Exists;
                               }}};
  }

  std::unique_ptr<Backend> backend = make_backend(GetParam(), session);
};

TEST_P(Interpolation, FarkasTakesConjunctiveLinearPathsOnly) {
  EXPECT_TRUE(interpolates(Method::Farkas, formulas({"(= a 0)", "(= b (+ a 2))", "(<= b c)", "(< c 2)"})));
  EXPECT_FALSE(interpolates(Method::Farkas, formulas({"(or (= a 0) (= a 2))", "(= a 1)"})));
}

TEST_P(Interpolation, ProjectionTakesDisjunctionsParityAndBits) {
  EXPECT_TRUE(interpolates(Method::Projection, formulas({"(or (= a 0) (= a 2))", "(= b a)", "(= b 1)"})));
  EXPECT_TRUE(interpolates(Method::Projection, formulas({"(= b (* 2 a))", "(= b (+ (* 2 c) 1))"})));
  EXPECT_TRUE(interpolates(Method::Projection, formulas({"(= u #x1)", "(= v (bvadd u u))", "(= v #x3)"})));
}

TEST_P(Interpolation, ASatisfiableSequenceHasNone) {
  EXPECT_EQ(Interpolator(*backend).binary(formula("(< a b)"), formula("(< b c)")), std::nullopt);
}

TEST_P(Interpolation, ProjectionRelatesVariablesInsteadOfCounting) {
  const auto found = Interpolator(*backend, {Method::Projection})
                         .binary(formula("(and (= a c) (= b c))"), formula("(and (<= 7 a) (<= b 6))"));
  ASSERT_TRUE(found);
  EXPECT_TRUE(equivalent(*found, "(<= a b)")) << to_text(ctx, *found);
}

TEST_P(Interpolation, RandomContradictions) {
  RandomTerms random = linear_terms();
  int contradictions = 0;
  while (contradictions < test_rounds(15)) {
    const std::vector parts{random.term({}, 3), random.term({}, 3), random.term({}, 3)};
    const auto possible = [&](Term part) { return satisfiable(part); };
    bool is_contradiction = false;
    // Z3 does not end on a few of them.
    session.budget.within(Seconds(5), [&] {
      is_contradiction = !possible(ctx.all(parts)) && std::ranges::all_of(parts, possible);
    });
    if (!is_contradiction) continue;
    ++contradictions;
    EXPECT_TRUE(interpolates(Method::Projection, parts)) << to_text(ctx, ctx.all(parts));
  }
}

TEST_P(Interpolation, AProjectionHoldsInItsModelAndHasWitnesses) {
  RandomTerms random = linear_terms();
  for (int round = 0; round < test_rounds(100); ++round) {
    const Valuation values = random.valuation();
    Evaluator model(ctx, values);
    Term body = ctx.all({random.term({}, 3), random.term({}, 3)});
    if (!model.holds(body)) body = ctx.negate(body);
    const std::vector<Term> variables = variables_of(ctx, body);
    const auto kept = std::span(variables).first(variables.size() / 2);
    const Term cube = ctx.all(project(ctx, {&body, 1}, TermSet(kept.begin(), kept.end()), model));
    SCOPED_TRACE(to_text(ctx, body) + "  gives  " + to_text(ctx, cube));
    ASSERT_TRUE(model.holds(cube));
    ASSERT_THAT(variables_of(ctx, cube), testing::IsSubsetOf(std::vector(kept.begin(), kept.end())));
    // Some other point of the cube must extend to a model as well.
    Valuation other = random.valuation();
    if (!Evaluator(ctx, other).holds(cube)) continue;
    TermMap<Term> point;
    for (const Term variable : kept) point[variable] = ctx.constant(ctx.sort(variable), other.at(variable));
    ASSERT_TRUE(satisfiable(Substitution(ctx, point)(body)));
  }
}

TEST_P(Interpolation, EliminationIsExact) {
  const auto solver = backend->make_solver();
  const auto without_a = [&](const char* text) {
    return eliminate(ctx, *solver, {known[0].term}, formula(text));
  };
  EXPECT_TRUE(equivalent(without_a("(and (< b a) (< a c))"), "(< (+ b 1) c)"));
  EXPECT_TRUE(equivalent(without_a("(= b (* 3 a))"), "(= (mod b 3) 0)"));
  EXPECT_TRUE(equivalent(without_a("(and (or (= a b) (= a c)) (< a d))"), "(or (< b d) (< c d))"));
}

INSTANTIATE_TEST_SUITE_P(Backends, Interpolation, testing::ValuesIn(backend_names()));

}  // namespace
}  // namespace hone
