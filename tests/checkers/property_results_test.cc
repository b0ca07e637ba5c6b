#include <memory>
#include <sstream>
#include <stdexcept>

#include <gmock/gmock.h>

#include "hone/checkers/property/matchers.h"
#include "hone/checkers/property/property.h"

namespace hone::property {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string printed(const Result<int>& result) { return (std::ostringstream() << result).str(); }

int unchanged(int x) { return x; }

int refuses_negatives(int x) {
  if (x < 0) throw std::domain_error("negative");
  return x;
}

int refuses_all(int x) { throw x; }  // NOLINT(misc-throw-by-value-catch-by-reference)

TEST(PropertyResults, DerivingCallsNothingAndCheckingRuns200Trials) {
  int calls = 0;
  const auto count = [&calls, owned = std::make_unique<int>(1)](int) { calls += *owned; };
  const Checks<int> checks = derive<int>(std::ref(count), contract(total()));
  EXPECT_EQ(calls, 0);
  ASSERT_EQ(checks.invariants().size(), 1);
  EXPECT_EQ(checks.invariants()[0].kind, Kind::Total);
  EXPECT_EQ(printed(check(checks)), "ok: 200 trials, seed 0");
  EXPECT_EQ(calls, 200);
}

TEST(PropertyResults, TakesAFunctionThatCannotBeCopied) {
  EXPECT_THAT(check(derive([owned = std::make_unique<int>(1)](int) mutable { return *owned; },
                           contract(non_negative()))),
              holds());
}

TEST(PropertyResults, ReportsEachInvariantOnceWithItsFirstInput) {
  EXPECT_EQ(printed(check(derive(unchanged, contract(range_bound(-5, 1000), idempotent(), non_negative())),
                          {.seed = 7})),
            "violated: 200 trials, seed 7\n"
            "  range bound: the output lies in the stated range\n"
            "    trial 4: x = -2147483648; the range is [-5, 1000]; f(x) = -2147483648\n"
            "    shrunk: x = -6; the range is [-5, 1000]; f(x) = -6\n"
            "  non-negative: the output is at least 0\n"
            "    trial 3: x = -1; f(x) = -1");
}

TEST(PropertyResults, AThrowViolatesOnlyTotality) {
  const auto tolerated = check(derive(refuses_negatives, contract(non_negative())));
  EXPECT_TRUE(tolerated.ok());
  EXPECT_GT(tolerated.skipped, 0);
  EXPECT_LT(tolerated.skipped, tolerated.trials);

  const auto forbidden = check(derive(refuses_negatives, contract(non_negative(), total())));
  ASSERT_EQ(forbidden.violations.size(), 1);
  EXPECT_EQ(forbidden.violations[0].kind, Kind::Total);
  EXPECT_EQ(forbidden.violations[0].shrunk.observed, "f(x) threw \"negative\"");
  EXPECT_EQ(forbidden.skipped, 0);
}

TEST(PropertyResults, AThrowInTheSecondCallIsTheFunctionsToo) {
  const auto negate = +[](int x) { return -refuses_negatives(x); };
  const auto digits = +[](Source& source) { return source.between(0, 9); };
  const auto tolerated = check(derive(negate, contract(idempotent())), digits);
  EXPECT_TRUE(tolerated.ok());
  EXPECT_GT(tolerated.skipped, 0);
  EXPECT_THAT(
      printed(check(derive(negate, contract(total(), idempotent())), digits)),
      HasSubstr("total: the function does not throw\n    trial 2: x = 1; f(f(x)) threw \"negative\""));
}

TEST(PropertyResults, AThrowOfTheCheckIsRecordedAsSuch) {
  const auto result = check(derive(unchanged, contract(round_trip(refuses_negatives), total())));
  ASSERT_EQ(result.violations.size(), 1);
  EXPECT_EQ(result.violations[0].kind, Kind::RoundTrip);
  EXPECT_TRUE(result.violations[0].check_threw);
  EXPECT_THAT(printed(result), HasSubstr("the check threw \"negative\""));
  EXPECT_THAT(result, Not(holds()));
  EXPECT_THAT(result, Not(violates(Kind::RoundTrip)));
}

TEST(PropertyResults, CheckingNothingIsNoPass) {
  const auto empty = check(derive(unchanged, contract()));
  EXPECT_EQ(printed(empty), "checked nothing: the contract is empty");
  const auto all_threw = check(derive(refuses_all, contract(non_negative())));
  EXPECT_EQ(printed(all_threw),
            "checked nothing: 200 trials, seed 0; the function threw in 200\n  non-negative: never checked");
  for (const auto& result : {empty, all_threw, check(derive(unchanged, contract(total())), {.trials = 0})}) {
    EXPECT_TRUE(result.checked_nothing);
    EXPECT_TRUE(result.violations.empty());
    EXPECT_FALSE(result.ok());
  }
}

TEST(PropertyResults, AnInvariantThatNoTrialDecidedIsNoPass) {
  const auto result = check(derive(unchanged, contract(total(), range_bound(NAN, 0))));
  EXPECT_EQ(printed(result), "partly checked: 200 trials, seed 0\n  range bound: never checked");
  EXPECT_FALSE(result.ok());
}

TEST(PropertyResults, MatchersDescribeThemselves) {
  EXPECT_EQ(testing::DescribeMatcher<Result<int>>(holds()), "every invariant is checked, and holds");
  EXPECT_EQ(testing::DescribeMatcher<Result<int>>(violates(Kind::Total), true), "does not violate \"total\"");
  EXPECT_THAT(testing::PrintToString(check(derive(unchanged, contract(non_negative())))),
              HasSubstr("x = -1"));
}

TEST(PropertyResults, PrintsValuesAsCode) {
  const std::tuple value{std::string("a\"\0"
                                     "1\xe9",
                                     5),
                         '\'',
                         std::int8_t{-3},
                         std::vector{-0.0, 0.1, double{NAN}},
                         std::optional<bool>(),
                         std::u16string(u"\u20ac"),
                         Kind::Subset};
  EXPECT_EQ(detail::show(value),
            R"({"a\"\0001\351", '\'', -3, {-0.0, 0.1, NAN}, std::nullopt, "\U000020ac", 1})");
}

struct Unprintable {
  friend std::ostream& operator<<(std::ostream& /*out*/, Unprintable /*value*/) {
    throw std::runtime_error("no");
  }
};

TEST(PropertyResults, APrinterThatThrowsKeepsTheViolation) {
  const auto result =
      check(derive([](int) { return std::vector<Unprintable>(1); }, contract(length_equals(2))));
  EXPECT_THAT(result, violates(Kind::LengthEquals));
  EXPECT_THAT(printed(result), HasSubstr("f(x) = <printing threw \"no\">"));
}

struct Opaque {};
struct Wrapped {
  std::vector<int> items;
};

template <class Input, class Output, class... Invariants>
constexpr bool fits(const Invariants&... /*invariants*/) {
  return requires(Output (*function)(const Input&), Invariants... all) {
    derive(function, contract(all...));
  };
}

template <class Function, class Contract>
concept Derivable = requires(Function function, Contract declared) { derive(function, declared); };

template <class Input>
concept Checkable = requires(Checks<Input> checks) { check(checks); };

TEST(PropertyResults, AContractThatDoesNotFitDoesNotCompile) {
  using List = std::vector<int>;
  using Opaques = std::vector<Opaque>;
  using Texts = std::vector<std::string>;
  const auto of_text = [](const std::string& text) { return text.size(); };
  // Each misfit stands beside a fit, which shows that it is refused for its own reason.
  EXPECT_TRUE((fits<List, List>(permutation()) && !fits<int, List>(permutation())));
  EXPECT_TRUE((fits<Opaques, Opaques>(length_preserving()) && !fits<Opaques, Opaques>(permutation())));
  EXPECT_TRUE((fits<Texts, Texts>(subset()) && !fits<List, Texts>(subset())));
  EXPECT_TRUE((fits<List, Texts>(length_preserving()) && !fits<List, int>(length_preserving())));
  EXPECT_TRUE((fits<std::string, List>(length_equals(of_text)) && !fits<int, List>(length_equals(of_text))));
  EXPECT_TRUE((fits<int, List>(distinct_output()) && !fits<int, Opaques>(distinct_output())));
  EXPECT_TRUE((fits<int, Texts>(output_predicate(of_text)) && !fits<int, List>(output_predicate(of_text))));
  EXPECT_TRUE((fits<List, List>(non_empty_preserving()) && !fits<int, List>(non_empty_preserving())));
  EXPECT_TRUE((fits<std::string, Texts>(concatenation_preserving()) &&
               !fits<List, List>(concatenation_preserving())));
  EXPECT_TRUE((fits<int, Texts>(chunk_max_length(2)) && !fits<int, Texts>(chunk_max_length(2.5))));
  EXPECT_TRUE((fits<List, float>(non_negative()) && !fits<int, List>(non_negative())));
  EXPECT_TRUE((fits<int, int>(range_bound(0, 1.5)) && !fits<int, int>(range_bound(0, of_text))));
  EXPECT_TRUE((fits<List, List>(idempotent()) && !fits<Opaques, Opaques>(idempotent())));
  EXPECT_TRUE((fits<int, int>(involution()) && !fits<List, Texts>(involution())));
  EXPECT_TRUE((fits<int, std::string>(round_trip(of_text)) && !fits<List, std::string>(round_trip(of_text))));
  EXPECT_TRUE((fits<int, void>(total()) && !fits<int, void>(total(), idempotent())));

  using Unwrap = List (*)(Wrapped);
  static_assert(Derivable<Unwrap, decltype(contract(subset()).over(&Wrapped::items))>);
  static_assert(!Derivable<Unwrap, decltype(contract(subset()))>);
  static_assert(!Derivable<List (*)(List), decltype(contract(subset()).over(&Wrapped::items))>);
  static_assert(!Derivable<int (*)(int, int), decltype(contract(total()))>);
  static_assert(!Derivable<int (*)(int&), decltype(contract(total()))>);
  static_assert(Checkable<Texts> && !Checkable<Opaques> && !Checkable<std::string_view>);
}

}  // namespace
}  // namespace hone::property
