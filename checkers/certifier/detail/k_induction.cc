#include "hone/checkers/certifier/detail/k_induction.h"

#include <set>

#include <absl/strings/str_cat.h>

namespace hone::detail {
namespace {

/// Paths from some locations, with all that has been assumed about them.
class Paths {
 public:
  Paths(Context& ctx, const ClaimedAutomaton& automaton, std::span<const LocationId> starts, Term first,
        const Budget& budget, std::size_t depth)
      : ctx_(ctx),
        claims_(automaton.claims),
        unfolding_(ctx, automaton.variables, automaton.steps, starts, Unfolding::Rewriting::FoldConstants) {
    assume(ctx.negate(unfolding_.violates(0, std::vector(claims_.size(), first))));
    while (unfolding_.depth() < depth) {
      budget.poll();
      assume(unfolding_.extend());
    }
  }

  void assume(Term formula) { assumed_.push_back(formula); }
  Term with(Term formula) const { return ctx_.all({ctx_.all(assumed_), formula}); }
  Term reaches(std::size_t layer) { return unfolding_.violates(layer, std::vector(claims_.size(), kFalse)); }
  Term breaks_claim(std::size_t layer) { return unfolding_.violates(layer, claims_); }
  Term repeats(std::size_t first, std::size_t second) { return unfolding_.repeats(first, second); }

 private:
  Context& ctx_;
  std::span<const Term> claims_;
  Unfolding unfolding_;
  std::vector<Term> assumed_;
};

Term broken_step(Context& ctx, const ClaimedAutomaton& automaton, Induction induction, const Budget& budget) {
  std::set<LocationId> sources;
  for (const Unfolding::Step& step : automaton.steps) sources.insert(step.source);
  Paths paths(ctx, automaton, std::vector(sources.begin(), sources.end()), automaton.everywhere, budget,
              induction.depth);
  for (std::size_t layer = 0; layer < induction.depth; ++layer) {
    budget.poll();
    paths.assume(ctx.negate(paths.breaks_claim(layer)));
    for (std::size_t earlier = 0; induction.step == Induction::Step::SimplePaths && earlier < layer;
         ++earlier)
      paths.assume(ctx.negate(paths.repeats(earlier, layer)));
  }
  return paths.with(paths.breaks_claim(induction.depth));
}

}  // namespace

ClaimedAutomaton automaton_of(Context& ctx, const Program& program, const Regions& regions,
                              std::vector<Term> claims, const Budget& budget) {
  std::vector<LocationId> claiming;
  for (LocationId location = 0; location < claims.size(); ++location) {
    if (!claims[location].is_true()) claiming.push_back(location);
  }
  const std::vector<std::uint32_t> distances = distances_from(reversed(control_flow(program)), claiming);
  ClaimedAutomaton automaton{program.variables, {}, std::move(claims), program.initial};
  for (const LocationId source : regions.order()) {
    if (source != program.initial && !regions.is_cut_point(source)) continue;
    for (const Block& block : regions.blocks_from(ctx, source, budget)) {
      if (distances[block.target()] != kUnreachable)
        automaton.steps.push_back({source, block.target(), block.relation()});
    }
  }
  return automaton;
}

ClaimedAutomaton automaton_of(Context& ctx, const TransitionSystem& system, Term claim,
                              const Budget& budget) {
  ClaimedAutomaton automaton{system.variables, {}, {claim}, 0, system.init, system.constraint};
  for (const TransitionSystem::Transition& transition : system.transitions) {
    const Stmt constrained = Stmt::sequence({transition.statement, Stmt::assume(system.constraint)});
    automaton.steps.push_back({0, 0, to_relation(ctx, constrained, budget)});
  }
  return automaton;
}

std::vector<Obligation> inductive_obligations(Context& ctx, const ClaimedAutomaton& automaton,
                                              Induction induction, const Budget& budget) {
  if (induction.depth == 0) throw MalformedInvariant("k is 0");
  if (induction.depth > Induction::kMaxDepth)
    throw Unsupported(absl::StrCat("induction over more than ", Induction::kMaxDepth, " steps"));
  const bool bounded = induction.step == Induction::Step::NoLongerRun;
  Paths runs(ctx, automaton, {&automaton.initial, 1}, ctx.all({automaton.at_start, automaton.everywhere}),
             budget, induction.depth - (bounded ? 0 : 1));
  std::vector<Term> early;
  for (std::size_t layer = 0; layer < induction.depth; ++layer) early.push_back(runs.breaks_claim(layer));
  const std::string steps = absl::StrCat(induction.depth, " steps");
  const Obligation base{runs.with(ctx.any(early)), "a run of fewer than " + steps + " breaks the invariant"};
  if (bounded) return {base, {runs.with(runs.reaches(induction.depth)), "a run takes " + steps}};
  return {base,
          {broken_step(ctx, automaton, induction, budget), "a path of " + steps + " breaks the invariant"}};
}

}  // namespace hone::detail
