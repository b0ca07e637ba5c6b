#include "hone/core/passes/loop_powers.h"

#include <map>

#include "hone/core/diagnostics.h"

namespace hone {
namespace {

bool is_loop(const HornSystem::Clause& clause) {
  return clause.head && clause.body.size() == 1 && clause.body[0].predicate == clause.head->predicate;
}

std::vector<Term> joined(std::vector<Term> first, std::span<const Term> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The old clauses keep their numbers. After them come a composition and a jump for each new relation.
HornSystem::Counterexample round_by_round(const std::vector<bool>& loops,
                                          const HornSystem::Counterexample& found) {
  constexpr std::size_t most_steps = 1'000'000;
  HornSystem::Counterexample result;
  std::vector<std::uint32_t> places;
  const auto add = [&](const HornSystem::Counterexample::Step& step, std::vector<std::uint32_t> premises) {
    if (result.steps.size() == most_steps) throw Unsupported("a derivation of over a million rounds");
    result.steps.push_back({step.clause, step.values, std::move(premises)});
    return static_cast<std::uint32_t>(result.steps.size() - 1);
  };
  for (const auto& step : found.steps) {
    std::uint32_t& place = places.emplace_back();
    if (step.clause < loops.size() && !loops[step.clause]) {
      std::vector<std::uint32_t> premises;
      for (const std::uint32_t premise : step.premises) premises.push_back(places[premise]);
      place = add(step, std::move(premises));
    }
    if (step.clause < loops.size() || (step.clause - loops.size()) % 2 == 0) continue;
    place = places[step.premises[0]];
    for (std::vector open{step.premises[1]}; !open.empty();) {
      const auto& rounds = found.steps[open.back()];
      open.pop_back();
      open.insert(open.end(), rounds.premises.rbegin(), rounds.premises.rend());
      if (rounds.premises.empty()) place = add(rounds, {place});
    }
  }
  return result;
}

}  // namespace

HornPass loop_powers(Context& ctx, const HornSystem& system, const Budget& budget) {
  HornSystem result = system;
  std::vector<bool> loops;
  std::map<PredicateId, PredicateId> relations;
  for (HornSystem::Clause& clause : result.clauses) {
    if (!loops.emplace_back(is_loop(clause))) continue;
    const auto next = static_cast<PredicateId>(system.predicates.size() + relations.size());
    clause.head = {relations.try_emplace(clause.body[0].predicate, next).first->second,
                   joined(clause.body[0].arguments, clause.head.value().arguments)};
    clause.body.clear();
  }
  result.predicates.resize(system.predicates.size() + relations.size());
  for (const auto& [predicate, relation] : relations) {
    const auto copies = [&] {
      std::vector<Term> variables;
      for (const Term parameter : system.predicates[predicate].parameters)
        variables.push_back(ctx.variable(ctx.name(parameter), ctx.sort(parameter)));
      return variables;
    };
    const std::array states{copies(), copies(), copies(), copies(), copies()};
    const auto rounds = [&](std::size_t from, std::size_t to) {
      return HornSystem::Application{relation, joined(states.at(from), states.at(to))};
    };
    result.predicates[relation] = {"rounds of " + system.predicates[predicate].name, rounds(3, 4).arguments};
    result.clauses.push_back(
        {joined(rounds(0, 1).arguments, states[2]), {rounds(0, 1), rounds(1, 2)}, kTrue, rounds(0, 2)});
    result.clauses.push_back(
        {rounds(0, 1).arguments, {{predicate, states[0]}, rounds(0, 1)}, kTrue, {{predicate, states[1]}}});
  }
  const auto lift_model = [count = system.predicates.size()](HornSystem::Invariant model,
                                                             const Interpolate& /*interpolate*/) {
    model.definitions.resize(count);
    return model;
  };
  return HornPass{std::move(result), {std::bind_front(round_by_round, std::move(loops)), lift_model}}.then(
      [&](const HornSystem& plain) { return normalise(ctx, plain, budget); });
}

}  // namespace hone
