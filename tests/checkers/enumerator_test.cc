#include <random>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/enumerator/terms.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::witness {
namespace {

using enum ValueClass;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Optional;
__extension__ using Wide = __int128;

/// The rules, as they are stated, in arithmetic that cannot overflow.
template <class T>
Candidates<T> by_the_rules(Wide lo, Wide hi, bool with_nominal) {
  const Wide sum = lo + hi;
  std::vector<std::pair<ValueClass, Wide>> all{{Min, lo}, {NearMin, lo + 1}, {NearMax, hi - 1}, {Max, hi}};
  if (with_nominal) all.emplace_back(Nominal, (sum - (sum % 2 == 0 ? 0 : 1)) / 2);
  Candidates<T> kept;
  std::set<Wide> seen;
  for (const auto& [value_class, value] : all) {
    if (lo <= value && value <= hi && seen.insert(value).second)
      kept.push_back({value_class, static_cast<T>(value)});
  }
  return kept;
}

template <class T>
void expect_the_rules() {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(test_seed());
  const auto draw = [&] {
    const std::array<std::uint64_t, 4> near{static_cast<std::uint64_t>(Wide{Limits::min()}), Limits::max(), 0,
                                            random()};
    return static_cast<T>(near.at(random() % near.size()) + (random() % 13) - 6);
  };
  for (int round = 0; round < test_rounds(3000); ++round) {
    const Range<T> range{draw(), draw()};
    ASSERT_EQ(edges(range), by_the_rules<T>(range.lo, range.hi, false)) << +range.lo << " " << +range.hi;
    ASSERT_EQ(test_values(range), by_the_rules<T>(range.lo, range.hi, true)) << +range.lo << " " << +range.hi;
    for (const auto& [value_class, value] : candidates(range, value_classes<T>(), {draw(), draw()}))
      ASSERT_TRUE(range.contains(value)) << name(value_class);
  }
}

TEST(Enumerator, EdgesAndNominalValuesAgreeWithWideArithmetic) {
  expect_the_rules<std::int64_t>();
  expect_the_rules<std::uint64_t>();
  expect_the_rules<std::int32_t>();
  expect_the_rules<std::int8_t>();
  expect_the_rules<std::uint8_t>();
}

TEST(Enumerator, NarrowRangesGiveFewValues) {
  EXPECT_THAT(test_values(Range{7, 7}), ElementsAre(Candidate<int>{Min, 7}));
  EXPECT_THAT(test_values(Range{8, 7}), IsEmpty());
  EXPECT_EQ(test_values(Range<Number>{-9, 0}).back(), (Candidate<Number>{Nominal, -5}));
  EXPECT_EQ(edges(Range{0.0, 1.0})[2].value, std::nextafter(1.0, 0.0));
}

TEST(Enumerator, FindsTheFirstValueThatBreaksAPredicate) {
  EXPECT_THAT(first_witness(Range{10, 200}, [](int level) { return level * 2 <= 300; }),
              Optional(Candidate<int>{NearMax, 199}));
  EXPECT_THAT(first_witness<int>([](int divisor) { return divisor != 0; }),
              Optional(Candidate<int>{Zero, 0}));
  EXPECT_THAT(first_witness(Range{0, 99}, [](int x) { return x != 43; }, {42}),
              Optional(Candidate<int>{AboveConstant, 43}));
  EXPECT_EQ(first_witness(Range{5, 5}, [](int x) { return x == 5; }), std::nullopt);
  EXPECT_EQ(name(NearMax), "NEAR_MAX");
}

TEST(Enumerator, EachBuiltInTypeHasItsClasses) {
  const auto broken = []<class T>(const T& /*type*/, auto holds) {
    return first_witness<T>(holds).value().value_class;
  };
  EXPECT_EQ(broken(false, [](bool flag) { return !flag; }), True);
  EXPECT_EQ(broken(0U, [](unsigned x) { return x < 2 || x > 0xf0000000U; }), SignBit);
  EXPECT_EQ(broken(0.0, [](double x) { return !std::signbit(x); }), NegativeZero);
  EXPECT_EQ(broken(0.0F, [](float x) { return std::fpclassify(x) != FP_SUBNORMAL; }), Subnormal);
  EXPECT_EQ(broken(0.0, [](double x) { return x <= 0 || x > 0; }), NaN);
  EXPECT_EQ(broken('a', [](char c) { return static_cast<unsigned char>(c) < 128; }), NonAscii);
  EXPECT_EQ(
      broken(std::string(), [](const std::string& text) { return text.find('\0') == std::string::npos; }),
      EmbeddedNul);
}

TEST(Enumerator, CombinationsComeOnceEachBySumAndWithinTheBound) {
  const std::vector<std::size_t> sizes{3, 1, 4, 2};
  std::vector<std::vector<std::size_t>> seen;
  const auto note = [&](std::span<const std::size_t> places) {
    return seen.emplace_back(places.begin(), places.end()).empty();
  };
  EXPECT_EQ(find_combination(sizes, 1000, note), std::nullopt);
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 24);
  EXPECT_EQ(seen.size(), 24);
  EXPECT_TRUE(std::ranges::is_sorted(
      seen, {}, [](const auto& places) { return std::reduce(places.begin(), places.end()); }));
  find_combination(sizes, 5, note);
  EXPECT_EQ(seen.size(), 29);
  const auto pair = first_witness(std::tuple(edges(Range{0, 9}), value_classes<bool>()),
                                  [](int x, bool on) { return !on || x < 9; });
  EXPECT_THAT(pair, Optional(std::tuple(Candidate<int>{Max, 9}, Candidate<bool>{True, true})));
}

class EnumeratorOfTerms : public testing::Test, public test::Workbench {
 public:
  std::optional<Candidate<Value>> broken(const Input& input, Term assumptions, Term obligation) {
    const auto found = first_witness(ctx, std::array{input}, assumptions, obligation);
    return found ? std::optional(found->at(0)) : std::nullopt;
  }

  Term x = ctx.variable("x", Sort::integer());
  Term between(std::int64_t lo, std::int64_t hi) {
    return ctx.all({ctx.le(ctx.integer(lo), x), ctx.lt(x, ctx.integer(hi + 1))});
  }
};

TEST_F(EnumeratorOfTerms, ReadsTheRangeFromTheConstraint) {
  EXPECT_EQ(range_of(ctx, {x}, between(10, 200)), (Bounds{10, 200}));
  EXPECT_EQ(range_of(ctx, {x}, ctx.le(ctx.integer(7), ctx.mul(ctx.integer(2), x))),
            (Bounds{4, std::nullopt}));
  EXPECT_THAT(broken({x}, between(10, 200), ctx.le(ctx.mul(x, ctx.integer(2)), ctx.integer(300))),
              Optional(Candidate<Value>{NearMax, 199}));
  EXPECT_THAT(broken({x}, kTrue, ctx.negate(ctx.eq(x, ctx.integer(0)))), Optional(Candidate<Value>{Zero, 0}));
  EXPECT_THAT(broken({x}, between(0, 9999), ctx.negate(ctx.eq(x, ctx.integer(777)))),
              Optional(Candidate<Value>{Constant, 777}));
}

TEST_F(EnumeratorOfTerms, OffersNothingThatTheConstraintRulesOut) {
  EXPECT_THAT(candidates(ctx, {x}, between(5, 5), std::array{ctx.integer(4)}),
              ElementsAre(Candidate<Value>{Min, 5}));
  EXPECT_THAT(candidates(ctx, {x}, between(6, 5), {}), IsEmpty());
  const Term even = ctx.eq(ctx.make(Op::Mod, {x, ctx.integer(2)}), ctx.integer(0));
  EXPECT_EQ(broken({x}, ctx.all({between(0, 9), even}), even), std::nullopt);
}

TEST_F(EnumeratorOfTerms, TakesBitVectorsRealsAndFloats) {
  const Input byte{ctx.variable("b", Sort::bit_vector(8)), Range<Number>{-128, 127}};
  const Term negative = ctx.make(Op::BvSlt, {byte.variable, ctx.bit_vector(8, 0)});
  EXPECT_EQ(range_of(ctx, byte, negative), (Bounds{-128, -1}));
  EXPECT_EQ(range_of(ctx, byte, ctx.negate(negative)), (Bounds{0, 127}));
  EXPECT_THAT(broken(byte, negative, kFalse), Optional(Candidate<Value>{Min, 128}));
  const Term r = ctx.variable("r", Sort::real());
  EXPECT_THAT(broken({r}, ctx.all({ctx.lt(ctx.real(0), r), ctx.le(r, ctx.real(1))}), kFalse),
              Optional(Candidate<Value>{NearMin, Number(1) / 1024}));
  const Term f = ctx.variable("f", Sort::floating(8, 24));
  EXPECT_EQ(broken({f}, kTrue, ctx.make(Op::FpEq, {f, f})).value().value_class, NaN);
}

}  // namespace
}  // namespace hone::witness
