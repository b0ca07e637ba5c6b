#include "hone/checkers/covering/detail/strategy.h"

#include <algorithm>
#include <set>

#include "hone/checkers/covering/detail/constructions.h"
#include "hone/checkers/covering/detail/growth.h"
#include "hone/checkers/covering/detail/hash_family.h"
#include "hone/checkers/covering/detail/race.h"
#include "hone/checkers/covering/detail/shrink.h"
#include "hone/checkers/covering/detail/sort_by.h"

namespace hone::covering::detail {
namespace {

/// These two bound the memory.
constexpr int kMaxTuplesToShrink = 1 << 25;
constexpr int kMaxTuplesForSymmetry = 1 << 17;

int columns_with_choice(const TupleSpace& space) {
  return static_cast<int>(std::ranges::count_if(space.levels(), [](int level) { return level > 1; }));
}

/// No covering array has fewer rows.
std::size_t lower_bound(const Problem& problem) {
  const TupleSpace& space = problem.space;
  int bound = 1;
  for (int set = 0; set < (problem.oracle.has_rule() ? space.sets() : 1); ++set) {
    const auto flags = problem.impossible.begin();
    const auto possible =
        std::count(flags + space.first_tuple(set), flags + space.first_tuple(set + 1), false);
    bound = std::max(bound, static_cast<int>(possible));
  }
  const int columns = columns_with_choice(space);
  if (problem.oracle.has_rule() || space.strength() < 2 || columns < space.strength()) return bound;
  // The rows that agree in the largest columns are pairwise complete in the others.
  const auto groups =
      count_tuples(std::span(space.levels()).first(space.strength() - 2), space.strength() - 2);
  return std::max<std::size_t>(bound, groups * fewest_binary_rows(columns - space.strength() + 2));
}

class Strategy {
 public:
  Strategy(Problem& problem, Rows rows, std::int64_t steps)
      : problem_(problem), best_(std::move(rows)), steps_(steps), deadline_(problem.work.spent() + steps) {}

  Rows run() {
    if (is_done()) return std::move(best_);
    starts_.push_back(best_);
    if (strength_ > 1 && level_ <= Field::kMaxOrder) {
      construct();
      search_hash_family();
    }
    sort_by(starts_, std::ranges::ssize);
    const bool symmetric = suits_symmetry();
    if (starts_.size() > 1 || symmetric)
      for (Rows& start : starts_) try_shrinking(std::move(start), steps_ / 6 / std::ssize(starts_));
    if (symmetric) search_symmetry();
    try_shrinking(best_, steps_left());
    return std::move(best_);
  }

 private:
  bool is_done() const { return best_.size() <= fewest_; }
  std::int64_t steps_left() const { return deadline_ - problem_.work.spent(); }
  std::int64_t rows_of_orthogonal_array(int level) const {
    return count_tuples(std::vector(strength_, level), strength_);
  }
  /// A start with values to spare has many open cells, and may shrink below a smaller one.
  std::int64_t most_rows_of_start(int level) const {
    return std::ssize(best_) + (level > space_.level(columns_ - 1) ? std::ssize(best_) / 3 : 0);
  }

  void add_start(const Rows& partial) {
    // Each row takes a few calls of the rule, and one more for each column that it lacks.
    const auto calls = std::ssize(partial) * (2 + space_.columns() - std::ssize(partial.front()));
    if (problem_.oracle.price() > 0 && calls > (steps_left() - (steps_ / 2)) / problem_.oracle.price())
      return;
    starts_.push_back(grow(problem_, partial));
    if (starts_.back().size() <= best_.size()) best_ = starts_.back();
  }

  void construct() {
    if (strength_ == 2 && level_ == 2) add_start(binary_pairwise_array(columns_));
    const int order = next_prime_power(level_);
    for (const int level : std::set{level_, order, next_prime_power(order + 1)}) {
      if (is_done() || level > Field::kMaxOrder ||
          rows_of_orthogonal_array(level) > most_rows_of_start(level))
        return;
      const bool projects = strength_ == 2 && level > level_ && columns_ > level + 1;
      add_start(projects ? projected_array(Field(level), level_)
                         : orthogonal_array(level, strength_, columns_));
    }
  }

  void search_hash_family() {
    const int order = next_prime_power(level_);
    // Binary points are too often dependent, and an orthogonal array serves few columns better.
    if (is_done() || order == 2 || columns_ <= order + 1) return;
    const auto layers = (most_rows_of_start(order) - order) / (rows_of_orthogonal_array(order) - order);
    if (const auto rows = hash_family_array(problem_, Field(order), static_cast<int>(layers), steps_ / 4))
      add_start(*rows);
  }

  bool suits_symmetry() const {
    const std::int64_t uniform_tuples = count_tuples(std::vector(columns_, level_), strength_);
    return strength_ > 1 && columns_ > strength_ && level_ <= Field::kMaxOrder &&
           uniform_tuples <= std::min(kMaxTuplesForSymmetry, space_.tuples() + (space_.tuples() / 3));
  }

  void search_symmetry() {
    if (is_done()) return;
    const auto smaller_array = [&](int level, std::int64_t steps) {
      Problem smaller(std::vector(columns_, level), strength_, {}, problem_.random.below(1U << 30U),
                      problem_.work);
      return improve(smaller, grow(smaller), steps);
    };
    const std::int64_t steps = steps_left() * (problem_.oracle.has_rule() ? 2 : 7) / 8;
    if (const auto rows = symmetric_array(problem_, columns_, best_.size(), steps, smaller_array))
      try_shrinking(grow(problem_, *rows), steps_ / 16);
  }

  void try_shrinking(Rows rows, std::int64_t steps) {
    if (is_done()) return;
    // Steps that would mostly go into counting the tuples are kept for a longer turn.
    const std::int64_t counting = std::ssize(rows) * space_.sets() * (2 + strength_);
    if (space_.tuples() <= kMaxTuplesToShrink && std::min(steps, steps_left()) > 2 * counting) {
      if (!incidence_) incidence_.emplace(space_);
      rows = shrink(problem_, *incidence_, std::move(rows), fewest_, steps);
    }
    if (rows.size() < best_.size()) best_ = std::move(rows);
  }

  Problem& problem_;
  const TupleSpace& space_ = problem_.space;
  int strength_ = space_.strength();
  int level_ = space_.level(0);
  int columns_ = columns_with_choice(space_);
  std::size_t fewest_ = lower_bound(problem_);
  Rows best_;
  std::int64_t steps_;
  std::int64_t deadline_;
  std::vector<Rows> starts_;
  std::optional<Incidence> incidence_;
};

}  // namespace

Rows improve(Problem& problem, Rows rows, std::int64_t steps) {
  return Strategy(problem, std::move(rows), steps).run();
}

}  // namespace hone::covering::detail
