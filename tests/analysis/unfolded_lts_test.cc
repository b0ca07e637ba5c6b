#include "hone/analysis/unfolded_lts.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/arg/impact.h"
#include "hone/analysis/domains/explicit.h"
#include "hone/analysis/domains/predicate.h"
#include "hone/analysis/domains/product.h"
#include "hone/analysis/edge_lts.h"
#include "hone/analysis/liveness/lasso_refiner.h"
#include "hone/analysis/program_lts.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/core/interpreter.h"
#include "hone/core/product_lts.h"
#include "hone/tests/analysis/search_support.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

struct NamedStep : Relation {
  std::string text;
};

/// A table of moves that starts at 700 and fails at 900. It builds each relation anew when it is asked.
struct MoveTable {
  using Action = NamedStep;
  struct Row {
    LocationId source;
    LocationId target;
    std::string text;
    Term guard = kTrue;
    std::vector<Update> updates = {};
  };

  static LocationId initial() { return 700; }
  static bool is_error(LocationId location) { return location == 900; }
  static bool is_accepting(const Action& action) { return action.text == "tick"; }
  void moves(LocationId location, MoveSink<Action> out) const {
    for (const Row& row : rows) {
      if (row.source == location) out({Relation(row.guard, row.updates), row.text}, row.target);
    }
  }

  std::vector<Row> rows;
};

struct Endless {
  using Action = Relation;

  static LocationId initial() { return 0; }
  static bool is_error(LocationId /*location*/) { return false; }
  static void moves(LocationId location, MoveSink<Action> out) { out(Relation(), location + 1); }
};

class Unfolded : public testing::Test, public test::Workbench {
 public:
  /// Counts up from 0, by a step with this text.
  MoveTable counter(const std::string& step, const std::string& guard, const std::string& bad) {
    MoveTable table{{{700, 5, "reset", kTrue, {{x, ctx.integer(0)}}},
                     {5, 5, step, formula(guard), {{x, term("(+ x 1)")}}}}};
    if (!bad.empty()) table.rows.push_back({5, 900, "fail", formula(bad)});
    return table;
  }

  /// `safe` or `unsafe`, by a search for lassos whose evidence the certifier must accept.
  std::string search_for_lassos(MoveTable& lts) {
    PredicateDomain domain(*z3);
    LassoAbstractor abstractor(lts, domain, session);
    const Refuter refuter = refuters::sequence_interpolation(Interpolator(*z3));
    LassoRefiner refiner(abstractor, LassoChecker(*z3, TraceChecker(*z3, refuter)),
                         [&](std::span<const NamedStep> /*loop*/) { return std::vector{x}; });
    Located<SortedTerms> precision;
    const auto result = cegar(abstractor, refiner, precision, session);
    if (const auto* unknown = std::get_if<Unknown>(&result)) return unknown->reason;
    const auto unfolded = unfold(lts, session);
    const auto* unsafe = std::get_if<Unsafe<LassoExecution<NamedStep>>>(&result);
    const auto meaning = [&](const auto& state) { return domain.formula(state); };
    const Evidence evidence = unsafe != nullptr ? Evidence(unfolded.to_run(unsafe->counterexample).value())
                                                : unfolded.to_invariant(*abstractor.proof(), meaning);
    EXPECT_EQ(judge(unfolded.program(), evidence), "accepted");
    return unsafe != nullptr ? "unsafe" : "safe";
  }

  Term x = variable("x");
};

TEST_F(Unfolded, KeepsLocationsLabelsVariablesAndMarks) {
  const Term y = variable("y");
  MoveTable lts = counter("tick", "(< x y)", "(< x 0)");
  lts.rows.push_back({900, 6, "after the error"});
  lts.rows.push_back({8, 5, "out of reach"});
  const auto unfolded = unfold(lts, session,
                               {.variables = {{y, {}, Variable::Role::Control}},
                                .label = [](const NamedStep& step) { return step.text; }});
  const Program& program = unfolded.program();
  std::vector<std::string> edges;
  for (const Program::Edge& edge : program.edges) {
    edges.push_back(program.locations[edge.source].name + " " + edge.label + (edge.accepting ? "! " : " ") +
                    std::to_string(unfolded.original(edge.target)));
  }
  EXPECT_THAT(edges, testing::ElementsAre("L700 reset 5", "L5 tick! 5", "L5 fail 900"));
  EXPECT_TRUE(program.locations.at(2).error);
  ASSERT_EQ(program.variables.size(), 2);
  EXPECT_EQ(program.variables[0].role, Variable::Role::Control);
  EXPECT_EQ(program.variables[1].term, x);
}

TEST_F(Unfolded, StopsAtItsLimitAndAtTheBudget) {
  Endless endless;
  EXPECT_THROW(unfold(endless, session, {.max_locations = 50}), Unsupported);
  EXPECT_FALSE(session.budget.within(Seconds(0.001),
                                     [&] { unfold(endless, session, {.max_locations = 10'000'000}); }));
  MoveTable three = counter("step", "true", "true");
  EXPECT_EQ(unfold(three, session, {.max_locations = 3}).program().locations.size(), 3);
}

TEST_F(Unfolded, RefusesNamesakes) {
  MoveTable lts = counter("step", "true", "true");
  EXPECT_THROW(unfold(lts, session, {.name = [](LocationId /*location*/) { return "same"; }}),
               std::invalid_argument);
  lts.rows[0].guard = ctx.variable("x", Sort::boolean());
  EXPECT_THROW(unfold(lts, session), std::invalid_argument);
}

TEST_F(Unfolded, OtherEnginesCheckItAndARunComesBackInItsOwnActions) {
  MoveTable safe = counter("step", "(< x 9)", "(> x 9)");
  EXPECT_TRUE(verify(unfold(safe, session).program(), {{"engine", "pdr"}}).certified);
  MoveTable unsafe = counter("step", "true", "(= x 2)");
  const auto unfolded = unfold(unsafe, session);
  const Report report = verify(unfolded.program(), {{"engine", "bmc"}});
  ASSERT_EQ(report.verdict, Verdict::Unsafe);
  std::string texts;
  for (const auto& step : unfolded.to_execution(std::get<hone::Run>(*report.evidence)).steps)
    texts += step.action.text + " ";
  EXPECT_EQ(texts, "reset step step fail ");
}

TEST_F(Unfolded, RepetitionsAreWrittenOut) {
  MoveTable lts = counter("step", "true", "(= x 3000)");
  const auto unfolded = unfold(lts, session);
  const hone::Run run{{7}, {{0, {}}, {1, {}}, {2, {}}}, {{1, 1, 1, 3000}}};
  ASSERT_EQ(judge(unfolded.program(), run), "accepted");
  const Execution<NamedStep> execution = unfolded.to_execution(run);
  EXPECT_EQ(execution.steps.size(), 3002);
  Valuation state = execution.initial;
  for (const auto& step : execution.steps)
    ASSERT_EQ(execute(ctx, step.action, step.choices, state), std::nullopt);
  EXPECT_EQ(state.at(x), Value(3000));
}

TEST_F(Unfolded, AnExecutionFindsItsWayAmongEqualActions) {
  MoveTable lts{{{700, 1, "go"}, {700, 2, "go"}, {1, 3, "go"}, {2, 900, "go"}}};
  const auto unfolded = unfold(lts, session);
  const Execution<NamedStep>::Step go{{Relation(), "go"}, {}};
  const auto run_of = [&](std::vector<Execution<NamedStep>::Step> steps) {
    return unfolded.to_run(Execution<NamedStep>{{}, std::move(steps)});
  };
  EXPECT_EQ(judge(unfolded.program(), run_of({go, go}).value()), "accepted");
  EXPECT_FALSE(run_of({go}));
  EXPECT_FALSE(run_of({go, {{Relation(formula("(< x 0)")), "go"}, {}}}));
}

TEST_F(Unfolded, RandomProgramsAgreeWithBruteForceBothWays) {
  for (int index = 0; index < test_rounds(15); ++index) {
    const Program program = random_program(index);
    const bool fails = detail::can_reach_error(ctx, program);
    ProgramLts lts(detail::EdgeLts(ctx, program, session.budget).relations());
    EXPECT_EQ(verify(unfold(lts, session).program()).verdict, fails ? Verdict::Unsafe : Verdict::Safe)
        << index;
    PredicateDomain domain(*z3);
    EXPECT_EQ(test::search_and_certify(*this, lts, domain), fails ? "unsafe" : "safe") << index;
  }
}

TEST_F(Unfolded, ImpactsLabelsAreAnInvariant) {
  MoveTable lts = counter("step", "true", "(< x 0)");
  const auto checker = [&] { return TraceChecker(*z3, refuters::core_of_preconditions(*z3)); };
  ImpactAbstractor abstractor(lts, *z3, checker());
  ImpactRefiner<MoveTable> refiner(checker());
  NoPrec precision;
  ASSERT_EQ(cegar(abstractor, refiner, precision, session).index(), 0);
  const auto unfolded = unfold(lts, session);
  EXPECT_EQ(judge(unfolded.program(), unfolded.to_invariant(*abstractor.proof(), std::identity())),
            "accepted");
}

TEST_F(Unfolded, LassosAndGraphsWithoutThemAreCertified) {
  MoveTable ending = counter("tick", "(< x 3)", "");
  EXPECT_EQ(search_for_lassos(ending), "safe");
  EXPECT_EQ(verify(unfold(ending, session).program()).verdict, Verdict::Safe);
  MoveTable wrapping = ending;
  wrapping.rows.push_back({5, 700, "wrap", formula("(= x 3)")});
  EXPECT_EQ(search_for_lassos(wrapping), "unsafe");
  EXPECT_EQ(verify(unfold(wrapping, session).program()).verdict, Verdict::Unsafe);
}

TEST_F(Unfolded, AProductOfLtssRunsUnderJoint) {
  const Term full = variable("full", Sort::boolean());
  const Term y = variable("y");
  // Neither domain proves this alone: values know no relation, and the predicates are kept off the flag.
  struct OnNumbers : PredicateDomain {
    Prec refine(Prec precision, const Hint& hint) const {
      precision = PredicateDomain::refine(precision, hint);
      precision.erase_if(
          [&](Term predicate) { return std::ranges::count(variables_of(*ctx, predicate), flag) > 0; });
      return precision;
    }
    Context* ctx;
    Term flag;
  };
  for (const auto& [bad, expected] : {std::pair("(< x y)", "safe"), {"(< y x)", "unsafe"}}) {
    MoveTable producer{{{700, 1, "start", kTrue, {{y, x}, {full, kFalse}}},
                        {1, 1, "fill", ctx.negate(full), {{x, term("(+ x 1)")}, {full, kTrue}}},
                        {1, 1, "wait", full}}};
    MoveTable consumer{{{700, 700, "drain", full, {{y, term("(+ y 1)")}, {full, kFalse}}},
                        {700, 700, "wait"},
                        {700, 900, "fail", formula(bad)}}};
    ProductLts lts(producer, consumer, Stepping::Alternate);
    Product domain(
        ctx, Joint(ctx), ExplicitDomain(*z3, {8, [&](Term tracked) { return tracked == full; }}),
        OnNumbers{PredicateDomain(*z3, PredicateAbstraction::Cartesian, PredicateSplit::Atoms), &ctx, full});
    EXPECT_EQ(test::search_and_certify(*this, lts, domain), expected);
  }
}

}  // namespace
}  // namespace hone
