#include "hone/analysis/detail/edge_paths.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "hone/core/expansion.h"

namespace hone::detail {
namespace {

/// All that the rest of a path depends on.
struct PathEnd {
  LocationId location = 0;
  LocationId loop_start = 0;
  bool has_accepted = false;

  auto operator<=>(const PathEnd&) const = default;
};

struct PathLink {
  PathEnd end;
  EdgeId edge = 0;
  std::size_t previous = 0;  ///< In the layer before.
};

}  // namespace

std::vector<Variable> with_variables_of_edges(const Context& ctx, const Program& program,
                                              std::vector<Variable> declared) {
  std::set<Term> others;
  absl::flat_hash_set<const void*> seen;
  for (const Program::Edge& edge : program.edges) {
    const Relation& relation = *edge.statement.as_relation();
    if (!seen.insert(relation.identity()).second) continue;
    std::vector<Term> terms = relation.terms();
    for (const Update& update : relation.updates()) terms.push_back(update.variable);
    for (const Term variable : variables_of(ctx, terms)) {
      if (std::ranges::count(relation.locals(), variable) == 0) others.insert(variable);
    }
  }
  for (const Variable& variable : declared) others.erase(variable.term);
  for (const Term variable : others) declared.push_back({variable});
  return declared;
}

bool have_same_terms(const Relation& relation, const Relation& other) {
  return relation.terms() == other.terms() && std::ranges::equal(relation.locals(), other.locals()) &&
         std::ranges::equal(relation.updates(), other.updates(), {}, &Update::variable, &Update::variable);
}

std::optional<std::vector<EdgeId>> violating_path(const Program& program, std::size_t length,
                                                  std::optional<std::size_t> loop_from,
                                                  absl::FunctionRef<bool(std::size_t, EdgeId)> fits) {
  const std::vector<std::vector<EdgeId>> outgoing = program.outgoing();
  std::vector<std::vector<PathLink>> layers(length + 1);
  layers[0].push_back({{program.initial}});
  for (std::size_t step = 0; step < length; ++step) {
    std::set<PathEnd> seen;
    for (std::size_t i = 0; i < layers[step].size(); ++i) {
      const PathEnd from = layers[step][i].end;
      for (const EdgeId edge : outgoing[from.location]) {
        const bool accepts = loop_from && step >= *loop_from && program.edges[edge].accepting;
        const PathEnd to{program.edges[edge].target, step == loop_from ? from.location : from.loop_start,
                         from.has_accepted || accepts};
        if (fits(step, edge) && seen.insert(to).second) layers[step + 1].push_back({to, edge, i});
      }
    }
  }
  const auto last = std::ranges::find_if(layers[length], [&](const PathLink& link) {
    return loop_from ? link.end.has_accepted && link.end.location == link.end.loop_start
                     : program.locations[link.end.location].error;
  });
  if (last == layers[length].end()) return std::nullopt;
  std::vector<EdgeId> path(length);
  const PathLink* link = &*last;
  for (std::size_t step = length; step-- > 0; link = &layers[step][link->previous]) path[step] = link->edge;
  return path;
}

std::vector<Run::Step> written_out(const Run& run) {
  constexpr std::size_t most_steps = 10'000'000;
  std::vector<Run::Step> steps;
  const Fault fault = expand(
      run.steps.size(), run.repetitions, [&](std::size_t i) { return std::span(run.steps[i].choices); },
      [&](const ExpandedStep& step) {
        if (step.index == most_steps) throw Unsupported("writing out a run of more than ten million steps");
        steps.push_back({run.steps[step.written].edge, {step.values.begin(), step.values.end()}});
        return Fault();
      });
  if (fault) throw std::invalid_argument("ill-formed run: " + *fault);
  return steps;
}

}  // namespace hone::detail
