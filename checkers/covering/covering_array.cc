#include "hone/checkers/covering/covering_array.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "hone/checkers/covering/detail/growth.h"
#include "hone/checkers/covering/detail/sort_by.h"
#include "hone/checkers/covering/detail/strategy.h"

namespace hone::covering {
namespace {

constexpr std::int64_t kMostSteps = 1'500'000'000;
constexpr std::int64_t kMostRuleCalls = 20'000;

/// The steps at effort 1. They grow with the square of the size, so that small requests are quick.
std::int64_t usual_steps(std::int64_t tuples) {
  return std::min(kMostSteps, 200'000 + (100 * std::min(kMostSteps, tuples * tuples)));
}

/// So many steps for a call that the usual steps buy a number of calls that suits the size.
std::int64_t price_of_rule(std::int64_t tuples) {
  return usual_steps(tuples) / std::min(kMostRuleCalls, 500 + (4 * tuples));
}

void validate(const Request& request) {
  if (request.strength < 1 || request.strength > detail::kMaxStrength)
    throw std::invalid_argument("the strength of a covering array must be from 1 to 6");
  if (std::ranges::any_of(request.levels, [](int level) { return level < 1; }))
    throw std::invalid_argument("each column of a covering array must have a value");
}

/// The columns by descending level, which is the order that growth and the constructions need.
class ColumnOrder {
 public:
  explicit ColumnOrder(const std::vector<int>& levels) : originals_(levels.size()) {
    std::iota(originals_.begin(), originals_.end(), 0);
    detail::sort_by(originals_, [&](int column) { return -levels[column]; });
  }

  std::vector<int> sorted(std::span<const int> values) const {
    std::vector<int> result;
    for (const int original : originals_) result.push_back(values[original]);
    return result;
  }

  Row restored(std::span<const int> row) const {
    Row result(row.size());
    for (std::size_t column = 0; column < row.size(); ++column) result[originals_[column]] = row[column];
    return result;
  }

 private:
  std::vector<int> originals_;
};

}  // namespace

Array generate(const Request& request, Budget& budget) {
  validate(request);
  budget.poll();
  if (request.levels.empty()) {
    if (request.allows && !request.allows({})) return {.impossible = 1};
    return {.rows = {Row()}, .covered = 1, .rows_at_first = 1};
  }
  const ColumnOrder order(request.levels);
  Rule rule;
  if (request.allows) rule = [&](std::span<const int> row) { return request.allows(order.restored(row)); };
  const auto strength = static_cast<int>(std::min<std::size_t>(request.strength, request.levels.size()));
  detail::Work work(budget);
  detail::Problem problem(order.sorted(request.levels), strength, std::move(rule), request.seed, work);
  const int tuples = problem.space.tuples();
  if (!problem.oracle.allows(Row(request.levels.size(), kOpen)))
    return {.impossible = static_cast<std::uint64_t>(tuples)};

  Array array = {.rows = detail::grow(problem)};
  array.rows_at_first = array.rows.size();
  array.impossible = std::count(problem.impossible.begin(), problem.impossible.end(), true);
  array.covered = tuples - array.impossible;
  if (request.effort > 0) {
    const double steps = std::min(1e17, request.effort * static_cast<double>(usual_steps(tuples)));
    problem.oracle.set_price(price_of_rule(tuples));
    array.rows = detail::improve(problem, std::move(array.rows), static_cast<std::int64_t>(steps));
  }
  for (Row& row : array.rows) row = order.restored(row);
  return array;
}

}  // namespace hone::covering
