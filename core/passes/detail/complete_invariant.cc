#include "hone/core/passes/detail/complete_invariant.h"

#include <ranges>

#include "hone/core/encoding.h"
#include "hone/core/simplifier.h"
#include "hone/core/specialise.h"

namespace hone {
namespace {

/// The states that `step` reaches from `before`, with fresh variables for those that it came from.
Term image(Context& ctx, Term before, const Relation& step) {
  TermMap<Term> earlier;
  for (const Update& update : step.updates())
    earlier[update.variable] = ctx.variable(ctx.name(update.variable), ctx.sort(update.variable));
  Substitution rename(ctx, std::move(earlier));
  std::vector<Term> parts{rename(before), rename(step.guard())};
  for (const Update& update : step.updates()) parts.push_back(ctx.eq(update.variable, rename(update.value)));
  return simplify(ctx, ctx.all(parts));
}

/// As a guard: the states from which `step` can end outside `after`.
Relation breaking(Context& ctx, const Relation& step, Term after) {
  const Term broken = ctx.all({step.guard(), ctx.negate(step.after(ctx)(after))});
  return specialise(ctx, Relation(broken, {}, {step.locals().begin(), step.locals().end()})).relation;
}

/// As a guard: the states at `location` from which the invariant at some next cut point can be broken.
Relation danger_at(Context& ctx, const Regions& regions, LocationId location,
                   const Program::Invariant& invariant, const Budget& budget) {
  std::vector<Term> cases;
  std::vector<Term> locals;
  for (const Block& block : regions.blocks_from(ctx, location, budget)) {
    const Relation simplified = breaking(ctx, block.relation(), invariant.at.at(block.target()));
    cases.push_back(simplified.guard());
    locals.insert(locals.end(), simplified.locals().begin(), simplified.locals().end());
  }
  return Relation(ctx.any(cases), {}, std::move(locals));
}

/// The states from which no edge breaks the invariant, if that is known at every target and can be said
/// briefly and without a quantifier.
std::optional<Term> weakest_precondition(Context& ctx, const Program& program, std::span<const EdgeId> edges,
                                         const Program::Invariant& invariant, const Budget& budget) {
  constexpr std::size_t most_subterms = 500;
  std::vector<Term> conditions;
  for (const EdgeId id : edges) {
    const Program::Edge& edge = program.edges[id];
    if (!invariant.at.contains(edge.target)) return std::nullopt;
    const Relation broken =
        breaking(ctx, to_relation(ctx, edge.statement, budget), invariant.at.at(edge.target));
    if (!broken.locals().empty()) return std::nullopt;
    conditions.push_back(ctx.negate(broken.guard()));
  }
  return subterms(ctx, conditions).size() <= most_subterms ? std::optional(ctx.all(conditions))
                                                           : std::nullopt;
}

Regions regions_of(const Program& program, const Program::Invariant& invariant) {
  std::vector<bool> cut_points(program.locations.size());
  for (const auto& [location, formula] : invariant.at) cut_points.at(location) = true;
  auto regions = Regions::cut_at(program, std::move(cut_points));
  if (!regions) throw std::invalid_argument("the invariant leaves a cycle uncut");
  return std::move(*regions);
}

/// Backwards from the cut points, as far as no solver is needed.
void extend_backwards(Context& ctx, const Program& program, Program::Invariant& invariant,
                      const Budget& budget) {
  const auto outgoing = program.outgoing();
  for (LocationId location = 0; location < program.locations.size(); ++location) {
    if (program.locations[location].error) invariant.at[location] = kFalse;
  }
  const Regions given = regions_of(program, invariant);
  for (const LocationId location : std::views::reverse(given.order())) {
    if (given.is_cut_point(location) || location == program.initial) continue;
    if (const auto exact = weakest_precondition(ctx, program, outgoing[location], invariant, budget))
      invariant.at[location] = *exact;
  }
}

}  // namespace

Program::Invariant complete_invariant(Context& ctx, const Program& program, Program::Invariant invariant,
                                      const Interpolate& interpolate, const Budget& budget) {
  const auto outgoing = program.outgoing();
  extend_backwards(ctx, program, invariant, budget);
  const Regions regions = regions_of(program, invariant);
  for (LocationId location = 0; location < program.locations.size(); ++location)
    invariant.at.try_emplace(location, kFalse);

  std::vector<std::vector<Term>> arrivals(program.locations.size());
  for (const LocationId location : regions.order()) {
    Term& formula = invariant.at[location];
    if (location == program.initial && !regions.is_cut_point(location)) {
      formula = kTrue;
    } else if (!regions.is_cut_point(location)) {
      const Relation danger = danger_at(ctx, regions, location, invariant, budget);
      const auto between =
          danger.locals().empty() ? std::nullopt : interpolate(ctx.any(arrivals[location]), danger.guard());
      formula = between ? *between : quantify(ctx, Op::Forall, danger.locals(), ctx.negate(danger.guard()));
    }
    for (const EdgeId id : outgoing[location]) {
      const Program::Edge& edge = program.edges[id];
      if (regions.is_cut_point(edge.target)) continue;
      arrivals[edge.target].push_back(
          image(ctx, formula, specialise(ctx, to_relation(ctx, edge.statement, budget)).relation));
    }
  }
  return invariant;
}

}  // namespace hone
