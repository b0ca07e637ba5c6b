#include "hone/checkers/testing/detail/exhaustive.h"

#include <algorithm>
#include <set>

#include "hone/checkers/testing/detail/random_program.h"

namespace hone::detail {
namespace {

using States = std::vector<Valuation>;

std::vector<Value> values_of(Sort sort) {
  if (!sort.is_int()) return Value::all(sort);
  std::vector<Value> values;
  for (std::int64_t number = kLeastInteger; number <= kGreatestInteger; ++number) values.emplace_back(number);
  return values;
}

States with_each_value(const Context& ctx, const States& states, Term variable) {
  States result;
  for (const Valuation& state : states) {
    for (const Value& value : values_of(ctx.sort(variable))) result.emplace_back(state)[variable] = value;
  }
  return result;
}

void merge(States& into, const States& more) {
  for (const Valuation& state : more) {
    if (std::ranges::count(into, state) == 0) into.push_back(state);
  }
}

States after(const Context& ctx, const Stmt& statement, const States& states) {
  States result;
  for (const Valuation& state : states) merge(result, all_successors(ctx, statement, state));
  return result;
}

States after_relation(const Context& ctx, const Relation& relation, const Valuation& state) {
  States extended{state};
  for (const Term local : relation.locals()) extended = with_each_value(ctx, extended, local);
  States result;
  for (const Valuation& values : extended) {
    Evaluator evaluate(ctx, values);
    if (!evaluate.holds(relation.guard())) continue;
    Valuation next = state;
    for (const Update& update : relation.updates()) next[update.variable] = evaluate(update.value);
    merge(result, {next});
  }
  return result;
}

}  // namespace

States all_states(const Context& ctx, const Program& program) {
  States states(1);
  for (const Variable& variable : program.variables) states = with_each_value(ctx, states, variable.term);
  return states;
}

States all_successors(const Context& ctx, const Stmt& statement, const Valuation& state) {
  Evaluator evaluate(ctx, state);
  States states{state};
  statement.visit(Overloaded{
      [&](const Stmt::Assign& assign) { states[0][assign.variable] = evaluate(assign.value); },
      [&](const Stmt::Assume& assume) { states.resize(evaluate.holds(assume.condition) ? 1 : 0); },
      [&](const Stmt::Havoc& havoc) { states = with_each_value(ctx, states, havoc.variable); },
      [&](const Stmt::Sequence& sequence) {
        for (const Stmt& part : sequence.parts) states = after(ctx, part, states);
      },
      [&](const Stmt::Choice& choice) {
        states.clear();
        for (const Stmt& branch : choice.branches) merge(states, all_successors(ctx, branch, state));
      },
      [&](const Stmt::If& branch) {
        states =
            all_successors(ctx, evaluate.holds(branch.condition) ? branch.then : branch.otherwise, state);
      },
      [&](const Stmt::Loop& loop) {
        for (std::int64_t i = loop.from; i < loop.to; ++i) {
          for (Valuation& values : states) values[loop.counter] = i;
          states = after(ctx, loop.body, states);
        }
      },
      [](const Stmt::While& /*loop*/) { throw std::invalid_argument("no random program has a while loop"); },
      [&](const Relation& relation) { states = after_relation(ctx, relation, state); }});
  return states;
}

bool can_reach_error(const Context& ctx, const Program& program) {
  std::vector<std::pair<LocationId, Valuation>> open;
  for (Valuation& state : all_states(ctx, program)) open.emplace_back(program.initial, std::move(state));
  std::set<std::pair<LocationId, std::map<Term, Value>>> seen;
  while (!open.empty()) {
    const auto [location, state] = open.back();
    open.pop_back();
    if (program.locations[location].error) return true;
    if (!seen.emplace(location, std::map<Term, Value>(state.begin(), state.end())).second) continue;
    for (const Program::Edge& edge : program.edges) {
      if (edge.source != location) continue;
      for (Valuation& next : all_successors(ctx, edge.statement, state))
        open.emplace_back(edge.target, std::move(next));
    }
  }
  return false;
}

}  // namespace hone::detail
