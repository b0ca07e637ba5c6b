#include "hone/analysis/engines/nets/counter_system.h"

#include "hone/core/diagnostics.h"
#include "hone/core/linear.h"

namespace hone::nets {
namespace {

void require_of_net(bool holds) {
  if (!holds) throw Unsupported("a model that is no Petri net, for an engine on nets");
}

}  // namespace

std::int64_t token_count(const Number& number) {
  if (!number.is_integer() || number.abs() > INT32_MAX)
    throw Unsupported("a number past 32 bits, for an engine on nets");
  return number.to_int64().value_or(0);
}

CounterSystem::CounterSystem(Context& ctx, const TransitionSystem& system) {
  const std::vector<Term> starts = system.init.is_true() ? std::vector<Term>() : conjuncts(ctx, system.init);
  require_of_net(system.constraint.is_true() && starts.size() == system.variables.size());
  for (const Variable& variable : system.variables) {
    const Term start = starts[places.size()];
    require_of_net(ctx.sort(variable.term).is_int() && ctx.op(start) == Op::Eq &&
                   ctx.argument(start, 0) == variable.term && ctx.is_constant(ctx.argument(start, 1)));
    numbers.emplace(variable.term, places.size());
    places.push_back(variable.term);
    initial.push_back(token_count(ctx.value(ctx.argument(start, 1)).number()));
  }
  for (const TransitionSystem::Transition& given : system.transitions) {
    const Relation* step = given.statement.as_relation();
    require_of_net(step != nullptr && step->locals().empty());
    Transition& transition = transitions.emplace_back(Transition{step->guard()});
    for (const auto& [variable, value] : step->updates()) {
      const LinearSum sum = LinearSum::of(ctx, value);
      require_of_net(sum.coefficients.empty() ||
                     (sum.coefficients.size() == 1 && sum.coefficient(variable) == 1));
      transition.changes.push_back(
          {numbers.at(variable), token_count(sum.constant), sum.coefficients.empty()});
    }
  }
}

Run CounterSystem::run_of(const Firings& firings) const {
  Run run{initial_values(), {}};
  for (const std::uint32_t transition : firings) run.steps.push_back({transition, {}});
  return run;
}

}  // namespace hone::nets
