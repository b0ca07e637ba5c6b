#include <algorithm>
#include <climits>
#include <cmath>
#include <deque>
#include <forward_list>
#include <numeric>
#include <set>

#include <gmock/gmock.h>

#include "hone/checkers/enumerator/values.h"
#include "hone/checkers/property/property.h"

namespace hone::property {
namespace {

using Numbers = std::vector<int>;

template <class T>
using Maker = T (*)(Source&);

template <class T>
T from_type(Source& source) {
  return source.any<T>();
}

/// Runs a function that throws where `fails` holds.
template <class T>
Result<T> hunt(const std::function<bool(const T&)>& fails, Maker<T> generator, const Options& options) {
  const auto function = [&](const T& x) {
    if (fails(x)) throw std::runtime_error("found");
  };
  return check(derive(function, contract(total())), generator, options);
}

template <class T>
std::vector<T> inputs(const Options& options = {}, Maker<T> generator = from_type<T>) {
  std::vector<T> seen;
  const auto note = [&](const T& x) {
    seen.push_back(x);
    return false;
  };
  EXPECT_TRUE(hunt<T>(note, generator, options).ok());
  return seen;
}

template <class T>
void expect_shrinks_to(const std::string& expected, const std::function<bool(const T&)>& fails,
                       Maker<T> generator = from_type<T>) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Result<T> result = hunt<T>(fails, generator, {.trials = 400, .seed = seed});
    ASSERT_EQ(result.violations.size(), 1) << expected << ", seed " << seed;
    EXPECT_EQ(result.violations[0].shrunk.text, expected) << result;
    EXPECT_TRUE(fails(result.violations[0].first.input));
  }
}

template <class T>
void expect_value_classes_first() {
  const std::vector<T> seen = inputs<T>();
  std::size_t place = 0;
  for (const auto& edge : witness::value_classes<T>()) {
    EXPECT_EQ(detail::show<T>(seen.at(place++)), detail::show(edge.value));
  }
}

TEST(PropertyInputs, EdgeValuesComeFirst) {
  expect_value_classes_first<bool>();
  expect_value_classes_first<int>();
  expect_value_classes_first<std::uint64_t>();
  expect_value_classes_first<float>();
  expect_value_classes_first<long double>();
  expect_value_classes_first<char16_t>();
  expect_value_classes_first<std::string>();
  EXPECT_EQ(inputs<int>({.trials = 4}, [](Source& s) { return s.between(10, 200); }),
            (Numbers{10, 11, 199, 200}));
  EXPECT_EQ(inputs<Numbers>({.trials = 5}), (std::vector<Numbers>{{}, {0}, {1}, {-1}, {INT_MIN}}));
}

TEST(PropertyInputs, TwoIntegersMeetEveryPairOfEdges) {
  const auto seen = inputs<std::pair<int, int>>({.trials = 49});
  for (const auto& first : witness::value_classes<int>()) {
    for (const auto& second : witness::value_classes<int>()) {
      EXPECT_EQ(std::ranges::count(seen, std::pair(first.value, second.value)), 1);
    }
  }
}

struct Tree {
  std::vector<Tree> children;
};

}  // namespace

template <>
struct Arbitrary<Tree> {
  static Tree make(Source& source) { return {source.any<std::vector<Tree>>()}; }
};

namespace {

TEST(PropertyInputs, ARecursiveRecordEnds) {
  EXPECT_TRUE(std::ranges::any_of(inputs<Tree>(), [](const Tree& tree) { return tree.children.size() > 3; }));
}

using Mixed =
    std::tuple<std::array<std::int8_t, 2>, std::deque<bool>, std::forward_list<char>, std::set<double>,
               std::optional<std::string>, std::variant<std::monostate, float, std::uint64_t>>;

TEST(PropertyInputs, ASeedGivesTheSameInputsOnEveryPlatform) {
  std::uint64_t digest = 0;
  for (const char c : detail::show(inputs<Mixed>({.seed = 1})))
    digest = digest * 131 + static_cast<unsigned char>(c);
  EXPECT_EQ(digest, 14372717758749937286U);
}

TEST(PropertyInputs, AFailureReplaysFromItsSeedAndTrial) {
  const auto fails = [](const Numbers& items) { return items.size() > 5; };
  const auto found = hunt<Numbers>(fails, from_type<Numbers>, {.seed = 42});
  const Violation<Numbers>& violation = found.violations.at(0);
  const auto again = hunt<Numbers>(fails, from_type<Numbers>, {violation.trial, found.seed, 0});
  EXPECT_EQ(again.violations.at(0).first.input, violation.first.input);
  EXPECT_EQ(again.violations.at(0).shrunk.input, violation.first.input);
  EXPECT_NE(inputs<Numbers>({.seed = 42}), inputs<Numbers>({.seed = 43}));
}

TEST(PropertyInputs, ADrawWithoutValuesThrows) {
  EXPECT_THROW(inputs<int>({}, [](Source& s) { return s.between(1, 0); }), std::invalid_argument);
  EXPECT_THROW(inputs<float>({}, [](Source& s) { return s.between(0.F, NAN); }), std::invalid_argument);
  EXPECT_THROW(inputs<int>({}, [](Source& s) { return s.one_of(Numbers{}); }), std::invalid_argument);
  EXPECT_THROW(inputs<Numbers>({}, [](Source& s) { return s.vector_of(2, 1, from_type<int>); }),
               std::invalid_argument);
}

TEST(PropertyShrinking, AReversalDeclaredIdempotentShrinksToZeroAndOne) {
  const auto checks =
      derive([](const Numbers& x) { return Numbers(x.rbegin(), x.rend()); }, contract(idempotent()));
  const auto long_lists =
      +[](Source& s) { return s.vector_of(0, 50, [](Source& t) { return t.between(-99, 99); }); };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(check(checks, {.seed = seed}).violations.at(0).shrunk.input, (Numbers{0, 1}));
    EXPECT_EQ(check(checks, long_lists, {.seed = seed}).violations.at(0).shrunk.input, (Numbers{0, 1}));
  }
}

TEST(PropertyShrinking, FindsTheLeastScalar) {
  expect_shrinks_to<int>("1000", [](int x) { return x >= 1000; });
  expect_shrinks_to<int>("-1000", [](int x) { return x <= -1000; });
  expect_shrinks_to<std::uint64_t>("18446744073709551615", [](std::uint64_t x) { return x == UINT64_MAX; });
  expect_shrinks_to<float>("101.0", [](float x) { return x > 100; });
  expect_shrinks_to<long double>("-3.0", [](long double x) { return x < -2; });
  expect_shrinks_to<std::string>("\"aaaaa\"", [](const std::string& x) { return x.size() >= 5; });
}

bool has_far_repeat(const Numbers& items) {
  return std::ranges::any_of(items,
                             [&](int item) { return item > 20 && std::ranges::count(items, item) > 1; });
}

Numbers counted(Source& source) {
  Numbers items(source.between(0, 20));
  for (int& item : items) item = source.between(0, 100);
  return items;
}

TEST(PropertyShrinking, FindsTheLeastList) {
  expect_shrinks_to<Numbers>("{21, 21}", has_far_repeat);
  expect_shrinks_to<Numbers>("{0, 0, 0, 0, 0}",
                             [](const Numbers& x) { return x.size() > 3 && x.size() % 2 == 1; });
  expect_shrinks_to<Numbers>(
      "{50}", [](const Numbers& x) { return x.size() % 20 != 0 && x.back() >= 50; }, counted);
  expect_shrinks_to<Numbers>(
      "{50, 100}", [](const Numbers& x) { return std::reduce(x.begin(), x.end()) >= 150; },
      [](Source& s) { return s.vector_of(0, 9, [](Source& t) { return t.between(0, 100); }); });
}

TEST(PropertyShrinking, StaysInTheGeneratorsDomain) {
  // A retry loop that the simplest choices would never leave.
  const Maker<Numbers> ascending_odds = [](Source& source) {
    Numbers items = source.vector_of(2, 6, [](Source& inner) {
      int item = 0;
      while (item % 2 == 0) item = inner.between(10, 99);
      return item;
    });
    std::ranges::sort(items);
    return items;
  };
  const auto fails = [](const Numbers& items) {
    EXPECT_TRUE(items.size() >= 2 && items.size() <= 6 && std::ranges::is_sorted(items));
    for (const int item : items) EXPECT_TRUE(item % 2 == 1 && item > 10 && item < 100) << item;
    return items.size() > 3;
  };
  expect_shrinks_to<Numbers>("{11, 11, 11, 11}", fails, ascending_odds);
}

TEST(PropertyShrinking, AFloatStaysInItsRange) {
  const auto fails = [](float x) {
    EXPECT_TRUE(x >= 0.25F && x <= 0.75F) << x;
    return x >= 0.5F && x < 0.7F;
  };
  expect_shrinks_to<float>("0.5", fails, [](Source& s) { return s.between(0.25F, 0.75F); });
}

}  // namespace
}  // namespace hone::property
