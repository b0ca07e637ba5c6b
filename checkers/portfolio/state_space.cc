#include "hone/checkers/portfolio/state_space.h"

#include "hone/analysis/edge_lts.h"
#include "hone/core/bits/finite_system.h"
#include "hone/core/walk.h"

namespace hone::detail {

namespace {

/// The formulas whose truth in an initial state bears on the whole.
void collect_first_atoms(const Temporal& formula, std::vector<Term>& atoms) {
  if (formula.kind == Temporal::Kind::Atom) atoms.push_back(formula.atom);
  if (formula.kind == Temporal::Kind::Next) return;
  for (const Temporal& operand : formula.operands) collect_first_atoms(operand, atoms);
}

/// A program starts with any values. `with_all_states` takes zero for those that the first step only sets,
/// which the formula must not be able to see.
TransitionSystem states_for(Session& session, const Form& form, const Temporal& formula) {
  TransitionSystem system = with_all_states(session, form);
  if (!std::holds_alternative<Program>(form)) return system;
  std::vector<Term> first_atoms;
  collect_first_atoms(formula, first_atoms);
  const std::vector<Term> seen = variables_of(session.ctx, first_atoms);
  std::vector<Term> starts = conjuncts(session.ctx, system.init);
  std::erase_if(starts, [&](Term start) {
    return std::ranges::any_of(variables_of(session.ctx, start),
                               [&](Term variable) { return std::ranges::binary_search(seen, variable); });
  });
  system.init = session.ctx.all(starts);
  return system;
}

}  // namespace

TransitionSystem with_all_states(Session& session, const Form& form) {
  if (const auto* system = std::get_if<TransitionSystem>(&form)) return *system;
  const auto* program = std::get_if<Program>(&form);
  if (program == nullptr)
    throw Unsupported("the states of Horn clauses, timed automata or threads, as a decision diagram");
  return bits::to_finite_system(session.ctx, EdgeLts(session.ctx, *program, session.budget).relations(), true)
      .form;
}

void decide_ctl(Searcher& searcher, const Query& query, PropertyReport& found) {
  const Settings& settings = searcher.options().settings();
  found.report = {.engine = "mdd"};
  try {
    ReachableStates states(searcher.solvers().named(settings.solver),
                           states_for(searcher.session(), query.form(0), found.property.formula),
                           settings.mdd);
    found.report.verdict = states.satisfies(found.property.formula) ? Verdict::Safe : Verdict::Unsafe;
  } catch (const Unsupported& unsupported) {
    found.report.give_up(unsupported.what());
  }
}

}  // namespace hone::detail
