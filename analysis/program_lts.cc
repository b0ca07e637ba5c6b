#include "hone/analysis/program_lts.h"

#include <stdexcept>

#include "hone/core/passes/blocks.h"

namespace hone {

ProgramLts::ProgramLts(Program program) : program_(std::move(program)), actions_(program_.locations.size()) {
  for (EdgeId id = 0; id < program_.edges.size(); ++id) {
    const Program::Edge& edge = program_.edges[id];
    actions_[edge.source].push_back({relation_of(edge), id});
  }
}

void ProgramLts::moves(LocationId location, MoveSink<Action> out) const {
  for (const Action& action : actions_[location]) out(action, program_.edges[action.edge].target);
}

Run ProgramLts::to_run(const Context& ctx, const Execution<Action>& execution) const {
  Run run;
  Evaluator initial = Evaluator::with_zeros(ctx, execution.initial);
  for (const Variable& variable : program_.variables) run.initial.push_back(initial(variable.term));
  for (const auto& step : execution.steps) run.steps.push_back({step.action.edge, step.choices});
  return run;
}

}  // namespace hone
