#include "hone/checkers/portfolio/state_space.h"

#include "hone/analysis/edge_lts.h"
#include "hone/core/bits/finite_system.h"

namespace hone::detail {

TransitionSystem with_all_states(Session& session, const Form& form) {
  if (const auto* system = std::get_if<TransitionSystem>(&form)) return *system;
  const auto* program = std::get_if<Program>(&form);
  if (program == nullptr)
    throw Unsupported("the states of Horn clauses or of timed automata, as a decision diagram");
  return bits::to_finite_system(session.ctx, EdgeLts(session.ctx, *program, session.budget).relations(), true)
      .form;
}

void decide_ctl(Searcher& searcher, const Query& query, PropertyReport& found) {
  const Settings& settings = searcher.options().settings();
  found.report = {.engine = "mdd"};
  try {
    ReachableStates states(searcher.solvers().named(settings.solver),
                           with_all_states(searcher.session(), query.form(0)), settings.mdd);
    found.report.verdict = states.satisfies(found.property.formula) ? Verdict::Safe : Verdict::Unsafe;
  } catch (const Unsupported& unsupported) {
    found.report.give_up(unsupported.what());
  }
}

}  // namespace hone::detail
