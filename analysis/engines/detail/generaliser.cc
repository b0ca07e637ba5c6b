#include "hone/analysis/engines/detail/generaliser.h"

#include <algorithm>

#include "hone/core/simplifier.h"
#include "hone/solver/farkas.h"
#include "hone/solver/projection.h"

namespace hone::detail {

Generaliser::Blocked Generaliser::drop_literals(PredicateId predicate, Blocked blocked, Level level) {
  constexpr std::size_t most_failures = 25;
  TermSet needed;
  while (needed.size() < most_failures && blocked.cube.size() > 1) {
    Cube rest = blocked.cube;
    const auto next = std::ranges::find_if(rest, [&](Term literal) { return !needed.contains(literal); });
    if (next == rest.end()) break;
    const Term dropped = *next;
    rest.erase(next);
    if (frames_.can_derive(predicate, rest, level, true)) {
      needed.insert(dropped);
    } else {
      std::tie(blocked.cube, blocked.level) = frames_.core(predicate, rest, level);
    }
  }
  return blocked;
}

std::optional<Cube> Generaliser::interpolate(PredicateId predicate, const Cube& cube, Level level) {
  constexpr std::size_t most_half_spaces = 4;
  Cube linear;
  Cube wider;
  for (const Term literal : cube) (LinearConstraint::of(ctx_, literal) ? linear : wider).push_back(literal);
  if (linear.size() < 2) return std::nullopt;

  for (std::size_t added = 0;; ++added) {
    std::vector<Term> assumed = frames_.assumptions(predicate, cube, level, true);
    assumed.insert(assumed.end(), wider.begin(), wider.end());
    const Answer answer = frames_.solver(predicate).check(assumed);
    if (answer == Answer::Unsat) return wider == cube ? std::nullopt : std::optional(wider);
    if (answer == Answer::Unknown || added == std::min(most_half_spaces, linear.size() - 1))
      return std::nullopt;

    Witness witness = frames_.witness(predicate);
    const Rules::Rule& rule = rules_[witness.rule];
    std::vector<Term> premises{rule.formula};
    for (const std::uint32_t place : rule.body) {
      Rules::Occurrence& premise = rules_.occurrence(place);
      premises.push_back(premise.from_parameters(frames_.summary(premise.predicate, level - 1)));
      if (premise.predicate == predicate)
        premises.push_back(ctx_.negate(premise.from_parameters(ctx_.all(cube))));
    }
    Evaluator model = model_of(ctx_, frames_.solver(predicate));
    const auto sums = farkas_interpolants(
        ctx_, std::array{ctx_.all(linear), ctx_.all(implicant(ctx_, premises, model))}, budget_);
    if (!sums || ctx_.is_constant(sums->front())) return std::nullopt;
    wider.push_back(simplify(ctx_, sums->front()));
  }
}

Generaliser::Blocked Generaliser::raise(PredicateId predicate, Blocked blocked, Level top) {
  while (blocked.level < top && !frames_.can_derive(predicate, blocked.cube, blocked.level + 1, true))
    std::tie(blocked.cube, blocked.level) = frames_.core(predicate, blocked.cube, blocked.level + 1);
  return blocked;
}

}  // namespace hone::detail
