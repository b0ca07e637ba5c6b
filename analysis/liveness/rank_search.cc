#include "hone/analysis/liveness/rank_search.h"

#include <algorithm>
#include <array>

#include "hone/analysis/liveness/rank_templates.h"
#include "hone/core/rank_monitor.h"

namespace hone {
namespace {

/// In the order in which they are tried. Ranks that rest on what one execution did are guesses, for which the
/// safety engine has to find the supporting invariants.
constexpr auto kDetails = std::to_array<detail::LinearRound::Detail>({
    {},
    {.signs = true},
    {.signs = true, .changes = true},
    {.limits = true},
    {.signs = true, .changes = true, .limits = true},
    {.changes = true, .values = true},
});

}  // namespace

std::optional<std::vector<Term>> RankSearch::ranks_for(std::span<const Lesson> lessons,
                                                       std::size_t least_detail) {
  constexpr std::size_t most_phases = 3;
  constexpr std::size_t few_quantities = 12;
  Context& ctx = backend_.ctx();
  Quantities quantities;
  for (const Lesson& lesson : lessons) {
    for (const detail::Quantity& quantity : detail::quantities_of(ctx, lesson.round)) {
      if (std::ranges::count(quantities, quantity) == 0) quantities.push_back(quantity);
    }
  }
  std::vector<detail::LinearRound> rounds;
  for (const auto& [round, detail] : lessons)
    rounds.emplace_back(ctx, round, quantities, kDetails.at(std::max(detail, least_detail)));
  const auto found =
      detail::find_ranks(backend_, rounds, quantities.size() <= few_quantities ? most_phases : 1);
  if (!found) return std::nullopt;
  std::vector<Term> ranks;
  for (const auto& [factors, constant] : *found)
    ranks.push_back(detail::as_rank(ctx, quantities, factors, constant));
  return ranks;
}

std::optional<Ranking::Point> RankSearch::refine(const Ranking::Point& point, Round round) {
  constexpr std::size_t most_lessons = 24;
  std::vector<Lesson> lessons = lessons_[point.at];
  Lesson& lesson = lessons.emplace_back(Lesson{std::move(round), 0});
  std::optional<std::vector<Term>> own;
  while (lesson.detail < kDetails.size() && !(own = ranks_for({&lesson, 1}, 0))) ++lesson.detail;
  if (!own) return std::nullopt;
  if (point.is_disjunctive) {
    for (const Ranking::Rank& rank : point.ranks) own->push_back(rank.value);
    return make_point(backend_.ctx(), point.at, *own, true);
  }
  std::optional<std::vector<Term>> ranks = lessons.size() == 1 ? own : std::nullopt;
  for (std::size_t detail = 0; !ranks && detail + 1 < kDetails.size() && lessons.size() <= most_lessons;
       ++detail)
    ranks = ranks_for(lessons, detail);
  lessons_[point.at] = std::move(lessons);
  return make_point(backend_.ctx(), point.at, ranks.value_or(*own), !ranks);
}

}  // namespace hone
