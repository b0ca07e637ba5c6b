#include "hone/core/timed/footprints.h"

#include <algorithm>

#include "hone/core/statement_uses.h"

namespace hone::detail {
namespace {

struct NetworkCode : StatementUses {
  using StatementUses::add;

  void add(const TimedNetwork::Condition& condition) {
    add(condition.prelude);
    conditions.push_back(condition.formula);
  }
  void add(const TimedNetwork::Edge& edge) {
    add(edge.guard);
    add(edge.effect);
  }

  std::vector<Term> variables(const Context& ctx) const {
    std::vector<Term> roots = conditions;
    for (const auto& [variable, value] : assignments) roots.insert(roots.end(), {variable, value});
    return variables_of(ctx, roots);
  }
};

}  // namespace

Footprints::Footprints(const Context& ctx, const TimedNetwork& network) : ctx_(ctx) {
  for (std::uint32_t id = 0; id < network.processes.size(); ++id) {
    const TimedNetwork::Process& process = network.processes[id];
    NetworkCode code;
    code.assignments.push_back({process.location, process.location});
    for (const TimedNetwork::Location& location : process.locations) code.add(location.invariant);
    for (const TimedNetwork::Edge& edge : process.edges) code.add(edge);
    for (const Term variable : code.variables(ctx)) uses_[variable].processes.insert(id);
    for (const Update& assignment : code.assignments) uses_[assignment.variable].is_written = true;
  }
  NetworkCode query;
  query.add(network.query.bad);
  for (const Term variable : query.variables(ctx)) uses_[variable].is_queried = true;
  uses_.erase(network.fault);
  for (const TimedNetwork::Data& variable : network.data) {
    if (variable.temporary) uses_.erase(variable.term);
  }
}

bool Footprints::is_shared(Term variable) const {
  const auto found = uses_.find(variable);
  return found != uses_.end() && found->second.is_written &&
         (found->second.is_queried || found->second.processes.size() > 1);
}

bool Footprints::touches_shared(const TimedNetwork::Process& process, const TimedNetwork::Edge& edge) const {
  NetworkCode code;
  code.add(edge);
  code.add(process.locations[edge.source].invariant);
  code.add(process.locations[edge.target].invariant);
  return is_shared(process.location) ||
         std::ranges::any_of(code.variables(ctx_), [&](Term variable) { return is_shared(variable); });
}

}  // namespace hone::detail
