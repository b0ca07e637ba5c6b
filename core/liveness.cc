#include "hone/core/liveness.h"

#include <algorithm>
#include <set>

#include "hone/core/statement_uses.h"
namespace hone {

bool has_accepting_edges(const Program& program) {
  return std::ranges::any_of(program.edges, &Program::Edge::accepting);
}

bool has_accepting_clauses(const HornSystem& system) {
  return std::ranges::any_of(system.clauses, &HornSystem::Clause::is_accepting);
}

Program count_acceptances(const Program& program, std::uint32_t most) {
  if (!has_accepting_edges(program)) return program;
  constexpr std::uint64_t largest = 2'000'000;
  if ((most + std::uint64_t{1}) * (program.locations.size() + program.edges.size()) > largest)
    throw Unsupported("counting to " + std::to_string(most) + " accepting steps");
  const auto size = static_cast<LocationId>(program.locations.size());
  Program counting{program.variables, {}, {}, program.initial};
  for (std::uint32_t count = 0; count <= most; ++count) {
    for (Program::Location location : program.locations) {
      location.name += " #" + std::to_string(count);
      counting.locations.push_back(std::move(location));
    }
    for (Program::Edge edge : program.edges) {
      edge.source += count * size;
      edge.target = std::min(edge.target + (count + (std::exchange(edge.accepting, false) ? 1 : 0)) * size,
                             (most + 1) * size);
      counting.edges.push_back(std::move(edge));
    }
  }
  counting.add_error_location("too many accepting steps");
  return counting;
}

std::vector<Term> steering_variables(const Context& ctx, const Program& program,
                                     std::span<const EdgeId> edges) {
  detail::StatementUses uses;
  for (const EdgeId edge : std::set(edges.begin(), edges.end())) uses.add(program.edges[edge].statement);
  TermMap<std::vector<Term>> values;
  for (const auto& [variable, value] : uses.assignments) values[variable].push_back(value);
  TermSet reached;
  for (std::vector<Term>& open = uses.conditions; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (!reached.insert(term).second) continue;
    std::ranges::copy(ctx.is_variable(term) ? values[term] : ctx.arguments(term), std::back_inserter(open));
  }
  std::vector<Term> variables;
  for (const Variable& variable : program.variables) {
    if (reached.contains(variable.term)) variables.push_back(variable.term);
  }
  return variables;
}

}  // namespace hone
