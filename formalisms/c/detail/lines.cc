#include "hone/formalisms/c/detail/lines.h"

#include "hone/core/passes/blocks.h"

namespace hone::c::detail {
namespace {

SourceLine line_at(const ir::Unit& unit, ir::Where where) {
  return {unit.files.at(where.file).path, where.line};
}

void mark_lines(const Lowered& lowered, EdgeId edge, absl::FunctionRef<void(const SourceLine&)> mark) {
  const Lowered::Step& step = lowered.steps[edge];
  if (step.edge != nullptr && step.edge->instruction.kind == ir::Instruction::Kind::Line)
    mark(line_at(*lowered.unit, step.where));
}

}  // namespace

std::set<SourceLine> lines_of_code(const ir::Unit& unit) {
  std::set<SourceLine> lines;
  for (const ir::Function& function : unit.functions) {
    for (const ir::Where where : function.statements) lines.insert(line_at(unit, where));
  }
  return lines;
}

std::set<SourceLine> lines_on(const Lowered& lowered, const Run& run) {
  std::set<SourceLine> lines;
  for (const Run::Step& step : run.steps)
    mark_lines(lowered, step.edge, [&](const SourceLine& line) { lines.insert(line); });
  return lines;
}

Lowered reaching(Context& ctx, Lowered lowered, const std::set<SourceLine>& lines, bool goes_on) {
  Program& program = lowered.program;
  const Term has_come = program.add_variable(ctx, "@reached", Sort::boolean());
  lowered.cells.emplace_back();
  const LocationId goal = program.add_error_location("goal");
  const auto set_flag = [&](Program::Edge& edge, Term value) {
    const Relation step = relation_of(edge);
    std::vector<Update> updates(step.updates().begin(), step.updates().end());
    updates.push_back({has_come, value});
    edge.statement = Relation(step.guard(), std::move(updates), {step.locals().begin(), step.locals().end()});
  };
  for (EdgeId id = 0; id < lowered.steps.size(); ++id) {
    Program::Edge& edge = program.edges[id];
    if (edge.source == program.initial) set_flag(edge, kFalse);
    mark_lines(lowered, id, [&](const SourceLine& line) {
      if (lines.contains(line)) goes_on ? set_flag(edge, kTrue) : void(edge.target = goal);
    });
  }
  const std::vector<std::vector<EdgeId>> outgoing = program.outgoing();
  for (LocationId location = 0; location < goal; ++location) {
    program.locations[location].error = location == lowered.unsupported && !goes_on;
    if (!goes_on || !outgoing[location].empty()) continue;
    program.add_edge(location, goal, Relation(has_come));
    lowered.steps.emplace_back();
  }
  return lowered;
}

}  // namespace hone::c::detail
