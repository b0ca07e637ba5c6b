#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <unordered_set>

#include <gmock/gmock.h>

#include "hone/checkers/property/matchers.h"
#include "hone/checkers/property/property.h"

namespace hone::property {
namespace {

TEST(PropertyNoAlarm, NanEqualsItself) {
  using Doubles = std::vector<double>;
  const auto declared = contract(permutation(), subset(), involution());
  const auto backwards = +[](const Doubles& items) { return Doubles(items.rbegin(), items.rend()); };
  EXPECT_THAT(check(derive(backwards, declared), {.trials = 10'000}), holds());
  // But not anything else, even beside another NaN.
  const auto spoils = +[](const Doubles& items) {
    return items.size() == 2 && std::isnan(items[0]) ? Doubles{NAN, NAN} : items;
  };
  const auto nan_and_one = [](Source&) { return Doubles{NAN, 1}; };
  EXPECT_EQ(check(derive(spoils, declared), nan_and_one).violations.size(), 3);
}

TEST(PropertyNoAlarm, NanDeepInAValue) {
  using Deep = std::map<float, std::tuple<std::optional<double>, std::unordered_set<float>>>;
  EXPECT_THAT(check(derive([](const Deep& x) { return x; }, contract(idempotent(), permutation()))), holds());
}

TEST(PropertyNoAlarm, NanMayBePassedOnButNotMade) {
  const auto declared = contract(non_negative(), range_bound(0, INFINITY));
  EXPECT_THAT(check(derive(+[](double x) { return std::fabs(x); }, declared), {.trials = 10'000}), holds());
  const auto result = check(derive(+[](double x) { return std::sqrt(x); }, declared));
  ASSERT_EQ(result.violations.size(), 2);
  EXPECT_EQ(result.violations[0].shrunk.input, -1);
}

struct Reading {
  double value;
  bool operator==(const Reading&) const = default;
};

TEST(PropertyNoAlarm, ElementsWithOnlyEquality) {
  using Readings = std::vector<Reading>;
  const auto readings = [](Source& source) {
    return source.vector_of(0, 8, [](Source& inner) { return Reading{inner.any<double>()}; });
  };
  const auto firsts = +[](const Readings& items) {
    std::list<Reading> kept;
    for (const Reading& item : items) {
      if (std::ranges::find(kept, item) == kept.end()) kept.push_back(item);
    }
    return kept;
  };
  const auto all = +[](const Readings& items) { return std::list<Reading>(items.begin(), items.end()); };
  const auto declared = contract(subset(), distinct_output());
  EXPECT_THAT(check(derive(firsts, declared), readings, {.trials = 10'000}), holds());
  EXPECT_THAT(check(derive(all, declared), readings), violates(Kind::DistinctOutput));
}

TEST(PropertyNoAlarm, MixedSignsCompareByValue) {
  const auto halved = [](std::uint64_t x) { return x / 2; };
  EXPECT_THAT(check(derive(halved, contract(range_bound(-1, INT64_MAX)))), holds());
  const auto as_unsigned = [](int x) { return static_cast<unsigned>(x); };
  EXPECT_THAT(check(derive(as_unsigned, contract(round_trip(std::identity{})))), violates(Kind::RoundTrip));
}

}  // namespace
}  // namespace hone::property
