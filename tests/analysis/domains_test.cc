#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/domains/explicit_predicate.h"
#include "hone/analysis/domains/interval.h"
#include "hone/analysis/initial_precision.h"
#include "hone/analysis/precision.h"
#include "hone/core/print.h"
#include "hone/core/simplifier.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Domains : public testing::Test, public test::Workbench {
 public:
  /// The successors of the initial state, as text.
  template <class D>
  std::vector<std::string> post(D domain, const Relation& action, const typename D::Prec& precision) {
    std::vector<std::string> found;
    domain.init(precision, [&](const typename D::State& first) {
      domain.post(first, action, precision, [&](const typename D::State& next) {
        found.push_back(to_text(ctx, domain.formula(next)));
      });
    });
    return found;
  }

  Hint hint(const std::string& text) {
    const Term simplified = simplify(ctx, formula(text));
    return {simplified, variables_of(ctx, simplified)};
  }

  static SortedTerms set_of(const std::vector<Term>& terms) { return SortedTerms(terms); }
  std::uint64_t count(const char* name) { return session.stats.counts[name]; }

  Term x = variable("x");
  Term y = variable("y");
  Term p = variable("p", Sort::boolean());
  Term q = variable("q", Sort::boolean());
};

TEST_F(Domains, ExplicitNeedsNoSolverForADeterministicStepOrBooleanChoices) {
  EXPECT_THAT(post(ExplicitDomain(*z3), Relation(kTrue, {{x, term("(+ 1 2)")}}), set_of({x})),
              ElementsAre("x = 3"));
  const Relation choice(formula("(or p q)"), {{x, term("(+ (ite p 1 0) (ite q 2 0))")}}, {p, q});
  EXPECT_THAT(post(ExplicitDomain(*z3), choice, set_of({x})),
              UnorderedElementsAre("x = 1", "x = 2", "x = 3"));
  EXPECT_EQ(count("solver.z3.calls"), 0);
}

TEST_F(Domains, ExplicitGivesUpOnlyTheVariableWithTooManyValues) {
  const Relation step(formula("(and (<= 0 x 2) (<= 5 y 6))"));
  EXPECT_EQ(post(ExplicitDomain(*z3, {6}), step, set_of({x, y})).size(), 6);
  EXPECT_EQ(count("explicit.dropped_variables"), 0);
  EXPECT_THAT(post(ExplicitDomain(*z3, {5}), step, set_of({x, y})), UnorderedElementsAre("y = 5", "y = 6"));
  EXPECT_EQ(count("explicit.dropped_variables"), 1);
}

TEST_F(Domains, OnlyBooleanAbstractionKeepsADisjunction) {
  const Relation step(formula("(xor p q)"));
  const auto by = [&](PredicateAbstraction kind) {
    return post(PredicateDomain(*z3, kind), step, set_of({p, q}));
  };
  EXPECT_THAT(by(PredicateAbstraction::Cartesian), ElementsAre("true"));
  EXPECT_THAT(by(PredicateAbstraction::Boolean), ElementsAre(testing::HasSubstr(" or ")));
  EXPECT_THAT(by(PredicateAbstraction::BooleanSplit), UnorderedElementsAre("p and not q", "q and not p"));
}

TEST_F(Domains, PredicatesAreKeptWholeAsConjunctsOrAsAtoms) {
  const auto size = [&](PredicateSplit split) {
    return PredicateDomain(*z3, PredicateAbstraction::Cartesian, split)
        .refine({}, hint("(and (< x y) (or p q))"))
        .size();
  };
  EXPECT_EQ(size(PredicateSplit::Whole), 1);
  EXPECT_EQ(size(PredicateSplit::Conjuncts), 2);
  EXPECT_EQ(size(PredicateSplit::Atoms), 3);
}

TEST_F(Domains, IntervalsAreTightAndWidenToThresholds) {
  IntervalDomain domain(*z3);
  const IntervalDomain::Prec precision = domain.refine({}, hint("(<= y 100)"));
  const Relation step(formula("(<= (- 3) x 7)"), {{y, term("(* 2 x)")}});
  EXPECT_THAT(post(IntervalDomain(*z3), step, precision), ElementsAre("-6 <= y and y <= 14"));
  const auto widened = [&](int high) {
    return IntervalDomain::widen({{y, {0, 1}}}, {{y, {0, high}}}, precision).at(y);
  };
  EXPECT_EQ(widened(2), (IntervalDomain::Interval{0, 99}));
  EXPECT_EQ(widened(500), (IntervalDomain::Interval{0, std::nullopt}));
}

TEST_F(Domains, AJointProductDropsTuplesThatAPlainOneKeeps) {
  const Relation step(formula("(<= 0 x 1)"));
  const auto by = [&](auto reduction) {
    return post(Product(ctx, reduction, ExplicitDomain(*z3),
                        PredicateDomain(*z3, PredicateAbstraction::BooleanSplit)),
                step, {set_of({x}), set_of({hint("(<= x 0)").formula})});
  };
  EXPECT_EQ(by(Independent()).size(), 4);
  EXPECT_THAT(by(Joint(ctx)), UnorderedElementsAre("x = 0 and x <= 0", "x = 1 and x > 0"));
}

TEST_F(Domains, AVariableThatIsCountedThroughBecomesExplicit) {
  const auto tracked = [&](AutoExplicit when, const std::vector<std::string>& learnt) {
    ExplicitPredicateDomain domain(ctx, ExplicitDomain(*z3), PredicateDomain(*z3), {when, {y}});
    ExplicitPredicateDomain::Prec precision;
    for (const std::string& text : learnt) precision = domain.refine(precision, hint(text));
    return std::vector(std::get<0>(precision).begin(), std::get<0>(precision).end());
  };
  const std::vector<std::string> counting{"(<= x 0)", "(<= x 1)", "(<= x 2)"};
  const std::vector<std::string> two_operands{"(<= x 0)", "(= x 0)", "(<= x 1)"};
  EXPECT_THAT(tracked(AutoExplicit::Static, counting), IsEmpty());
  EXPECT_THAT(tracked(AutoExplicit::Static, {"(<= y 0)"}), ElementsAre(y));
  EXPECT_THAT(tracked(AutoExplicit::NewOperands, counting), ElementsAre(x));
  EXPECT_THAT(tracked(AutoExplicit::NewOperands, two_operands), IsEmpty());
  EXPECT_THAT(tracked(AutoExplicit::NewAtoms, two_operands), ElementsAre(x));
}

TEST_F(Domains, ALocalPrecisionChangesOneLocation) {
  for (const Granularity granularity : {Granularity::Global, Granularity::Local}) {
    Located<int> precision(granularity, 1);
    precision.set(4, 2);
    EXPECT_EQ(precision.at(4), 2);
    EXPECT_EQ(precision.at(5), granularity == Granularity::Global ? 2 : 1);
  }
}

TEST_F(Domains, InitialPrecisions) {
  Program program = cfa(R"(var a : int  var b : int  var c : int  init loc s  loc l  error loc e
      s -> l { assume a <= 1 }  l -> e { assume b <= 2 })");
  program.variables[2].role = Variable::Role::Control;
  const auto tracked = [&](InitialPrecision kind) {
    std::string names;
    for (const Hint& found : initial_hints(ctx, program, kind)) {
      for (const Term tracked_one : found.variables) names += ctx.name(tracked_one);
    }
    return names;
  };
  EXPECT_EQ(tracked(InitialPrecision::Empty), "");
  EXPECT_EQ(tracked(InitialPrecision::AllVariables), "abc");
  EXPECT_EQ(tracked(InitialPrecision::AllAssumptions), "ab");
  EXPECT_EQ(tracked(InitialPrecision::Property), "b");
  EXPECT_EQ(tracked(InitialPrecision::ControlVariables), "c");
}

}  // namespace
}  // namespace hone
