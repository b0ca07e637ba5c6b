#include "hone/checkers/covering/detail/race.h"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>

#include "hone/checkers/covering/detail/sort_by.h"
#include "hone/checkers/covering/detail/starters.h"

namespace hone::covering::detail {
namespace {

struct Layout {
  Layout(int level, int columns, int strength)
      : space(std::vector(columns, level), strength), incidence(space) {}

  TupleSpace space;
  Incidence incidence;
};

struct Runner {
  Symmetry symmetry;
  Rows given;  ///< The rows besides the images of the starters.
  StarterSearch search;
  int distance = 0;  ///< The fewest orbits that it missed in its last turn.
};

class Race {
 public:
  Race(Problem& problem, int columns, std::size_t rows, std::int64_t steps, const SmallerArray& smaller_array)
      : problem_(problem),
        columns_(columns),
        record_(static_cast<int>(rows)),
        steps_(steps),
        deadline_(problem.work.spent() + steps),
        smaller_array_(smaller_array) {}

  std::optional<Rows> run() {
    const std::int64_t entries_close = problem_.work.spent() + (steps_ / 4);
    for (Symmetry& symmetry : symmetries(level_, columns_, record_ - 1))
      if (problem_.work.spent() < entries_close) enter(std::move(symmetry));
    while (!runners_.empty() && problem_.work.spent() < deadline_) {
      const auto rounds = static_cast<std::int64_t>(std::bit_width(runners_.size()));
      const std::int64_t turn = 1 + ((deadline_ - problem_.work.spent()) / rounds / std::ssize(runners_));
      for (const auto& runner : runners_) take_turn(*runner, problem_.work.spent() + turn);
      std::erase_if(runners_, [&](const auto& runner) { return starters_to_win(*runner) == 0; });
      sort_by(runners_, [](const auto& runner) { return runner->distance; });
      runners_.resize((runners_.size() + 1) / 2);
    }
    return std::move(best_);
  }

 private:
  void enter(Symmetry symmetry) {
    Rows given = rows_of_fixed_values(symmetry.fixed_values);
    for (int value = symmetry.fixed_values; symmetry.constant_rows && value < level_; ++value)
      given.emplace_back(columns_, value);
    if (std::ssize(given) + symmetry.order() >= record_) return;
    const Layout& layout =
        layouts_.try_emplace(symmetry.columns, level_, symmetry.columns, problem_.space.strength())
            .first->second;
    StarterSearch search(layout.space, layout.incidence, symmetry, problem_.random, problem_.work);
    auto runner = std::make_unique<Runner>(Runner{std::move(symmetry), std::move(given), std::move(search)});
    if (starters_to_win(*runner) > 0) runners_.push_back(std::move(runner));
  }

  const Rows& rows_of_fixed_values(int values) {
    const auto [entry, is_new] = fixed_rows_.try_emplace(values);
    if (is_new && values > 0) entry->second = smaller_array_(values, steps_ / 32);
    return entry->second;
  }

  /// The most starters that beat the record, or 0 if so few cannot do.
  int starters_to_win(const Runner& runner) const {
    const int starters = (record_ - 1 - static_cast<int>(runner.given.size())) / runner.symmetry.order();
    return starters >= runner.search.fewest_starters() ? starters : 0;
  }

  void take_turn(Runner& runner, std::int64_t deadline) {
    while (const int starters = starters_to_win(runner)) {
      runner.search.resize(starters);
      runner.distance = runner.search.run(deadline);
      if (runner.distance > 0) return;
      best_ = runner.given;
      for (const Row& starter : runner.search.starters()) runner.symmetry.develop(starter, *best_);
      record_ = static_cast<int>(best_->size());
    }
  }

  Problem& problem_;
  int level_ = problem_.space.level(0);
  int columns_;
  int record_;
  std::int64_t steps_;
  std::int64_t deadline_;
  const SmallerArray& smaller_array_;
  std::map<int, Layout> layouts_;
  std::map<int, Rows> fixed_rows_;
  std::vector<std::unique_ptr<Runner>> runners_;
  std::optional<Rows> best_;
};

}  // namespace

std::optional<Rows> symmetric_array(Problem& problem, int columns, std::size_t rows, std::int64_t steps,
                                    const SmallerArray& smaller_array) {
  return Race(problem, columns, rows, steps, smaller_array).run();
}

}  // namespace hone::covering::detail
