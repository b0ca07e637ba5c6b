#include "hone/core/passes/liveness_to_safety.h"

#include <numeric>

#include "hone/core/liveness.h"

namespace hone {
namespace {

Run lasso_of(Run run, std::size_t variables, const std::vector<EdgeId>& origins, std::size_t edges) {
  if (!run.repetitions.empty()) throw Unsupported("a lasso with repetitions");
  run.initial.resize(variables);
  if (!run.steps.empty() && run.steps.back().edge >= origins.size()) {
    run.steps.pop_back();
    const auto saving =
        std::ranges::find_if(run.steps, [&](const Run::Step& step) { return step.edge >= edges; });
    run.loop_from = saving - run.steps.begin();
  }
  for (Run::Step& step : run.steps) step.edge = origins[step.edge];
  return run;
}

}  // namespace

// The run may save its state before an accepting edge. It then goes on in a copy of the program.
Transformed<Program, Program> liveness_to_safety(Context& ctx, const Program& program) {
  Program safety = program;
  std::vector<EdgeId> origins(program.edges.size());
  std::iota(origins.begin(), origins.end(), 0);
  std::vector<Update> saving;
  std::vector<Term> sames;
  for (const Term variable : steering_variables(ctx, program, origins)) {
    saving.push_back(
        {safety.add_variable(ctx, "@saved " + ctx.name(variable), ctx.sort(variable)), variable});
    sames.push_back(ctx.eq(saving.back().variable, variable));
  }
  std::map<LocationId, Term> heads;
  for (const Program::Edge& edge : program.edges) {
    if (edge.accepting) heads[edge.source];
  }
  std::vector<std::string> names;
  for (const auto& [head, number] : heads) names.push_back(program.locations[head].name);
  const Term place = safety.add_variable(ctx, "@saved location", ctx.enum_sort("@Head", names));
  for (std::int64_t next = 0; auto& [head, number] : heads) number = ctx.constant(ctx.sort(place), next++);

  const auto size = static_cast<LocationId>(program.locations.size());
  for (const Program::Location& location : program.locations)
    safety.add_location(location.name + " #again", location.origin);
  for (EdgeId id = 0; id < program.edges.size(); ++id) {
    const Program::Edge& edge = program.edges[id];
    safety.edges[id].accepting = false;
    safety.add_edge(size + edge.source, size + edge.target, edge.statement, edge.origin);
    origins.push_back(id);
    if (!edge.accepting) continue;
    const Stmt steps =
        Stmt::sequence({Relation(kTrue, saving), Stmt::assign(place, heads.at(edge.source)), edge.statement});
    safety.add_edge(edge.source, size + edge.target, steps, edge.origin);
    origins.push_back(id);
  }
  const LocationId closed = safety.add_error_location("@closed");
  for (const auto& [head, number] : heads)
    safety.add_edge(size + head, closed, Stmt::assume(ctx.all({ctx.eq(place, number), ctx.all(sames)})));
  return {std::move(safety),
          {[origins, variables = program.variables.size(), edges = program.edges.size()](const Run& run) {
             return lasso_of(run, variables, origins, edges);
           },
           [](const Program::Invariant& /*found*/, const Interpolate& /*interpolate*/) -> Program::Invariant {
             throw Unsupported("a proof that no state repeats, as a proof of liveness");
           }}};
}

Transformed<Program, Program> k_liveness(const Program& program, std::uint32_t most) {
  return {
      count_acceptances(program, most),
      {[](const Run& /*run*/) -> Run { throw Unsupported("a run with many accepting steps, as a lasso"); },
       [most](Program::Invariant found, const Interpolate& /*interpolate*/) {
         found.acceptances = most;
         return found;
       }}};
}

}  // namespace hone
