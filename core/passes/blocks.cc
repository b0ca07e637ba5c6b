#include "hone/core/passes/blocks.h"

#include <memory>

#include "hone/core/encoding.h"
#include "hone/core/interpreter.h"
#include "hone/core/passes/detail/complete_invariant.h"
#include "hone/core/specialise.h"

namespace hone {
namespace {

struct SimplifiedBlock {
  Block block;
  Specialised simplified;
};

Run lift_run(const Context& ctx, const std::vector<Variable>& variables,
             const std::vector<SimplifiedBlock>& blocks, const Run& run, const Budget& budget) {
  Run lifted{run.initial, {}};
  Valuation state;
  for (std::size_t i = 0; i < variables.size(); ++i) state[variables[i].term] = run.initial.at(i);
  for (const Run::Step& step : run.steps) {
    budget.poll();
    const auto& [block, simplified] = blocks.at(step.edge);
    const auto locals = simplified.relation.locals();
    Valuation values = state;
    for (std::size_t i = 0; i < locals.size(); ++i) values[locals[i]] = step.choices.at(i);
    simplified.restore(ctx, values);
    for (Run::Step& original : block.steps(ctx, values)) lifted.steps.push_back(std::move(original));
    // A run that goes wrong here is cut short, and so is rejected when it is replayed.
    if (execute(ctx, simplified.relation, step.choices, state)) break;
  }
  return lifted;
}

/// A loop whose edges turned out impossible has a head that is no cut point any more.
bool is_given_at(const Program::Invariant& found, const Program::Invariant& heads) {
  return std::ranges::all_of(
      heads.at, [&](const auto& head) { return head.second.is_true() || found.at.contains(head.first); });
}

Program::Invariant at_loop_heads(Program::Invariant defaults, const Program::Invariant& found) {
  for (auto& [location, formula] : defaults.at) {
    if (formula.is_false()) formula = found.at.at(location);
  }
  defaults.induction = found.induction;
  return defaults;
}

}  // namespace

const Relation& relation_of(const Program::Edge& edge) {
  const Relation* relation = edge.statement.as_relation();
  if (relation == nullptr) throw std::invalid_argument("the result of to_blocks is needed");
  return *relation;
}

Transformed<Program, Program> to_blocks(Context& ctx, const Program& program, Encoding encoding,
                                        const Budget& budget) {
  std::vector<bool> cut_points = encoding == Encoding::LargeBlock
                                     ? loop_heads(control_flow(program), program.initial)
                                     : std::vector<bool>(program.locations.size(), true);
  const std::vector<bool> is_head = cut_points;
  cut_points[program.initial] = true;
  const auto regions = Regions::cut_at(program, std::move(cut_points));
  if (!regions) throw std::logic_error("loop heads left a cycle uncut");
  const auto distances = distances_to_error(program);
  const auto outgoing = program.outgoing();

  Program result{program.variables, program.locations, {}, program.initial};
  auto blocks = std::make_shared<std::vector<SimplifiedBlock>>();
  const auto add = [&](Block block, Position origin) {
    if (distances[block.target()] == kUnreachable) return;
    Specialised simplified = specialise(ctx, block.relation());
    if (simplified.relation.guard().is_false()) return;
    result.add_edge(block.source(), block.target(), simplified.relation, origin);
    blocks->push_back({std::move(block), std::move(simplified)});
  };
  // The loop heads: true where no error can follow, and false where the engine has to say what holds.
  Program::Invariant defaults;
  for (const LocationId source : regions->order()) {
    if (!regions->is_cut_point(source) || program.locations[source].error) continue;
    const bool harmless = distances[source] == kUnreachable;
    if (is_head[source]) defaults.at[source] = Term::truth(harmless);
    if (harmless) continue;
    if (encoding == Encoding::LargeBlock) {
      for (Block& block : regions->blocks_from(ctx, source, budget))
        add(std::move(block), program.locations[source].origin);
    } else {
      for (const EdgeId edge : outgoing[source])
        add(Block(ctx, program, edge, budget), program.edges[edge].origin);
    }
  }
  return {result,
          {[&ctx, &budget, variables = program.variables, blocks](const Run& run) {
             return lift_run(ctx, variables, *blocks, run, budget);
           },
           [&ctx, &budget, defaults, made = result](const Program::Invariant& found,
                                                    const Interpolate& interpolate) {
             return at_loop_heads(defaults, is_given_at(found, defaults)
                                                ? found
                                                : complete_invariant(ctx, made, found, interpolate, budget));
           }}};
}

Transformed<Program, Program> assume_invariant(Context& ctx, const Program& blocks,
                                               const Program::Invariant& known) {
  Transformed<Program, Program> result = unchanged(blocks);
  for (Program::Edge& edge : result.form.edges) {
    const Relation step = relation_of(edge);
    edge.statement = Relation(ctx.all({known.at.at(edge.source), step.guard()}),
                              {step.updates().begin(), step.updates().end()},
                              {step.locals().begin(), step.locals().end()});
  }
  result.lift.invariant = [&ctx, known](Program::Invariant found, const Interpolate& /*interpolate*/) {
    for (auto& [location, formula] : found.at) formula = ctx.all({known.at.at(location), formula});
    return found;
  };
  return result;
}

}  // namespace hone
