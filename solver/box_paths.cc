#include "hone/solver/box_paths.h"

#include <algorithm>

#include "hone/core/encoding.h"

namespace hone {

BoxPaths::BoxPaths(Context& ctx, const Program& program, std::vector<bool> ends, const Budget& budget)
    : ctx_(ctx),
      program_(program),
      ends_(std::move(ends)),
      budget_(budget),
      outgoing_(program.outgoing()),
      steps_(program.edges.size()),
      shortcuts_(program.edges.size()) {
  for (const Variable& variable : program.variables) {
    places_[variable.term] = all_states_.size();
    all_states_.push_back(Range::all(ctx.sort(variable.term)));
  }
}

BoxPaths::Limits BoxPaths::limits_of(Term condition, std::span<const Term> variables) const {
  Limits limits;
  const auto ranges = IntervalSearch(ctx_, condition, variables).hull(0);
  for (std::size_t i = 0; ranges && i < variables.size(); ++i) {
    const std::size_t place = places_.at(variables[i]);
    if ((*ranges)[i] != all_states_[place]) limits.emplace_back(place, (*ranges)[i]);
  }
  return limits;
}

void BoxPaths::compile(EdgeId edge) {
  const Relation relation = to_relation(ctx_, program_.edges[edge].statement, budget_);
  std::vector<Term> watched = variables_of(ctx_, relation.terms());
  std::erase_if(watched, [&](Term variable) { return !places_.contains(variable); });
  std::vector<std::size_t> places;
  for (const Term variable : watched) places.push_back(places_.at(variable));
  const std::size_t reads = places.size();
  shortcuts_[edge].of_taking = limits_of(relation.guard(), watched);
  if (relation.updates().empty())
    shortcuts_[edge].of_blocking = limits_of(ctx_.negate(relation.guard()), watched);
  // A flag that records a condition is of use only if the cases are kept apart.
  std::vector<Term> flags;
  const auto is_constant = [&](Term term) { return ctx_.is_constant(term); };
  for (const auto& [variable, value] : relation.updates()) {
    places.push_back(places_.at(variable));
    watched.push_back(value);
    if (ctx_.op(value) == Op::Ite && std::ranges::all_of(ctx_.arguments(value).subspan(1), is_constant))
      flags.push_back(value);
  }
  steps_[edge] = std::make_unique<Step>(std::move(places), reads,
                                        IntervalSearch(ctx_, relation.guard(), watched, flags));
}

void BoxPaths::leave(LocationId location, Box box, std::size_t edges_before, std::vector<Arrival>& open) {
  constexpr std::size_t effort = 5000;
  const auto is_outside = [&](const auto& limit) { return box[limit.first].meet(limit.second).is_empty(); };
  taken_.clear();
  results_.clear();
  for (const EdgeId edge : outgoing_[location]) {
    if (!steps_[edge]) compile(edge);
    if (std::ranges::any_of(shortcuts_[edge].of_taking, is_outside)) continue;
    if (std::ranges::any_of(shortcuts_[edge].of_blocking, is_outside)) {
      taken_.emplace_back(edge, false);
      continue;
    }
    Step& step = *steps_[edge];
    given_.clear();
    for (std::size_t i = 0; i < step.reads; ++i) given_.push_back(box[step.places[i]]);
    step.search.cover(given_, effort, [&](IntervalSearch::Ranges ranges) {
      taken_.emplace_back(edge, true);
      results_.insert(results_.end(), ranges.begin(), ranges.end());
    });
  }
  if (taken_.empty()) return;
  const std::size_t first = open.size();
  for (std::size_t i = 1; i < taken_.size(); ++i) open.push_back({taken_[i - 1].first, edges_before, box});
  open.push_back({taken_.back().first, edges_before, std::move(box)});
  auto result = results_.begin();
  for (std::size_t i = 0; i < taken_.size(); ++i) {
    if (!taken_[i].second) continue;
    for (const std::size_t place : steps_[taken_[i].first]->places) open[first + i].box[place] = *result++;
  }
}

bool BoxPaths::follow(LocationId source, Box box, Visitor visit) {
  constexpr std::size_t most_effort = 400'000;
  // A branch takes the splitting of a condition and the copy of a box, where a plain step counts as 1.
  const std::size_t effort_of_a_branch = 20 + (box.size() / 20);
  constexpr std::size_t between_polls = 1024;
  std::vector<Arrival> open;
  std::vector<EdgeId> path;
  std::size_t branches = 0;
  leave(source, std::move(box), 0, open);
  for (std::size_t steps = 0; !open.empty(); ++steps) {
    if (steps % between_polls == 0) budget_.poll();
    if (steps + (branches * effort_of_a_branch) > most_effort) return false;
    Arrival arrival = std::move(open.back());
    open.pop_back();
    path.resize(arrival.edges_before);
    path.push_back(arrival.edge);
    const LocationId target = program_.edges[arrival.edge].target;
    if (!ends_[target]) {
      leave(target, std::move(arrival.box), path.size(), open);
      if (taken_.size() > 1) branches += taken_.size() - 1;
    } else if (!visit(target, arrival.box, path)) {
      return false;
    }
  }
  return true;
}

}  // namespace hone
