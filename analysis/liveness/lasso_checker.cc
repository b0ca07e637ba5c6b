#include "hone/analysis/liveness/lasso_checker.h"

#include <algorithm>

namespace hone {

LassoChecker::LassoChecker(Backend& backend, TraceChecker checker, LassoCheck kind)
    : ctx_(backend.ctx()),
      checker_(std::move(checker)),
      finder_(backend, [](const UnrolledPath& /*path*/) { return std::nullopt; }),
      kind_(kind),
      pick_(ctx_.variable("@pick", Sort::boolean())) {}

Term LassoChecker::saved(Term variable) {
  const auto [place, is_new] = saved_.try_emplace(variable);
  if (is_new) place->second = ctx_.variable("@saved " + ctx_.name(variable), ctx_.sort(variable));
  return place->second;
}

/// Before each round a step may save the state, and the first one must. A last step compares.
std::variant<LassoExecution<Relation>, Refutation, Unknown> LassoChecker::close(
    const Path& path, std::size_t loop_from, std::size_t length, std::span<const Term> variables,
    TraceChecker& checker) {
  std::vector<Update> always;
  std::vector<Update> maybe;
  std::vector<Term> sames;
  for (const Term variable : variables) {
    always.push_back({saved(variable), variable});
    maybe.push_back({saved(variable), ctx_.ite(pick_, variable, saved(variable))});
    sames.push_back(ctx_.eq(saved(variable), variable));
  }
  Path probe{path.first, {}};
  std::vector<std::size_t> places;  // Of each state of the path, in the probe.
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    places.push_back(probe.steps.size());
    if (i >= loop_from && (i - loop_from) % length == 0)
      probe.steps.push_back(
          {i == loop_from ? Relation(kTrue, always) : Relation(kTrue, maybe, {pick_}), probe.last()});
    probe.steps.push_back(path.steps[i]);
  }
  places.push_back(probe.steps.size());
  probe.steps.push_back({Relation(ctx_.all(sames)), kTrue});

  auto verdict = checker.check(probe);
  if (auto* unknown = std::get_if<Unknown>(&verdict)) return std::move(*unknown);
  if (const auto* refutation = std::get_if<Refutation>(&verdict)) {
    Refutation own{{}, 0};
    const auto is_ghost = [&](Term variable) { return ctx_.name(variable).starts_with("@saved "); };
    for (const std::size_t place : places) {
      Hint& hint = own.hints.emplace_back(refutation->hints[place]);
      if (std::erase_if(hint.variables, is_ghost) > 0) hint.formula = kTrue;
    }
    return own;
  }
  auto& found = std::get<Execution<Relation>>(verdict);
  LassoExecution<Relation> lasso{{std::move(found.initial), {}}, loop_from};
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    const bool may_save = i > loop_from && places[i + 1] - places[i] == 2;
    if (may_save && found.steps[places[i]].choices[0].is_true()) lasso.loop_from = i;
    lasso.steps.push_back(std::move(found.steps[places[i + 1] - 1]));
  }
  return lasso;
}

std::variant<LassoExecution<Relation>, LassoChecker::Learnt, Unknown> LassoChecker::check(
    const Path& path, std::size_t loop_from, std::span<const Term> variables, Learn learn) {
  constexpr std::size_t most_steps = 4000;
  const std::size_t length = path.steps.size() - loop_from;
  Path unrolled = path;
  for (std::size_t rounds = 1; rounds == 1 || rounds * length <= most_steps; rounds *= 2) {
    while (unrolled.steps.size() < loop_from + rounds * length)
      unrolled.steps.push_back(unrolled.steps[unrolled.steps.size() - length]);
    auto verdict = checker_.check(unrolled);
    if (auto* unknown = std::get_if<Unknown>(&verdict)) return std::move(*unknown);
    if (const auto* refutation = std::get_if<Refutation>(&verdict)) {
      if (learn(*refutation)) return Learnt();
      return Unknown{"no progress: a lasso recurs, and refinement learns nothing from it"};
    }
    auto closed = close(unrolled, loop_from, length, variables,
                        rounds == 1 && kind_ == LassoCheck::Direct ? checker_ : finder_);
    if (auto* lasso = std::get_if<LassoExecution<Relation>>(&closed)) return std::move(*lasso);
    if (const auto* refutation = std::get_if<Refutation>(&closed);
        refutation != nullptr && learn(*refutation))
      return Learnt();
  }
  return Unknown{"no progress: a loop goes on for " + std::to_string(most_steps) +
                 " steps without repeating a state"};
}

}  // namespace hone
