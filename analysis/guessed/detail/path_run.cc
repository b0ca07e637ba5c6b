#include "hone/analysis/guessed/detail/path_run.h"

#include "hone/core/encoding.h"
#include "hone/core/simplifier.h"

namespace hone::detail {

std::optional<Run> run_along(Backend& backend, const Program& program, std::span<const EdgeId> path) {
  Context& ctx = backend.ctx();
  struct Use {
    Block block;
    std::vector<Term> reads;
  };
  std::map<EdgeId, Use> uses;
  TermMap<Term> state;
  for (const Variable& variable : program.variables) state[variable.term] = variable.term;
  std::vector<TermMap<Term>> inputs;
  std::vector<Term> guards;
  for (const EdgeId edge : path) {
    backend.budget().poll();
    if (!uses.contains(edge)) {
      Block block(ctx, program, edge, backend.budget());
      std::vector<Term> terms = block.branch_conditions();
      std::ranges::copy(block.relation().terms(), std::back_inserter(terms));
      uses.emplace(edge, Use{std::move(block), variables_of(ctx, terms)});
    }
    const auto& [block, reads] = uses.at(edge);
    TermMap<Term>& own = inputs.emplace_back();
    for (const Term read : reads)
      own[read] = state.contains(read) ? state.at(read) : ctx.variable(ctx.name(read), ctx.sort(read));
    Simplifier before(ctx, own);
    guards.push_back(before(block.relation().guard()));
    for (const Update& update : block.relation().updates()) state[update.variable] = before(update.value);
  }

  const auto solver = backend.make_solver();
  solver->add(ctx.all(conjuncts(ctx, ctx.all(guards))));
  constexpr Seconds patience(2);
  Answer answer = Answer::Unknown;
  backend.budget().within(patience, [&] { answer = solver->check(); });
  if (answer != Answer::Sat) return std::nullopt;
  Evaluator model = model_of(ctx, *solver);
  Run run;
  for (const Variable& variable : program.variables) run.initial.push_back(model(variable.term));
  for (std::size_t i = 0; i < path.size(); ++i) {
    const auto& [block, reads] = uses.at(path[i]);
    Valuation values;
    for (const Term read : reads) values[read] = model(inputs[i].at(read));
    run.steps.push_back(block.steps(ctx, values).at(0));
  }
  return run;
}

}  // namespace hone::detail
