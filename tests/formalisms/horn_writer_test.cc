#include "hone/formalisms/horn_writer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/core/passes/conversions.h"
#include "hone/tests/formalisms/support.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::HasSubstr;

class HornWriter : public testing::Test, public Workbench {
 public:
  std::string written(const Form& form) { return write_horn(ctx, form, session.budget); }

  /// Whether the clauses are safe, once they are written and read again.
  bool stays_safe(const Form& form) {
    const std::string text = written(form);
    const Report report = verify(read(ctx, "m.smt2", text), {{"timeout", "20"}});
    EXPECT_NE(report.verdict, Verdict::Unknown) << report.reason << "\n" << text;
    return report.verdict == Verdict::Safe;
  }

  /// As a clause with no passes before the writer, which could fold the formula.
  bool stays_unsatisfiable(Term formula) {
    const HornSystem system{{}, {{variables_of(ctx, formula), {}, formula, std::nullopt}}, {}};
    const auto back = std::get<HornSystem>(read(ctx, "m.smt2", written(system)));
    return !satisfiable(back.clauses.at(0).constraint);
  }

  /// Whether every clause is valid, as the reader takes it, with the definitions in place of the declaration.
  bool is_model(const std::string& model, const std::string& assertions) {
    const auto system =
        std::get<HornSystem>(read(ctx, "m.smt2", model.substr(1, model.size() - 3) + assertions));
    return std::ranges::none_of(system.clauses,
                                [&](const auto& clause) { return satisfiable(clause.constraint); });
  }
};

TEST_F(HornWriter, RandomProgramsKeepTheirVerdict) {
  for (int i = 0; i < test_rounds(25); ++i) {
    const Program program = random_program(i);
    const bool safe = !detail::can_reach_error(ctx, program);
    EXPECT_EQ(stays_safe(i % 3 == 0 ? Form(to_transition_system(ctx, program).form) : Form(program)), safe)
        << i;
  }
}

TEST_F(HornWriter, ExamplesKeepTheirVerdict) {
  for (const char* name : {"counter.cfa", "sum.smt2", "mutex.system"})
    EXPECT_TRUE(stays_safe(example(name))) << name;
  for (const char* name : {"overflow.cfa", "crossing.xsts"}) EXPECT_FALSE(stays_safe(example(name))) << name;
}

TEST_F(HornWriter, TimedNetworksKeepTheirVerdict) {
  const std::string model =
      "clock x; process P() { state a { x <= 2 }, b, c; init a; "
      "trans a -> b { guard x > 1 && x < 2; }, a -> c { guard x > 2; }; } system P;";
  EXPECT_FALSE(stays_safe(read(ctx, "m.xta", model, {.property = "A[] not P.b"})));
  EXPECT_TRUE(stays_safe(read(ctx, "m.xta", model, {.property = "A[] not P.c"})));
  EXPECT_THROW(written(read(ctx, "m.xta", model, {.property = "A[] not deadlock"})), Unsupported);
}

TEST_F(HornWriter, OperatorsStayTotal) {
  const Sort half = Sort::floating(5, 11);
  const Term n = variable("n");
  const Term r = variable("r", Sort::real());
  const Term f = variable("f", half);
  const Term g = variable("g", half);
  const Value minus = Float::zero(half, true).bits();
  for (const Term term :
       {ctx.make(Op::IntDiv, {ctx.integer(3), n}), ctx.make(Op::Mod, {ctx.integer(3), n}),
        ctx.make(Op::Mod, {n, ctx.integer(0)}), ctx.make(Op::RealDiv, {ctx.real(3), r}),
        ctx.make(Op::FpMin, {f, g}), ctx.make(Op::FpMin, {g, f}), ctx.make(Op::FpMax, {f, g}),
        ctx.make(Op::FpMax, {g, f}), ctx.make(Op::FpToSigned, {ctx.make(Op::FpDiv, {f, g})}, {4}),
        ctx.make(Op::FpToUnsigned, {ctx.make(Op::FpDiv, {f, g})}, {4})}) {
    const Valuation at{{n, 0}, {r, 0}, {f, 0}, {g, minus}};
    std::vector<Term> parts{ctx.negate(ctx.eq(term, ctx.constant(ctx.sort(term), Evaluator(ctx, at)(term))))};
    for (const Term x : variables_of(ctx, term))
      parts.push_back(ctx.eq(x, ctx.constant(ctx.sort(x), at.at(x))));
    EXPECT_TRUE(stays_unsatisfiable(ctx.all(parts))) << info(ctx.op(term)).name;
  }
}

TEST_F(HornWriter, EnumerationsGainNoValues) {
  const Sort light = ctx.enum_sort("Light", {"off", "on"});
  const Term off = ctx.constant(light, 0);
  const Term on = ctx.constant(light, 1);
  const auto is_neither = [&](Term x) { return ctx.negate(ctx.any({ctx.eq(x, off), ctx.eq(x, on)})); };
  const auto at = [&](Term array, Term index) { return ctx.make(Op::Select, {array, index}); };
  const Term x = variable("x", light);
  const Term a = variable("a", ctx.array_sort(light, light));
  const Term b = variable("b", ctx.array_sort(light, light));
  const Term c = variable("c", ctx.array_sort(Sort::boolean(), light));
  const Term unlit = ctx.negate(ctx.eq(c, ctx.constant_array(ctx.sort(c), off)));
  EXPECT_TRUE(stays_unsatisfiable(is_neither(x)));
  EXPECT_TRUE(stays_unsatisfiable(is_neither(at(a, x))));
  EXPECT_TRUE(stays_unsatisfiable(quantify(ctx, Op::Exists, {&x, 1}, is_neither(x))));
  EXPECT_FALSE(stays_unsatisfiable(quantify(ctx, Op::Forall, {&x, 1}, ctx.negate(is_neither(x)))));
  const Term differ = ctx.all({ctx.negate(ctx.eq(a, b)), ctx.eq(at(a, off), at(b, off))});
  EXPECT_FALSE(stays_unsatisfiable(differ));
  EXPECT_TRUE(stays_unsatisfiable(ctx.all({differ, ctx.eq(at(a, on), at(b, on))})));
  EXPECT_TRUE(stays_unsatisfiable(ctx.all({unlit, ctx.eq(at(c, kTrue), off), ctx.eq(at(c, kFalse), off)})));
}

TEST_F(HornWriter, AnOpenResultIsArbitraryButFixed) {
  const std::string start = "(declare-fun P (Int) Bool) (assert (P (div 1 0)))";
  EXPECT_FALSE(stays_safe(read(ctx, "m.smt2", start + "(assert (not (P 42)))")));
  EXPECT_TRUE(stays_safe(read(ctx, "m.smt2", start + "(assert (not (P (+ (div 1 0) 1))))")));
}

TEST_F(HornWriter, NamesCannotClash) {
  Program program;
  std::vector<Term> less;
  for (const char* name : {"and", "a b", "a|b", "a_b", "", "%s1", "1", "é", "p_and", "<"}) {
    const Term next = program.add_variable(ctx, name, Sort::integer());
    less.push_back(ctx.eq(next, ctx.integer(std::ssize(less))));
  }
  program.initial = program.add_location("and");
  program.add_edge(program.initial, program.add_error_location("false"), Stmt::assume(ctx.all(less)));
  EXPECT_FALSE(stays_safe(program));
}

TEST_F(HornWriter, SharedTermsAreWrittenOnce) {
  const Term x = variable("x");
  HornSystem system{{{"P", {}}}, {{{x}, {}, kTrue, {{0, {}}}}}, {}};
  constexpr std::size_t count = 2000;
  Term sum = x;
  for (std::size_t i = 0; i < count; ++i) {
    sum = ctx.make(Op::IntDiv, {sum, sum});
    system.predicates[0].parameters.push_back(ctx.variable("y", Sort::integer()));
    system.clauses[0].head.value().arguments.push_back(sum);
  }
  EXPECT_LT(written(system).size(), 400 * count);
}

TEST_F(HornWriter, AModelSatisfiesTheClausesUnderTheirOwnNames) {
  const std::string assertions = R"((assert (|%a b| (div 1 0) (mod 1 0)))
      (assert (forall ((x Int) (y Int)) (=> (|%a b| x y) (and (= x (div 1 0)) (= y (mod 1 0)))))))";
  const auto system =
      std::get<HornSystem>(read(ctx, "m.smt2", "(declare-fun |%a b| (Int Int) Bool)" + assertions));
  const auto equals = [&](std::size_t i, Term array) {
    return ctx.eq(system.predicates[0].parameters[i], ctx.make(Op::Select, {array, ctx.integer(1)}));
  };
  const Term quotients = system.constants.at(0).term;
  const Term first = equals(0, quotients);
  const Term second = equals(1, system.constants.at(1).term);
  EXPECT_TRUE(is_model(write_horn_model(ctx, system, {{ctx.all({first, second})}}), assertions));
  EXPECT_FALSE(is_model(write_horn_model(ctx, system, {{first}}), assertions));
  const Term whole = equals(0, ctx.make(Op::Store, {quotients, ctx.integer(2), ctx.integer(2)}));
  EXPECT_THAT(write_horn_model(ctx, system, {{whole}}), HasSubstr("(exists"));
}

TEST_F(HornWriter, AModelSpeaksOfOpenFloatResults) {
  for (const std::string value : {"(fp.isNegative (fp.min (_ +zero 5 11) (_ -zero 5 11)))",
                                  "(fp.isNegative (fp.max (_ -zero 5 11) (_ +zero 5 11)))",
                                  "(= #x1 ((_ fp.to_sbv 4) RTZ (_ NaN 5 11)))", "(= 1 (/ 2 0))"}) {
    const std::string assertions =
        absl::StrCat("(assert (P ", value, ")) (assert (not (P (not ", value, "))))");
    const auto system = std::get<HornSystem>(read(ctx, "m.smt2", "(declare-fun P (Bool) Bool)" + assertions));
    const Term exact =
        ctx.eq(system.predicates[0].parameters[0], system.clauses[0].head.value().arguments[0]);
    EXPECT_TRUE(is_model(write_horn_model(ctx, system, {{exact}}), assertions)) << value;
  }
}

}  // namespace
}  // namespace hone::test
