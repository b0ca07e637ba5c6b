#include "hone/formalisms/evidence/schema.h"

#include <algorithm>
#include <stdexcept>

#include <absl/strings/str_cat.h>

#include "hone/core/mdd/diagram_formula.h"
#include "hone/core/print.h"
#include "hone/core/rank_monitor.h"
#include "hone/formalisms/detail/names.h"

namespace hone::detail::evidence {
namespace {

bool fits_run(const Run& run, std::size_t variables, std::size_t edges) {
  return run.initial.size() == variables &&
         std::ranges::all_of(run.steps, [&](const Run::Step& step) { return step.edge < edges; });
}

bool fits(const Program& program, const Run& run) {
  return fits_run(run, program.variables.size(), program.edges.size());
}
bool fits(const TransitionSystem& system, const Run& run) {
  return fits_run(run, system.variables.size(), system.transitions.size());
}

bool fits(const HornSystem& system, const HornSystem::Counterexample& derivation) {
  return derivation.constants.size() == system.constants.size() &&
         std::ranges::all_of(derivation.steps, [&](const auto& step) {
           return step.clause < system.clauses.size() &&
                  step.values.size() == system.clauses[step.clause].variables.size();
         });
}

bool fits(const Program& program, const Program::Invariant& invariant) {
  return invariant.at.empty() ||
         invariant.at.rbegin()->first < outline_for(program, invariant).locations.size();
}

bool fits(const TransitionSystem& /*system*/, const TransitionSystem::Invariant& /*invariant*/) {
  return true;
}
bool fits(const TransitionSystem& system, const TransitionSystem::Labelling& /*labelling*/) {
  return system.ctl.has_value();
}
bool fits(const HornSystem& system, const HornSystem::Invariant& invariant) {
  return invariant.definitions.size() == system.predicates.size();
}

bool fits(const TimedNetwork& network, const TimedNetwork::Counterexample& run) {
  const auto is_location = [](LocationId id, const TimedNetwork::Process& process) {
    return id < process.locations.size();
  };
  const auto is_edge = [&](TimedNetwork::Move move) {
    return move.process < network.processes.size() &&
           move.edge < network.processes[move.process].edges.size();
  };
  return std::ranges::equal(run.start, network.processes, is_location) &&
         std::ranges::all_of(run.steps,
                             [&](const auto& step) { return std::ranges::all_of(step.moves, is_edge); });
}

/// Zones are too many to pass over for this. Whatever prints one checks its indices.
bool fits(const TimedNetwork& /*network*/, const TimedNetwork::Invariant& /*zones*/) { return true; }
bool fits(const TimedNetwork& /*network*/, const TransitionSystem::Invariant& /*invariant*/) { return true; }
bool fits(const ConcurrentProgram& program, const Run& run) { return fits(program.code, run); }
bool fits(const ConcurrentProgram& /*program*/, const ConcurrentProgram::Invariant& /*invariant*/) {
  return true;
}
bool fits(const auto& /*model*/, const auto& /*evidence of another form*/) { return false; }

}  // namespace

const Program* code_of(const Form& form) {
  const auto* threads = std::get_if<ConcurrentProgram>(&form);
  return threads != nullptr ? &threads->code : std::get_if<Program>(&form);
}

std::vector<StepInfo> step_infos(const Form& form) {
  std::vector<StepInfo> infos;
  if (const Program* program = code_of(form)) {
    for (const Program::Edge& edge : program->edges) {
      infos.push_back({edge.origin.line, program->locations[edge.source].name,
                       program->locations[edge.target].name, edge.label});
    }
  } else if (const auto* system = std::get_if<TransitionSystem>(&form)) {
    for (const auto& transition : system->transitions)
      infos.push_back({.line = transition.origin.line, .label = transition.label});
  } else if (const auto* horn = std::get_if<HornSystem>(&form)) {
    for (const HornSystem::Clause& clause : horn->clauses) {
      infos.push_back({.line = clause.origin.line,
                       .derives = clause.head ? horn->predicates[clause.head->predicate].name : "false"});
    }
  }
  return infos;
}

std::vector<StepInfo> step_infos(const TimedNetwork::Process& process) {
  std::vector<StepInfo> infos;
  for (const TimedNetwork::Edge& edge : process.edges) {
    infos.push_back({edge.origin.line, process.locations[edge.source].name,
                     process.locations[edge.target].name, edge.label});
  }
  return infos;
}

std::vector<Variable> variables_of(const Form& form) {
  if (const Program* program = code_of(form)) return program->variables;
  if (const auto* system = std::get_if<TransitionSystem>(&form)) return system->variables;
  if (const auto* horn = std::get_if<HornSystem>(&form)) return horn->constants;
  const auto& network = std::get<TimedNetwork>(form);
  std::vector<Variable> variables;
  for (const TimedNetwork::Process& process : network.processes) variables.push_back({process.location});
  for (const TimedNetwork::Data& data : network.data) {
    if (!data.temporary) variables.push_back({data.term});
  }
  for (const Term clock : network.clocks) variables.push_back({clock});
  variables.push_back({network.fault});
  return variables;
}

Named named(const Context& ctx, std::span<const Term> variables) {
  Named result;
  UniqueNames names;
  for (const Term variable : variables) {
    result.names.push_back(names.claim(ctx.name(variable)));
    result.sorts.push_back(ctx.sort(variable));
  }
  return result;
}

Named named(const Context& ctx, std::span<const Variable> variables) {
  std::vector<Term> terms;
  for (const Variable& variable : variables) terms.push_back(variable.term);
  return named(ctx, terms);
}

std::vector<HornSystem::Predicate> predicates_for(const HornSystem& system,
                                                  const std::optional<Ranking>& ranking) {
  std::vector<HornSystem::Predicate> predicates = system.predicates;
  const std::vector<Term> added = hone::variables_of(ranking.value_or(Ranking()));
  for (HornSystem::Predicate& predicate : predicates)
    std::ranges::copy(added, std::back_inserter(predicate.parameters));
  return predicates;
}

std::string definition_text(const Context& ctx, const HornSystem::Predicate& predicate, Term definition) {
  std::string parameters;
  for (const Term parameter : predicate.parameters) {
    absl::StrAppend(&parameters, parameters.empty() ? "(" : " (", smtlib_symbol(ctx.name(parameter)), " ",
                    smtlib_sort(ctx.sort(parameter)), ")");
  }
  return absl::StrCat("(define-fun ", smtlib_symbol(predicate.name), " (", parameters, ") ",
                      smtlib_sort(ctx.sort(definition)), " ", to_smtlib(ctx, definition), ")");
}

std::string invariant_text(const Context& ctx, std::span<const Variable> variables, Term formula) {
  return mdd::diagram_order(ctx, formula, variables) ? "a decision diagram of the reachable states"
                                                     : to_text(ctx, formula);
}

void require_fit(const Form& form, const Evidence& evidence) {
  if (!std::visit([](const auto& model, const auto& given) { return fits(model, given); }, form, evidence)) {
    throw std::invalid_argument("the evidence is not of this model");
  }
}

}  // namespace hone::detail::evidence
