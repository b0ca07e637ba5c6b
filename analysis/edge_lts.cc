#include "hone/analysis/edge_lts.h"

#include "hone/core/interpreter.h"
#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

Program with_relations(Context& ctx, Program program, std::vector<Block>& blocks, const Budget& budget) {
  Simplifier simplify(ctx);
  for (EdgeId edge = 0; edge < program.edges.size(); ++edge) {
    const Relation& step = blocks.emplace_back(ctx, program, edge, budget).relation();
    std::vector<Update> updates;
    for (const auto& [variable, value] : step.updates()) updates.push_back({variable, simplify(value)});
    program.edges[edge].statement =
        Relation(simplify(step.guard()), std::move(updates), {step.locals().begin(), step.locals().end()});
  }
  return program;
}

}  // namespace

EdgeLts::EdgeLts(Context& ctx, const Program& program, const Budget& budget)
    : relations_(with_relations(ctx, program, blocks_, budget)) {}

Run EdgeLts::to_run(const Context& ctx, const Execution<Action>& execution) const {
  Run run = relations_.to_run(ctx, execution);
  Valuation state;
  for (std::size_t i = 0; i < run.initial.size(); ++i)
    state.emplace(relations().variables[i].term, run.initial[i]);
  for (Run::Step& step : run.steps) {
    const Block& block = blocks_[step.edge];
    Valuation values = state;
    for (std::size_t i = 0; i < step.choices.size(); ++i)
      values[block.relation().locals()[i]] = step.choices[i];
    execute(ctx, block.relation(), step.choices, state);
    step = block.steps(ctx, values).at(0);
  }
  return run;
}

}  // namespace hone::detail
