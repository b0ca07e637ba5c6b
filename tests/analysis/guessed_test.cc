// The engines that look for one kind of invariant. The certifier judges all that they propose.

#include <gtest/gtest.h>

#include "hone/analysis/guessed/detail/cube_table.h"
#include "hone/analysis/guessed/detail/vanishing.h"
#include "hone/analysis/guessed/engines.h"
#include "hone/core/passes/blocks.h"
#include "hone/solver/range.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

class GuessingEngines : public testing::Test, public Workbench {
 public:
  enum class Kind : std::uint8_t { Polynomials, FloatRanges, Shapes, Boxes };

  std::string verdict(Kind kind, const Program& program) {
    const Program blocks =
        kind == Kind::Boxes ? program : to_blocks(ctx, program, Encoding::LargeBlock, session.budget).form;
    const Result<Program> result = engine_of(kind, blocks)->check();
    if (const auto* safe = std::get_if<Safe<Program::Invariant>>(&result)) {
      EXPECT_EQ(judge(blocks, safe->proof), "accepted");
      return "safe";
    }
    if (const auto* unsafe = std::get_if<Unsafe<hone::Run>>(&result)) {
      EXPECT_EQ(judge(blocks, unsafe->counterexample), "accepted");
      return "unsafe";
    }
    return "unknown";
  }

  /// Builds a list of any length, which is red and then blue, and walks along it. Addresses start at 2^20.
  Program two_colours(const std::string& bad) {
    return cfa(
        R"(var next : [int] -> int  var colour : [int] -> int  var free : int  var p : int  var paint : int
        init loc a  loc build  loc walk  error loc e
        a -> build { p := 1048576  free := 1048577  paint := 1  next := next[0 <- 0]  colour := colour[0 <- 1] }
        build -> build { paint := 2 }
        build -> build { next := next[p - 1048576 <- free]  p := free  free := free + 1
                         next := next[p - 1048576 <- 0]  colour := colour[p - 1048576 <- paint] }
        build -> walk { p := 1048576 }
        walk -> walk { assume next[p - 1048576] /= 0  p := next[p - 1048576] }
        walk -> e { assume next[p - 1048576] /= 0  assume )" +
        bad + "}");
  }

  /// `x := x / 2 + input` for ever, with inputs between -1 and 1. It fails if x exceeds the limit.
  Program filter(double limit) {
    const Sort sort = Sort::floating(11, 53);
    const auto number = [&](double value) { return ctx.constant(sort, value_of_number(sort, value)); };
    Program program;
    const Term x = program.add_variable(ctx, "x", sort);
    const Term input = program.add_variable(ctx, "input", sort);
    program.initial = program.add_location("start");
    const LocationId head = program.add_location("head");
    program.add_edge(program.initial, head, Stmt::assign(x, number(0)));
    program.add_edge(
        head, head,
        Stmt::sequence(
            {Stmt::havoc(input), Stmt::assume(is_within(ctx, input, {-1, 1})),
             Stmt::assign(x, ctx.make(Op::FpAdd, {ctx.make(Op::FpMul, {x, number(0.5)}), input}))}));
    program.add_edge(head, program.add_error_location("error"),
                     Stmt::assume(ctx.negate(ctx.make(Op::FpLe, {x, number(limit)}))));
    return program;
  }

  Program machine(const std::string& bad) {
    return cfa(R"(var mode : int  var level : int  init loc a  loc l  error loc e
        a -> l { mode := 0  level := 7 }
        l -> l { assume mode = 0 and level <= 100  level := (level * 31) mod 97 + 200  mode := 1 }
        l -> l { assume mode = 1 and level > 100  level := level / 5 - 300  mode := 2 }
        l -> l { assume mode = 2 and level <= 0  level := (level * 13) mod 101  mode := 0 }
        l -> e { assume )" +
               bad + "}");
  }

 private:
  std::unique_ptr<Engine<Program>> engine_of(Kind kind, const Program& program) {
    if (kind == Kind::Polynomials) return make_polynomial_engine(*z3, program, test_seed());
    if (kind == Kind::Shapes) return make_shape_engine(*z3, program, test_seed());
    return kind == Kind::Boxes ? make_box_engine(*z3, program) : make_float_range_engine(session, program);
  }
};

TEST_F(GuessingEngines, PolynomialsFindTheSumOfSquares) {
  const auto summing = [&](const std::string& bad) {
    return cfa(R"(var n : int  var i : int  var sum : int  init loc a  loc l  error loc e
        a -> l { assume n >= 0  i := 0  sum := 0 }  l -> l { assume i < n  i := i + 1  sum := sum + i * i }
        l -> e { assume i >= n  assume )" +
               bad + "}");
  };
  EXPECT_EQ(verdict(Kind::Polynomials, summing("6 * sum /= n * (n + 1) * (2 * n + 1)")), "safe");
  EXPECT_EQ(verdict(Kind::Polynomials, summing("2 * sum /= n * (n + 1)")), "unsafe");
  EXPECT_EQ(verdict(Kind::Polynomials, summing("sum > 1000000000 * n + 5")), "unknown");
}

TEST_F(GuessingEngines, PolynomialsDropWhatHoldsOnlyOfSmallInputs) {
  EXPECT_EQ(verdict(Kind::Polynomials, cfa(R"(var i : int  var square : int  init loc a  loc l  error loc e
      a -> l { i := 0  square := 0 }
      l -> l { square := square + 2 * i + (if i = 5000 then 2 else 1)  i := i + 1 }
      l -> e { assume square /= i * i })")),
            "unknown");
}

TEST_F(GuessingEngines, ShapesProveThatAListIsSorted) {
  const std::string here = "colour[p - 1048576]";
  const std::string there = "colour[next[p - 1048576] - 1048576]";
  EXPECT_EQ(verdict(Kind::Shapes, two_colours(here + " > " + there)), "safe");
  EXPECT_EQ(verdict(Kind::Shapes, two_colours(here + " < " + there)), "unsafe");
}

TEST_F(GuessingEngines, FloatRangesBoundAFilter) {
  EXPECT_EQ(verdict(Kind::FloatRanges, filter(2.5)), "safe");
  EXPECT_EQ(verdict(Kind::FloatRanges, filter(1.9)), "unknown");
}

TEST_F(GuessingEngines, BoxesFollowAMachineWithThresholds) {
  EXPECT_EQ(verdict(Kind::Boxes, machine("mode = 2 and level > 0")), "safe");
  EXPECT_EQ(verdict(Kind::Boxes, machine("mode = 2 and level < 0")), "unsafe");
}

TEST_F(GuessingEngines, ProposeOnlyWhatIsAcceptedOnRandomPrograms) {
  for (int round = 0; round < test_rounds(40) && !HasFailure(); ++round) {
    const Program program = random_program(round);
    for (const Kind kind : {Kind::Polynomials, Kind::FloatRanges, Kind::Shapes, Kind::Boxes})
      verdict(kind, program);
  }
}

TEST(VanishingPolynomials, OfPointsOnATwistedCubicAreZeroOnAllOfIt) {
  const auto point = [](std::int64_t t) { return std::vector<Number>{t, (t * t) - 3, t * t * t}; };
  std::vector<std::vector<Number>> points;
  for (std::int64_t t = -20; t <= 20; ++t) points.push_back(point(t));
  const auto found = detail::vanishing_polynomials(points, 3, Budget());
  EXPECT_EQ(found.size(), 3);
  for (const detail::VanishingPolynomial& polynomial : found) {
    Number sum;
    for (auto [powers, summand] : polynomial) {
      for (const std::size_t place : powers) summand *= point(1234)[place];
      sum += summand;
    }
    EXPECT_EQ(sum, 0);
  }
}

TEST(CubeTable, FindsTheShortestCubeThatNoRowHas) {
  detail::CubeTable table(3);
  for (const detail::AtomCube& row : {detail::AtomCube{0, 2, 5}, {0, 3, 4}, {1, 2, 4}, {1, 3, 4}})
    table.add(row);
  EXPECT_EQ(table.separate({0, 3, 5}, 3).value().cube, (detail::AtomCube{3, 5}));
  EXPECT_EQ(table.separate({0, 2, 4}, 3).value().cube, (detail::AtomCube{0, 2, 4}));
  EXPECT_FALSE(table.separate({0, 2, 4}, 2));
  EXPECT_FALSE(table.separate({0, 2, 5}, 3));
}

}  // namespace
}  // namespace hone::test
