#include "hone/checkers/testing/domain_laws.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/domains/adapters.h"
#include "hone/analysis/domains/explicit_predicate.h"
#include "hone/analysis/domains/interval.h"
#include "hone/analysis/domains/unit.h"
#include "hone/analysis/domains/write_tracking.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using Precise = LawOptions::Precise;
using testing::HasSubstr;
using testing::Optional;

LawOptions laws(Precise precise = Precise::Always) {
  return {precise, static_cast<std::size_t>(test_rounds(25)), test_seed()};
}

TEST(DomainLaws, Unit) { EXPECT_EQ(broken_law<UnitDomain>(laws(Precise::Never)), std::nullopt); }

TEST(DomainLaws, Explicit) { EXPECT_EQ(broken_law<ExplicitDomain>(laws()), std::nullopt); }

TEST(DomainLaws, ExplicitWithOneSuccessor) {
  EXPECT_EQ(broken_law<ExplicitDomain>(laws(Precise::OnSingleStates), ExplicitDomain::Options{1}),
            std::nullopt);
}

TEST(DomainLaws, Intervals) { EXPECT_EQ(broken_law<IntervalDomain>(laws(Precise::Never)), std::nullopt); }

TEST(DomainLaws, Cartesian) { EXPECT_EQ(broken_law<PredicateDomain>(laws()), std::nullopt); }

TEST(DomainLaws, Boolean) {
  EXPECT_EQ(broken_law<PredicateDomain>(laws(), PredicateAbstraction::Boolean, PredicateSplit::Atoms),
            std::nullopt);
}

TEST(DomainLaws, BooleanSplit) {
  EXPECT_EQ(broken_law<PredicateDomain>(laws(), PredicateAbstraction::BooleanSplit, PredicateSplit::Whole),
            std::nullopt);
}

TEST(DomainLaws, ExplicitTimesPredicates) {
  const auto make = [](Backend& backend) {
    return AnyDomain(ExplicitPredicateDomain(backend.ctx(), ExplicitDomain(backend), PredicateDomain(backend),
                                             {AutoExplicit::NewAtoms}));
  };
  EXPECT_EQ(broken_law(make, laws()), std::nullopt);
}

TEST(DomainLaws, TrackedWrites) {
  const auto make = [](Backend& backend) {
    return AnyDomain(WriteTracking(backend.ctx(), PredicateDomain(backend)));
  };
  EXPECT_EQ(broken_law(make, laws()), std::nullopt);
}

TEST(DomainLaws, AProductOfThree) {
  const auto make = [](Backend& backend) {
    const auto not_a_number = [&](Term variable) { return !backend.ctx().sort(variable).is_numeric(); };
    return AnyDomain(Product(backend.ctx(), Joint(backend.ctx()), ExplicitDomain(backend, {8, not_a_number}),
                             UnitDomain(), IntervalDomain(backend)));
  };
  EXPECT_EQ(broken_law(make, laws(Precise::OnSingleStates)), std::nullopt);
}

TEST(DomainLaws, OptimisedStatements) {
  const auto make = [](Backend& backend) {
    return AnyDomain(OptimisedStatements(backend.ctx(), PredicateDomain(backend)));
  };
  EXPECT_EQ(broken_law(make, laws()), std::nullopt);
}

TEST(DomainLaws, MappedPrecision) {
  using Variables = std::set<Term>;
  const auto make = [](Backend& backend) {
    return AnyDomain(MappedPrecision<ExplicitDomain, Variables>(
        ExplicitDomain(backend),
        [](const Variables& all) { return SortedTerms(std::vector(all.begin(), all.end())); },
        [](Variables all, const Hint& hint) {
          all.insert(hint.variables.begin(), hint.variables.end());
          return all;
        }));
  };
  EXPECT_EQ(broken_law(make, laws()), std::nullopt);
}

struct LosesSuccessors : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out) {
    int count = 0;
    ExplicitDomain::post(state, action, precision, [&](State next) {
      if (++count == 1) out(std::move(next));
    });
  }
};

struct CoversEverything : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static bool leq(const State& /*state*/, const State& /*other*/) { return true; }
};

struct CoversNothing : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static bool leq(const State& /*state*/, const State& /*other*/) { return false; }
};

struct HashesTooMuch : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static std::size_t key(const State& state, std::size_t /*shape*/) { return state.size(); }
};

TEST(DomainLaws, TheKitNamesTheLawThatIsBroken) {
  EXPECT_THAT(broken_law<LosesSuccessors>(), Optional(HasSubstr("misses the state")));
  EXPECT_THAT(broken_law<CoversEverything>({Precise::Never}), Optional(HasSubstr("without entailment")));
  EXPECT_THAT(broken_law<CoversNothing>({Precise::Never}), Optional(HasSubstr("not reflexive")));
  EXPECT_THAT(broken_law<HashesTooMuch>(), Optional(HasSubstr("key differs")));
  EXPECT_THAT(broken_law<UnitDomain>(), Optional(HasSubstr("does not remove the spurious path")));
}

}  // namespace
}  // namespace hone
