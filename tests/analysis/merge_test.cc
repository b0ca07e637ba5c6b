#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/domains/adapters.h"
#include "hone/analysis/domains/any_domain.h"
#include "hone/analysis/domains/explicit.h"
#include "hone/analysis/domains/product.h"
#include "hone/analysis/domains/unit.h"
#include "hone/analysis/domains/write_tracking.h"
#include "hone/analysis/edge_lts.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/domain_laws.h"
#include "hone/tests/analysis/search_support.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

/// Constant propagation: a join keeps the values on which both states agree.
struct JoinedValues : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static std::optional<State> merge(const State& state, const State& other, const Prec& /*precision*/) {
    State common;
    std::ranges::set_intersection(state, other, std::back_inserter(common));
    return common;
  }
};

class Merge : public testing::Test, public test::Workbench {
 public:
  /// Each of so many branches in a row sets a bit of its own either way, and `ok` stays 1.
  ProgramLts branches(int count, const std::string& bad) {
    std::string text = "var ok : int  init loc start  error loc e  loc l0  ";
    for (int i = 0; i < count; ++i) text += absl::StrCat("var b", i, " : int  loc l", i + 1, "  ");
    for (int i = 0; i < 2 * count; ++i)
      text += absl::StrCat("l", i / 2, " -> l", i / 2 + 1, " { b", i / 2, " := ", i % 2, " }  ");
    return edges_of(
        cfa(absl::StrCat(text, "start -> l0 { ok := 1 }  l", count, " -> e { assume ", bad, " }")));
  }

  ProgramLts edges_of(const Program& program) {
    return ProgramLts(detail::EdgeLts(ctx, program, session.budget).relations());
  }

  Hint everything() const {
    Hint hint;
    for (const Variable& variable : known) hint.variables.push_back(variable.term);
    return hint;
  }

  std::uint64_t nodes_to_prove(ProgramLts& lts, AnyDomain domain) {
    session.stats.counts["arg.added"] = 0;
    EXPECT_EQ(test::search_and_certify(*this, lts, domain, {.hints = {everything()}}), "safe");
    return session.stats.counts["arg.added"];
  }
};

TEST_F(Merge, JoinsKeepBranchesFromMultiplyingThroughEveryWrapper) {
  ProgramLts lts = branches(7, "ok = 0");
  EXPECT_EQ(nodes_to_prove(lts, AnyDomain(ExplicitDomain(*z3))), 256);
  const auto same = [](const SortedTerms& tracked) { return tracked; };
  const auto refine = [&](const SortedTerms& tracked, const Hint& hint) {
    return ExplicitDomain(*z3).refine(tracked, hint);
  };
  for (const AnyDomain& domain :
       {AnyDomain(JoinedValues(*z3)), AnyDomain(Product(ctx, Joint(ctx), UnitDomain(), JoinedValues(*z3))),
        AnyDomain(WriteTracking(ctx, AnyDomain(JoinedValues(*z3)))),
        AnyDomain(OptimisedStatements(ctx, AnyDomain(JoinedValues(*z3)))),
        AnyDomain(MappedPrecision<JoinedValues, SortedTerms>(JoinedValues(*z3), same, refine))})
    EXPECT_EQ(nodes_to_prove(lts, domain), 16);
}

TEST_F(Merge, AProductJoinsOnlyWhereItsOtherPartsAgree) {
  ProgramLts lts = branches(7, "ok = 0");
  const ExplicitDomain::Options first_bit{8, [&](Term variable) { return ctx.name(variable) == "b0"; }};
  const AnyDomain domain(Product(ctx, Joint(ctx), ExplicitDomain(*z3, first_bit), JoinedValues(*z3)));
  EXPECT_EQ(nodes_to_prove(lts, domain), 4 + 6 * 4);
  EXPECT_FALSE(AnyDomain(Product(ctx, Joint(ctx), UnitDomain(), ExplicitDomain(*z3))).merges());
}

TEST_F(Merge, AJoinThatHidesAProofOrAnErrorIsUndone) {
  JoinedValues domain(*z3);
  for (const auto& [bad, expected] : {std::pair("b0 + b2 = 3", "safe"), {"b0 + b1 + b2 = 3", "unsafe"}}) {
    ProgramLts lts = branches(3, bad);
    for (const Pruning pruning : {Pruning::Lazy, Pruning::Full}) {
      EXPECT_EQ(test::search_and_certify(*this, lts, domain, {pruning}), expected);
      EXPECT_EQ(test::search_and_certify(*this, lts, domain, {.pruning = pruning, .hints = {everything()}}),
                expected);
    }
  }
}

TEST_F(Merge, AJoinWithAnAncestorEndsALoopThatValuesWouldCountThrough) {
  ProgramLts lts = edges_of(cfa(R"(var ok : int  var n : int  init loc a  loc head  error loc e
      a -> head { ok := 1  n := 0 }  head -> head { n := n + 1 }  head -> e { assume ok = 0 })"));
  EXPECT_LT(nodes_to_prove(lts, AnyDomain(JoinedValues(*z3))), 5);
}

TEST_F(Merge, RandomProgramsAgreeWithBruteForce) {
  for (int index = 0; index < test_rounds(30); ++index) {
    const Program program = random_program(index);
    known = program.variables;
    ProgramLts lts = edges_of(program);
    JoinedValues domain(*z3);
    const test::SearchOptions options{index % 3 == 0 ? Pruning::Full : Pruning::Lazy,
                                      refuters::Anchor::Start,
                                      random_order(index),
                                      {index % 2 == 0 ? everything() : Hint()}};
    EXPECT_EQ(test::search_and_certify(*this, lts, domain, options),
              detail::can_reach_error(ctx, program) ? "unsafe" : "safe")
        << index;
  }
}

struct KeepsOneSide : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static std::optional<State> merge(const State& state, const State& /*other*/, const Prec& /*precision*/) {
    return state;
  }
};

struct JoinsBeyondItsOrder : JoinedValues {
  using JoinedValues::JoinedValues;
  static bool leq(const State& state, const State& other) { return state == other; }
};

TEST(MergeLaw, HoldsOfAJoinAndIsNamedWhenBroken) {
  using testing::HasSubstr;
  using testing::Optional;
  const LawOptions options{LawOptions::Precise::Never, 15};
  EXPECT_EQ(broken_law<JoinedValues>(options), std::nullopt);
  EXPECT_THAT(broken_law<KeepsOneSide>(options),
              Optional(testing::ContainsRegex("merge of .* loses states")));
  EXPECT_THAT(broken_law<JoinsBeyondItsOrder>(options), Optional(HasSubstr("is not above both")));
}

}  // namespace
}  // namespace hone
