#include "hone/core/interpreter.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

namespace hone {
namespace {

class Execution {
 public:
  Execution(const Context& ctx, std::span<const Value> choices, Valuation& state)
      : ctx_(ctx), choices_(choices), state_(state) {}

  Fault run_whole(const Stmt& statement) {
    if (Fault fault = run(statement)) return fault;
    return choices_.empty() ? Fault() : "it has more choices than its statement makes";
  }

  Fault operator()(const Stmt::Assign& assign) {
    Value value = evaluate(assign.value);
    state_[assign.variable] = std::move(value);
    return {};
  }

  Fault operator()(const Stmt::Assume& assume) {
    return evaluate(assume.condition).is_true() ? Fault() : "an assumption does not hold";
  }

  Fault operator()(const Stmt::Havoc& havoc) {
    return take(ctx_.sort(havoc.variable), state_[havoc.variable]);
  }

  Fault operator()(const Stmt::Sequence& sequence) {
    for (const Stmt& part : sequence.parts) {
      if (Fault fault = run(part)) return fault;
    }
    return {};
  }

  Fault operator()(const Stmt::Choice& choice) {
    Value picked;
    if (Fault fault = take(Sort::integer(), picked)) return fault;
    const std::int64_t index = picked.number().to_int64().value_or(-1);
    if (index < 0 || index >= std::ssize(choice.branches)) return "it picks a branch that does not exist";
    return run(choice.branches[index]);
  }

  Fault operator()(const Stmt::If& branch) {
    return run(evaluate(branch.condition).is_true() ? branch.then : branch.otherwise);
  }

  Fault operator()(const Stmt::Loop& loop) {
    for (std::int64_t i = loop.from; i < loop.to; ++i) {
      state_[loop.counter] = i;
      if (Fault fault = run(loop.body)) return fault;
    }
    return {};
  }

  Fault operator()(const Stmt::While& loop) {
    while (evaluate(loop.condition).is_true()) {
      if (++rounds_ > Stmt::kMaxRounds)
        throw Unsupported(absl::StrCat("a loop of more than ", Stmt::kMaxRounds, " rounds"));
      if (Fault fault = run(loop.body)) return fault;
    }
    return {};
  }
  Fault operator()(const Relation& relation) {
    for (const Term local : relation.locals()) {
      if (Fault fault = take(ctx_.sort(local), state_[local])) return fault;
    }
    Evaluator before(ctx_, state_);
    if (!before.holds(relation.guard())) return "its guard does not hold";
    std::vector<Value> values;
    for (const Update& update : relation.updates()) values.push_back(before(update.value));
    for (const Term local : relation.locals()) state_.erase(local);
    for (std::size_t i = 0; i < values.size(); ++i)
      state_[relation.updates()[i].variable] = std::move(values[i]);
    return {};
  }

 private:
  Fault run(const Stmt& statement) { return statement.visit(*this); }
  Value evaluate(Term term) const { return Evaluator(ctx_, state_)(term); }

  Fault take(Sort sort, Value& into) {
    if (choices_.empty()) return "it has fewer choices than its statement makes";
    if (!choices_[0].has_sort(sort)) return "a choice is not of sort " + sort.to_string();
    into = choices_[0];
    choices_ = choices_.subspan(1);
    return {};
  }

  const Context& ctx_;
  std::span<const Value> choices_;
  Valuation& state_;
  std::uint64_t rounds_ = 0;
};

Term term_of(Term term) { return term; }
Term term_of(const Variable& variable) { return variable.term; }

Fault assign_all(const Context& ctx, const auto& variables, const std::vector<Value>& values,
                 Valuation& state) {
  if (values.size() != variables.size())
    return absl::StrCat(values.size(), " values are given for ", variables.size(), " variables");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Term variable = term_of(variables[i]);
    if (!values[i].has_sort(ctx.sort(variable)))
      return "the value of '" + ctx.name(variable) + "' is not of its sort";
    state[variable] = values[i];
  }
  return {};
}

std::string in_step(std::size_t index, const std::string& fault) {
  return absl::StrCat("step ", index + 1, ": ", fault);
}

struct Fact {
  std::optional<PredicateId> predicate;
  std::vector<Value> arguments;

  bool operator==(const Fact&) const = default;
};

Fault derive(const Context& ctx, const HornSystem& system, const HornSystem::Counterexample::Step& step,
             Valuation state, std::vector<Fact>& facts) {
  if (step.clause >= system.clauses.size()) return "there is no such clause";
  const HornSystem::Clause& clause = system.clauses[step.clause];
  if (Fault fault = assign_all(ctx, clause.variables, step.values, state)) return fault;
  Evaluator evaluate(ctx, state);
  const auto ground = [&](const HornSystem::Application& application) {
    Fact fact{application.predicate, {}};
    for (const Term argument : application.arguments) fact.arguments.push_back(evaluate(argument));
    return fact;
  };
  if (!evaluate.holds(clause.constraint)) return "the clause's constraint does not hold";
  if (step.premises.size() != clause.body.size()) return "it does not give one premise for each application";
  for (std::size_t i = 0; i < clause.body.size(); ++i) {
    if (step.premises[i] >= facts.size() || facts[step.premises[i]] != ground(clause.body[i])) {
      return "a premise is not derived by the earlier step that it names";
    }
  }
  facts.push_back(clause.head ? ground(*clause.head) : Fact());
  return {};
}

}  // namespace

Fault execute(const Context& ctx, const Stmt& statement, std::span<const Value> choices, Valuation& state) {
  return Execution(ctx, choices, state).run_whole(statement);
}

Fault replay(const Context& ctx, const Program& program, const Run& run, StateVisitor visit) {
  Valuation state;
  if (Fault fault = assign_all(ctx, program.variables, run.initial, state)) return fault;
  visit(0, state);
  LocationId at = program.initial;
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    const Run::Step& step = run.steps[i];
    if (step.edge >= program.edges.size() || program.edges[step.edge].source != at) {
      return in_step(i, "its edge does not leave '" + program.locations[at].name + "'");
    }
    const Program::Edge& edge = program.edges[step.edge];
    if (const Fault fault = execute(ctx, edge.statement, step.choices, state)) return in_step(i, *fault);
    at = edge.target;
    visit(i + 1, state);
  }
  if (!program.locations[at].error)
    return "the run ends at '" + program.locations[at].name + "', which is no error location";
  return {};
}

Fault replay(const Context& ctx, const TransitionSystem& system, const Run& run, StateVisitor visit) {
  Valuation state;
  const auto holds = [&](Term formula) { return Evaluator(ctx, state).holds(formula); };
  if (Fault fault = assign_all(ctx, system.variables, run.initial, state)) return fault;
  if (!holds(system.init) || !holds(system.constraint)) return "the first state is not initial";
  visit(0, state);
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    const Run::Step& step = run.steps[i];
    if (step.edge >= system.transitions.size()) return in_step(i, "there is no such transition");
    if (const Fault fault = execute(ctx, system.transitions[step.edge].statement, step.choices, state))
      return in_step(i, *fault);
    if (!holds(system.constraint)) return in_step(i, "it breaks the system's constraint");
    visit(i + 1, state);
  }
  return holds(system.bad) ? Fault() : "the last state does not violate the property";
}

Fault replay(const Context& ctx, const HornSystem& system, const HornSystem::Counterexample& derivation,
             FactVisitor visit) {
  Valuation constants;
  if (Fault fault = assign_all(ctx, system.constants, derivation.constants, constants)) return fault;
  std::vector<Fact> facts;
  for (std::size_t i = 0; i < derivation.steps.size(); ++i) {
    if (const Fault fault = derive(ctx, system, derivation.steps[i], constants, facts))
      return in_step(i, *fault);
    visit(i, facts.back().arguments);
  }
  return facts.empty() || facts.back().predicate ? "the last step does not derive false" : Fault();
}

}  // namespace hone
