#include "hone/analysis/engines/symex/model.h"

#include <algorithm>

namespace hone::symex {
namespace {

constexpr Id kNotEvaluated = UINT32_MAX;

}  // namespace

Model::Model(const Dag& dag, std::span<const Id> unknowns, Guess guess)
    : dag_(&dag), values_(dag.size(), kNotEvaluated) {
  const auto guessed = [&](Id node) { return guess(node, constants_); };
  for (const Id node : unknowns) {
    if (dag[node].kind == Dag::Kind::Symbol) values_[node] = guessed(node);
    if (dag[node].kind == Dag::Kind::Read)
      arrays_[dag[node].detail].emplace(guessed(dag.argument(node, 0)), guessed(node));
  }
}

Id Model::evaluate(Id node) {
  values_.resize(dag_->size(), kNotEvaluated);
  post_order(
      *dag_, node, [&](Id id) { return values_[id] != kNotEvaluated; },
      [&](Id id) { values_[id] = compute(id); });
  return values_[node];
}

Id Model::compute(Id node) {
  const Dag::Node& shape = (*dag_)[node];
  std::array<Id, 3> arguments{};
  for (std::size_t i = 0; i < shape.arity; ++i) arguments.at(i) = values_[shape.arguments.at(i)];
  switch (shape.kind) {
    case Dag::Kind::Constant:
      return shape.width <= kWordBits ? constants_.constant(shape.width, shape.low)
                                      : constants_.big_constant(shape.width, dag_->number(node));
    case Dag::Kind::Symbol: return constants_.constant(shape.width, 0);
    case Dag::Kind::Read:
      return arrays_[shape.detail]
          .try_emplace(arguments[0], constants_.constant(shape.width, 0))
          .first->second;
    case Dag::Kind::Cases: {
      const std::span<const Case> cases = dag_->cases(node);
      const auto found =
          std::ranges::find(cases, kYes, [&](const Case& each) { return values_[each.condition]; });
      return compute((found == cases.end() ? cases[0] : *found).value);
    }
    case Dag::Kind::Operator: break;
  }
  return constants_.apply_like(*dag_, node, std::span(arguments).first(shape.arity));
}

Value Model::value(Sort sort, std::optional<Ref> unknown) {
  Value result = Value::zero(sort);
  if (!unknown) return result;
  if (!sort.is_array()) return number(*unknown);
  for (const auto& [index, element] : arrays_[*unknown]) {
    const Number bits = constants_.number(element);
    result = result.store(sort, constants_.number(index),
                          sort.element().is_float() ? Float(sort.element(), bits).bits() : bits);
  }
  return result;
}

std::optional<Run> Model::failing_run(const Context& ctx, const Program& program,
                                      const Execution& execution) {
  const auto failure = std::ranges::find_if(
      execution.failures(), [&](const Execution::Failure& each) { return holds(each.happens); });
  if (failure == execution.failures().end()) return std::nullopt;
  Run run;
  for (std::uint32_t i = 0; i < program.variables.size(); ++i)
    run.initial.push_back(value(ctx.sort(program.variables[i].term), execution.initial(i)));
  std::uint32_t start = 0;
  for (std::size_t i = 0; i <= failure->step; ++i) {
    const auto [id, decided, end] = execution.taken()[i];
    const auto choices = execution.choices().subspan(start, end - start);
    start = end;
    const Program::Edge& edge = program.edges[id];
    if (i < failure->step && (program.locations[edge.target].error || !holds(decided))) continue;
    Run::Step& step = run.steps.emplace_back(Run::Step{id, {}});
    auto next = choices.begin();
    for (const Term local : edge.statement.as_relation()->locals()) {
      const bool is_chosen = next != choices.end() && next->local == local;
      step.choices.push_back(
          value(ctx.sort(local), is_chosen ? std::optional((next++)->value) : std::nullopt));
    }
  }
  return run;
}

}  // namespace hone::symex
