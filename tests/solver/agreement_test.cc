// The evaluator, the simplifier and every back end must give random terms one meaning.
// HONE_TEST_EFFORT=100 runs a hundred times the rounds, and HONE_TEST_SEED picks other terms.

#include <string>

#include <gtest/gtest.h>

#include "hone/core/datatypes.h"
#include "hone/core/print.h"
#include "hone/core/simplifier.h"
#include "hone/solver/backends/backends.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

std::string describe(const Context& ctx, Term term, const Valuation& values) {
  std::string text = to_smtlib(ctx, term);
  for (const Term variable : variables_of(ctx, term)) {
    const Sort sort = ctx.sort(variable);
    text +=
        "\n  " + ctx.name(variable) + " " + sort.to_string() + " = " + to_smtlib(sort, values.at(variable));
  }
  return text;
}

/// The families of terms that a simplifier has rules for.
std::vector<RandomTerms::Options> families(Context& ctx) {
  const Sort flag = Sort::boolean();
  const Sort whole = Sort::integer();
  const Sort light = ctx.enum_sort("Light", {"red", "amber", "green"});
  const auto unquantified = [](Op op) { return op != Op::Forall && op != Op::Exists; };
  const auto selections = [](Op op) {
    return op == Op::Ite || op == Op::Eq || op == Op::Lt || op == Op::Not || op >= Op::Select;
  };
  return {
      {{flag}},
      {{flag, whole}, true, unquantified},
      {{flag, whole, Sort::real()}, true, unquantified},
      {{flag, whole, light}, true, selections},
      {{flag, whole, ctx.array_sort(whole, whole)}, true, selections},
      {{flag, Sort::bit_vector(1), Sort::bit_vector(3), Sort::bit_vector(4)}},
  };
}

TEST(Agreement, TheGeneratorCanApplyEveryOperator) {
  Context ctx;
  RandomTerms random(ctx, test_seed(), {RandomTerms::varied_sorts(ctx)});
  for (const OperatorInfo& row : operators()) EXPECT_EQ(random.can_apply(row.op), row.arity > 0) << row.name;
}

TEST(Agreement, SimplifyingKeepsTheValue) {
  Context ctx;
  std::vector<RandomTerms::Options> all = families(ctx);
  all.push_back({RandomTerms::varied_sorts(ctx)});
  all.push_back({{Sort::boolean(), Sort::integer(), Sort::real()}});
  for (const RandomTerms::Options& family : all) {
    RandomTerms random(ctx, test_seed(), family);
    for (int round = 0; round < test_rounds(500); ++round) {
      const Term term = random.term(random.sort(), 1 + (round % 4));
      const Valuation values = random.valuation();
      Evaluator evaluate(ctx, values);
      const Term simplified = simplify(ctx, term);
      ASSERT_EQ(evaluate(simplified), evaluate(term))
          << describe(ctx, term, values) << "\nbecame " << to_smtlib(ctx, simplified);
      TermMap<Term> constants;
      for (const Term variable : variables_of(ctx, term))
        constants.emplace(variable, ctx.constant(ctx.sort(variable), values.at(variable)));
      ASSERT_EQ(evaluate(Simplifier(ctx, constants)(term)), evaluate(term)) << describe(ctx, term, values);
    }
  }
}

TEST(Agreement, AMeasureIsWhatItsFieldsGive) {
  Context ctx;
  RandomTerms random(ctx, test_seed(), {RandomTerms::varied_sorts(ctx)});
  const Valuation none;
  for (int round = 0; round < test_rounds(300); ++round) {
    const Sort sort = random.sort();
    if (!sort.is_recursive()) continue;
    const auto measure = static_cast<Measure>(round % 3);
    const Value value = random.value(sort);
    const Term unfolded = measure_from_fields(
        ctx, measure, sort, value.constructor(), [&](std::uint32_t field, std::optional<Measure> inner) {
          const Term held = field_of(ctx, ctx.constant(sort, value), value.constructor(), field);
          return inner ? measure_of(ctx, held, *inner) : held;
        });
    EXPECT_EQ(Evaluator(ctx, none)(unfolded), Value(measure_of(sort, value, measure)));
  }
}

class AgreementWith : public testing::TestWithParam<std::string_view> {
 protected:
  Answer answer(Solver& solver, std::span<const Term> assumptions) {
    Answer found = Answer::Unknown;
    session.budget.within(Seconds(5), [&] { found = solver.check(assumptions); });
    return found;
  }

  /// Whether the back end answered. A library folds asserted values into the term, but meets assumed
  /// ones only in its search, so the two ways test different code.
  bool compare(Term term, const Valuation& values, bool assume_values) {
    SCOPED_TRACE(describe(ctx, term, values) + (assume_values ? "\n  assumed" : "\n  asserted"));
    const Value expected = Evaluator(ctx, values)(term);
    const Term result = ctx.variable("result", ctx.sort(term));
    const auto solver = backend->make_solver();
    std::vector<Term> assumptions;
    for (const Term variable : variables_of(ctx, term)) {
      assumptions.push_back(ctx.eq(variable, ctx.constant(ctx.sort(variable), values.at(variable))));
    }
    if (!assume_values) solver->add(ctx.all(std::exchange(assumptions, {})));
    solver->add(ctx.eq(result, term));
    const Answer possible = answer(*solver, assumptions);
    EXPECT_NE(possible, Answer::Unsat);
    if (possible != Answer::Sat) return false;
    EXPECT_EQ(solver->value(result), expected);
    solver->add(ctx.negate(ctx.eq(result, ctx.constant(ctx.sort(term), expected))));
    EXPECT_NE(answer(*solver, assumptions), Answer::Sat);
    return true;
  }

  void compare_terms(RandomTerms::Options options, int rounds, int depth) {
    RandomTerms random(ctx, test_seed(), std::move(options));
    int answered = 0;
    for (int round = 0; round < rounds; ++round) {
      const Term term = random.term(random.sort(), depth);
      answered += compare(term, random.valuation(), round % 2 == 0) ? 1 : 0;
    }
    EXPECT_GT(answered, rounds / 2);
  }

  Session session;
  Context& ctx = session.ctx;
  std::unique_ptr<Backend> backend = make_backend(GetParam(), session);
};

INSTANTIATE_TEST_SUITE_P(Backends, AgreementWith,
                         testing::ValuesIn(backend_names().begin(), backend_names().end()),
                         [](const auto& instance) { return std::string(instance.param); });

TEST_P(AgreementWith, EveryOperator) {
  RandomTerms random(ctx, test_seed(), {RandomTerms::varied_sorts(ctx)});
  for (const OperatorInfo& row : operators()) {
    const bool declined =
        row.op == Op::Measure || (GetParam() == "z3" && (row.op == Op::FpRem || row.op == Op::FpFma));
    if (declined || !random.can_apply(row.op)) continue;
    bool answered = false;
    for (int round = 0; round < test_rounds(2) || (!answered && round < 50); ++round) {
      const Term term = random.application(row.op, row.evaluate == nullptr ? 2 : 0);
      answered |= compare(term, random.valuation(), round % 2 == 0);
    }
    EXPECT_TRUE(answered) << row.name;
  }
}

TEST_P(AgreementWith, NestedTerms) { compare_terms({RandomTerms::varied_sorts(ctx)}, test_rounds(40), 3); }

TEST_P(AgreementWith, MachineFormats) {
  // A remainder of wide floats takes a circuit of millions of gates.
  compare_terms({.sorts = {Sort::boolean(), Sort::bit_vector(32), Sort::bit_vector(64), Sort::floating(8, 24),
                           Sort::floating(11, 53)},
                 .allows = [](Op op) { return op != Op::FpRem; }},
                test_rounds(10), 1);
}

TEST_P(AgreementWith, OddFloatFormats) {
  RandomTerms random(
      ctx, test_seed(),
      {{Sort::boolean(), Sort::bit_vector(1), Sort::bit_vector(4), Sort::bit_vector(20), Sort::floating(2, 2),
        Sort::floating(2, 6), Sort::floating(2, 3), Sort::floating(3, 3), Sort::floating(3, 8),
        Sort::floating(4, 9), Sort::floating(5, 3), Sort::floating(5, 11)}});
  for (int round = 0; round < test_rounds(20); ++round) {
    const Term term = random.term(random.sort(), 1);
    compare(term, random.valuation(), round % 2 == 0);
  }
}

/// Each of these drew a wrong answer or a crash from a library.
TEST_P(AgreementWith, FaultsOfTheLibrariesAreAvoided) {
  const Sort mini = Sort::floating(3, 5);
  const Sort flags = ctx.array_sort(Sort::bit_vector(2), Sort::boolean());
  Valuation values;
  const auto given = [&](Sort sort, const Value& value) {
    return values.emplace(ctx.variable("v" + std::to_string(values.size()), sort), value).first->first;
  };
  const Term lopsided = given(Sort::floating(5, 3), 0x20);
  for (const Term term : {
           ctx.make(Op::FpRem, {given(mini, 0x63), given(mini, 0x0a)}),
           ctx.make(Op::FpFma, {lopsided, lopsided, given(Sort::floating(5, 3), 0xc4)},
                    {.rounding = Rounding::Up}),
           ctx.make(Op::FpRound, {given(mini, 0x6f)}),
           ctx.make(Op::FpToFp, {given(Sort::floating(4, 9), 0x3f)}, {2, 3, Rounding::Up}),
           ctx.make(Op::FpFromUnsigned, {given(Sort::bit_vector(20), 0xfffff)}, {3, 3}),
           ctx.make(Op::FpFromSigned, {given(Sort::bit_vector(11), 0x52d)}, {5, 11}),
           ctx.make(Op::FpToSigned, {given(Sort::floating(8, 24), 0x3f000000)}, {1}),
           ctx.eq(ctx.constant(flags, Value::filled(0).store(flags, 1, 1)),
                  given(flags, Value::filled(1).store(flags, 2, 0))),
       }) {
    compare(term, values, false);
    compare(term, values, true);
  }
}

TEST_P(AgreementWith, SimplifiedTermsAreProvedEqual) {
  for (const RandomTerms::Options& family : families(ctx)) {
    RandomTerms random(ctx, test_seed(), family);
    const auto solver = backend->make_solver();
    int proved = 0;
    for (int round = 0; round < test_rounds(30); ++round) {
      const Term term = random.term(random.sort(), 3);
      const Term simplified = simplify(ctx, term);
      const Scope scope(*solver);
      solver->add(ctx.negate(ctx.eq(term, simplified)));
      const Answer differs = answer(*solver, {});
      EXPECT_NE(differs, Answer::Sat) << to_smtlib(ctx, term) << "\nbecame " << to_smtlib(ctx, simplified);
      proved += differs == Answer::Unsat ? 1 : 0;
    }
    EXPECT_GT(proved, test_rounds(30) / 2);
  }
}

/// No variable is pinned here, so this tests the search: a formula that has a model is never refuted.
TEST_P(AgreementWith, FindsModelsOfSatisfiableFormulas) {
  std::vector<RandomTerms::Options> all = families(ctx);
  all.push_back({RandomTerms::varied_sorts(ctx), true, all[1].allows});
  all.push_back({{Sort::boolean(), Sort::integer()}, false, all[1].allows});
  for (const RandomTerms::Options& family : all) {
    RandomTerms random(ctx, test_seed(), family);
    const auto solver = backend->make_solver();
    for (int round = 0; round < test_rounds(8); ++round) {
      const Valuation values = random.valuation();
      std::vector<Term> facts;
      while (facts.size() < 4) {
        const Term formula = random.term(Sort::boolean(), 2);
        facts.push_back(Evaluator(ctx, values).holds(formula) ? formula : ctx.negate(formula));
      }
      SCOPED_TRACE(describe(ctx, ctx.all(facts), values));
      const Answer found = answer(*solver, facts);
      EXPECT_NE(found, Answer::Unsat);
      EXPECT_TRUE(found != Answer::Sat || model_of(ctx, *solver).holds(ctx.all(facts)));
    }
  }
}

}  // namespace
}  // namespace hone
