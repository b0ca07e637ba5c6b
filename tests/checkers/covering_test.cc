// Covering arrays against a count that lists every row. Nothing here shares code with the library.

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "hone/checkers/covering/covering_array.h"

namespace hone::covering {
namespace {

using Rows = std::vector<Row>;

Array generated(const Request& request) {
  Budget budget;
  return generate(request, budget);
}

std::vector<int> alike(int level, int columns) {
  std::vector levels(columns, level);
  return levels;
}

Rows all_rows(const std::vector<int>& levels) {
  Rows rows = {Row()};
  for (const int level : levels) {
    Rows longer;
    for (const Row& row : rows)
      for (int value = 0; value < level; ++value) longer.emplace_back(row).push_back(value);
    rows = std::move(longer);
  }
  return rows;
}

/// The distinct tuples that begin with `prefixes`, one for each row, and go on in `left` columns from `from`.
std::uint64_t count_from(const Rows& rows, const std::vector<int>& prefixes, std::size_t from, int left) {
  if (left == 0) return std::set(prefixes.begin(), prefixes.end()).size();
  std::uint64_t count = 0;
  for (std::size_t column = from; !rows.empty() && column < rows.front().size(); ++column) {
    std::vector<int> longer = prefixes;
    for (std::size_t row = 0; row < rows.size(); ++row) longer[row] = (longer[row] * 32) + rows[row][column];
    count += count_from(rows, longer, column + 1, left - 1);
  }
  return count;
}

int strength_of(const Request& request) {
  return std::min(request.strength, static_cast<int>(request.levels.size()));
}

std::uint64_t shown(const Request& request, const Rows& rows) {
  return count_from(rows, std::vector<int>(rows.size()), 0, strength_of(request));
}

std::uint64_t all_tuples(std::span<const int> levels, int strength) {
  if (strength == 0) return 1;
  if (levels.empty()) return 0;
  return (levels[0] * all_tuples(levels.subspan(1), strength - 1)) + all_tuples(levels.subspan(1), strength);
}

bool is_in_range(const Row& row, const std::vector<int>& levels) {
  return std::ranges::equal(row, levels, [](int value, int level) { return value >= 0 && value < level; });
}

Array checked(const Request& request, std::uint64_t possible) {
  Array array = generated(request);
  for (const Row& row : array.rows) {
    EXPECT_TRUE(is_in_range(row, request.levels));
    EXPECT_TRUE(!request.allows || request.allows(row));
  }
  EXPECT_EQ(shown(request, array.rows), possible);
  EXPECT_EQ(array.covered, possible);
  EXPECT_EQ(array.impossible, all_tuples(request.levels, strength_of(request)) - possible);
  EXPECT_LE(array.rows.size(), array.rows_at_first);
  return array;
}

std::size_t checked_size(const Request& request) {
  return checked(request, all_tuples(request.levels, strength_of(request))).rows.size();
}

Rule one_of(Rows allowed) {
  return [allowed = std::move(allowed)](std::span<const int> partial) {
    const auto fits = [](int cell, int value) { return cell == kOpen || cell == value; };
    return std::ranges::any_of(allowed,
                               [&](const Row& row) { return std::ranges::equal(partial, row, fits); });
  };
}

Request random_request(std::mt19937& random, unsigned most_columns) {
  Request request = {.strength = static_cast<int>(1 + (random() % 6)), .seed = random(), .effort = 0.02};
  if (random() % 2 == 0) request.strength = 2;
  request.levels =
      alike(static_cast<int>(2 + (random() % 2)), static_cast<int>(random() % (most_columns + 1)));
  if (random() % 3 != 0)
    for (int& level : request.levels) level = static_cast<int>(1 + (random() % 4));
  return request;
}

/// Forbids pairs of cells, or rows with no pattern at all, or those of a large sum.
Rows random_allowed_rows(std::mt19937& random, const std::vector<int>& levels) {
  Rows rows = all_rows(levels);
  const auto kind = random() % 3;
  const auto amount = static_cast<int>(1 + (random() % 8));
  if (kind == 0 && !levels.empty()) {
    for (int i = 0; i < amount; ++i) {
      const auto a = random() % levels.size();
      const auto b = random() % levels.size();
      const Row model = all_rows({levels[a], levels[b]})[random() % (levels[a] * levels[b])];
      std::erase_if(rows, [&](const Row& row) { return row[a] == model[0] && row[b] == model[1]; });
    }
  } else if (kind == 1) {
    std::erase_if(rows, [&](const Row&) { return static_cast<int>(random() % 9) < amount; });
  } else {
    std::erase_if(rows, [&](const Row& row) { return std::accumulate(row.begin(), row.end(), 0) > amount; });
  }
  return rows;
}

TEST(Covering, RandomRequestsAreCovered) {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    SCOPED_TRACE(round);
    checked_size(random_request(random, 8));
  }
}

TEST(Covering, RandomRulesAreObeyedAndCounted) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    SCOPED_TRACE(round);
    Request request = random_request(random, 6);
    const Rows allowed = random_allowed_rows(random, request.levels);
    request.allows = one_of(allowed);
    request.effort = 0.5;
    checked(request, shown(request, allowed));
  }
}

// The rule agrees so often that shrinking stops asking, and only its last check can find the refusals.
TEST(Covering, RareRefusalsAreNotMissed) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const auto allows = [](std::span<const int> row) {
      return std::ranges::count(row, kOpen) > 0 || std::accumulate(row.begin(), row.end(), 0) != 8;
    };
    checked_size({.levels = alike(3, 12), .allows = allows, .seed = seed, .effort = 0.2});
  }
}

TEST(Covering, NoRowIsAskedTwiceAndCallsAreBounded) {
  std::set<Row> asked;
  const auto allows = [&](std::span<const int> row) {
    EXPECT_TRUE(asked.emplace(row.begin(), row.end()).second);
    return std::ranges::count(row, 0) <= 4;
  };
  const Array array = generated({.levels = alike(3, 12), .allows = allows});
  EXPECT_LT(array.rows.size(), array.rows_at_first);
  EXPECT_LT(asked.size(), 5000);
}

TEST(Covering, DegenerateRequests) {
  EXPECT_EQ(generated({}).rows, Rows{Row()});
  EXPECT_EQ(checked_size({.levels = {1, 1, 1}}), 1);
  EXPECT_EQ(checked_size({.levels = {1, 5, 1}, .strength = 3}), 5);
  EXPECT_EQ(checked_size({.levels = {2, 3}, .strength = 6}), 6);
  EXPECT_EQ(checked_size({.levels = {2, 7, 3}, .strength = 1}), 7);
  EXPECT_TRUE(checked({.levels = {2, 3, 2}, .allows = one_of({})}, 0).rows.empty());
  EXPECT_TRUE(checked({.allows = one_of({})}, 0).rows.empty());
}

TEST(Covering, BadRequestsThrow) {
  EXPECT_THROW(generated({.levels = {2, 0}}), std::invalid_argument);
  EXPECT_THROW(generated({.levels = {2, 2}, .strength = 0}), std::invalid_argument);
  EXPECT_THROW(generated({.levels = {2, 2}, .strength = 7}), std::invalid_argument);
  EXPECT_THROW(generated({.levels = alike(10, 100), .strength = 6}), std::length_error);
  EXPECT_THROW(generated({.levels = alike(1, 1000), .strength = 6}), std::length_error);
  EXPECT_THROW(generated({.levels = alike(std::numeric_limits<int>::max(), 7), .strength = 6}),
               std::length_error);
}

TEST(Covering, OrthogonalArraysMeetTheLowerBound) {
  EXPECT_EQ(checked_size({.levels = {3, 2, 3, 3}}), 9);
  for (const int order : {3, 4, 5, 7, 8, 9, 16, 25, 27})
    EXPECT_EQ(checked_size({.levels = alike(order, order + 1)}), order * order);
  EXPECT_EQ(checked_size({.levels = alike(12, 4)}), 144);
  EXPECT_EQ(checked_size({.levels = alike(4, 6), .strength = 3}), 64);
  EXPECT_EQ(checked_size({.levels = alike(8, 10), .strength = 3}), 512);
  EXPECT_EQ(checked_size({.levels = alike(5, 6), .strength = 4}), 625);
  EXPECT_EQ(checked_size({.levels = alike(6, 5), .strength = 4}), 1296);
}

TEST(Covering, ProjectionTradesValuesForColumns) {
  EXPECT_LE(checked_size({.levels = alike(14, 19), .effort = 1e-6}), 256);
}

TEST(Covering, BinaryPairsAreOptimal) {
  for (const auto& [columns, rows] : {std::pair(3, 4), {4, 5}, {10, 6}, {11, 7}, {35, 8}, {36, 9}, {100, 10}})
    EXPECT_EQ(checked_size({.levels = alike(2, columns)}), rows);
}

TEST(Covering, SearchesFindSmallArrays) {
  EXPECT_LE(checked_size({.levels = alike(3, 13)}), 16);
  EXPECT_LE(checked_size({.levels = alike(3, 6), .strength = 3}), 33);
  // Only a symmetric array is this small,
  EXPECT_LE(checked_size({.levels = alike(10, 20), .effort = 0.05}), 168);
  // and here only a hash family of two layers.
  EXPECT_LE(checked_size({.levels = alike(7, 16), .strength = 3, .effort = 0.02}), 685);
}

TEST(Covering, NoEffortDoesNotShrink) {
  const Array array = generated({.levels = alike(3, 13), .effort = 0});
  EXPECT_EQ(array.rows.size(), array.rows_at_first);
}

TEST(Covering, TheSeedFixesTheArray) {
  Request request = {.levels = alike(4, 9), .seed = 1, .effort = 0.1};
  const Rows rows = generated(request).rows;
  EXPECT_EQ(generated(request).rows, rows);
  request.seed = 2;
  EXPECT_NE(generated(request).rows, rows);
}

TEST(Covering, TheBudgetEndsShrinking) {
  Budget budget;
  Request request = {.levels = alike(3, 13), .effort = 0};
  int calls = 0;
  request.allows = [&](std::span<const int>) { return ++calls > 0; };
  generate(request, budget);
  request.effort = std::numeric_limits<double>::infinity();
  request.allows = [&](std::span<const int>) {
    if (--calls < 0) budget.cancel();
    return true;
  };
  EXPECT_THROW(generate(request, budget), Interrupted);
}

}  // namespace
}  // namespace hone::covering
