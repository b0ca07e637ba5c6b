#include "hone/checkers/covering/detail/constructions.h"

#include <algorithm>

namespace hone::covering::detail {
namespace {

/// Points of which any `strength` are independent.
std::vector<Point> arc(const Field& field, int strength) {
  std::vector<Point> points;
  const auto add_unit = [&](int axis) { points.emplace_back()[axis] = 1; };
  if (field.order() <= strength) {
    for (int axis = 0; axis < strength; ++axis) add_unit(axis);
    std::fill_n(points.emplace_back().begin(), strength, 1);
    return points;
  }
  // Bush: a polynomial is fixed by `strength` values, and its leading coefficient serves as one more.
  for (int x = 0; x < field.order(); ++x) {
    add_unit(0);
    for (int i = 1; i < strength; ++i) points.back()[i] = field.multiply(points.back()[i - 1], x);
  }
  add_unit(strength - 1);
  // In characteristic 2, the tangents of a conic meet in a point that no secant passes.
  if (strength == 3 && field.order() % 2 == 0) add_unit(1);
  return points;
}

std::int64_t binomial(int n, int k) {
  std::int64_t result = 1;
  for (int i = 1; i <= k; ++i) result = result * (n - k + i) / i;
  return result;
}

}  // namespace

Rows evaluate_forms(const Field& field, int strength, std::span<const Point> points) {
  Rows rows;
  Point form = {};
  for (int carry = 0; carry < strength;) {
    Row& row = rows.emplace_back();
    for (const Point& point : points) row.push_back(field.dot(std::span(form).first(strength), point));
    for (carry = 0; carry < strength && ++form[carry] == field.order(); ++carry) form[carry] = 0;
  }
  return rows;
}

// MacNeish: the product of arrays over the level's prime powers, as wide as the narrowest.
Rows orthogonal_array(int level, int strength, int columns) {
  Rows product = {Row(columns)};
  for (const int order : prime_power_factors(level)) {
    const Field field(order);
    std::vector<Point> points = arc(field, strength);
    points.resize(std::min(points.size(), product.front().size()));
    Rows next;
    for (const Row& digits : evaluate_forms(field, strength, points)) {
      for (const Row& earlier : product) {
        Row& row = next.emplace_back(digits);
        for (std::size_t column = 0; column < row.size(); ++column) row[column] += earlier[column] * order;
      }
    }
    product = std::move(next);
  }
  return product;
}

// Rows are lines. Those that take a spare value at x show every value in every other column, so the new
// column of that value can be x in all of them.
Rows projected_array(const Field& field, int level) {
  const int order = field.order();
  Rows rows = evaluate_forms(field, 2, arc(field, 2));
  for (Row& row : rows) {
    const int slope = row[order];
    // Level lines cannot serve the new columns, so their slope is made a spare value.
    row[order] = (slope + order - 1) % order;
    row.resize(order + 1 + order - level, slope == 0 ? row[0] : kOpen);
    for (int x = 0; slope != 0 && x < level; ++x) {
      if (row[x] < level) continue;
      row[order + 1 + row[x] - level] = x;
      row[x] = row[order];
    }
  }
  return rows;
}

int fewest_binary_rows(int columns) {
  int rows = 4;
  while (binomial(rows - 1, (rows + 1) / 2) < columns) ++rows;
  return rows;
}

// The first row is zero. Below it, columns are distinct sets of one size, so large that any two meet.
Rows binary_pairwise_array(int columns) {
  const int size = fewest_binary_rows(columns);
  Rows rows(size, Row(columns));
  std::vector<int> pattern(size - 1);
  std::fill_n(pattern.rbegin(), (size + 1) / 2, 1);
  for (int column = 0; column < columns; ++column) {
    for (int row = 1; row < size; ++row) rows[row][column] = pattern[row - 1];
    std::ranges::next_permutation(pattern);
  }
  return rows;
}

}  // namespace hone::covering::detail
