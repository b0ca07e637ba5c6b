#include "hone/checkers/portfolio/state_space.h"

#include "hone/analysis/edge_lts.h"
#include "hone/checkers/certifier/diagram_checker.h"
#include "hone/core/bits/finite_system.h"
#include "hone/core/walk.h"
#include "hone/solver/all_solutions.h"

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

SharedQuery with_ctl_form(Session& session, const SharedQuery& query) {
  const Property& property = query->properties()[0];
  TransitionSystem system = states_for(session, query->form(0), property.formula);
  system.ctl = property.formula;
  return make_query(session.ctx, std::move(system), property);
}

// Saturation finds the states. The certifier checks that they are all, and labelling them is its own work.
void decide_ctl(Searcher& searcher, const SharedQuery& query, PropertyReport& found) {
  const Settings& settings = searcher.options().settings();
  Session& session = searcher.session();
  found.report = {.engine = "mdd", .rejections = found.report.rejections};
  try {
    const SharedQuery asked = with_ctl_form(session, query);
    const auto& system = std::get<TransitionSystem>(asked->form(0));
    const Term states =
        ReachableStates(searcher.solvers().named(settings.solver), system, settings.mdd).invariant();
    const auto checker = DiagramChecker::of(session.ctx, system, states, session.budget,
                                            all_solutions_by(searcher.solvers().named("z3")));
    if (const Fault fault = checker ? checker->fault() : "it is no decision diagram") {
      found.report.rejections.push_back("mdd: " + *fault);
      found.report.give_up("evidence rejected: " + *fault);
      return;
    }
    const bool holds = checker->satisfies(found.property.formula);
    found.report = {.verdict = holds ? Verdict::Safe : Verdict::Unsafe,
                    .certified = true,
                    .certified_by = "the diagram checker",
                    .engine = "mdd",
                    .rejections = found.report.rejections};
    found.evidence = std::make_shared<const QueryEvidence>(
        QueryEvidence{asked, 0, TransitionSystem::Labelling{holds, states}});
  } catch (const Unsupported& unsupported) {
    found.report.give_up(unsupported.what());
  }
}

}  // namespace hone::detail
