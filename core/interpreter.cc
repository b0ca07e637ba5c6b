#include "hone/core/interpreter.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/detail/stepper.h"
#include "hone/core/expansion.h"
#include "hone/core/liveness.h"
#include "hone/core/tape.h"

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

Fault check_values(const Context& ctx, const auto& variables, std::span<const Value> values) {
  if (values.size() != variables.size())
    return absl::StrCat(values.size(), " values are given for ", variables.size(), " variables");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Term variable = term_of(variables[i]);
    if (!values[i].has_sort(ctx.sort(variable)))
      return "the value of '" + ctx.name(variable) + "' is not of its sort";
  }
  return {};
}

Fault assign_all(const Context& ctx, std::span<const Variable> variables, std::span<const Value> values,
                 Valuation& state) {
  if (Fault fault = check_values(ctx, variables, values)) return fault;
  for (std::size_t i = 0; i < values.size(); ++i) state[variables[i].term] = values[i];
  return {};
}

/// Checks the steps of a derivation, and keeps the fact that each written step derived last.
class Deriver {
 public:
  Deriver(const Context& ctx, const HornSystem& system, const HornSystem::Counterexample& derivation)
      : ctx_(ctx), system_(system), derivation_(derivation), tapes_(system.clauses.size()) {}

  Fault derive(const detail::ExpandedStep& step) {
    const auto& [id, written_values, premises] = derivation_.steps[step.written];
    if (id >= system_.clauses.size()) return "there is no such clause";
    const HornSystem::Clause& clause = system_.clauses[id];
    if (Fault fault = check_values(ctx_, clause.variables, step.values)) return fault;
    detail::Tape& tape = tape_of(id);
    for (std::size_t i = 0; i < step.values.size(); ++i) tape.input(i) = step.values[i];
    tape.run();
    if (!tape.output(0).is_true()) return "the clause's constraint does not hold";
    if (premises.size() != clause.body.size()) return "it does not give one premise for each application";

    const bool repeated = step.written < facts_.size();
    std::size_t output = 1;
    for (std::size_t i = 0; i < premises.size(); ++i) {
      if (!is_derived(clause.body[i].predicate, repeated ? step.before : premises[i], tape, output))
        return "a premise is not derived by the earlier step that it names";
    }
    Fact& fact = repeated ? facts_[step.written] : facts_.emplace_back();
    if (!clause.head) return {};
    fact.predicate = clause.head->predicate;
    fact.arguments.resize(clause.head->arguments.size());
    for (Value& argument : fact.arguments) argument = tape.output(output++);
    return {};
  }

  std::span<const Value> arguments(std::size_t written) const { return facts_[written].arguments; }
  bool derived_false() const { return !facts_.empty() && !facts_.back().predicate; }

 private:
  struct Fact {
    std::optional<PredicateId> predicate;
    std::vector<Value> arguments;
  };

  bool is_derived(PredicateId predicate, std::size_t step, const detail::Tape& tape,
                  std::size_t& output) const {
    return step < facts_.size() && facts_[step].predicate == predicate &&
           std::ranges::all_of(
               facts_[step].arguments, [&](const Value& value) { return value == tape.output(output++); });
  }

  /// From the clause's variables to its constraint, and the arguments of its body and head.
  detail::Tape& tape_of(std::uint32_t id) {
    std::optional<detail::Tape>& known = tapes_[id];
    if (known) return *known;
    const HornSystem::Clause& clause = system_.clauses[id];
    std::vector<Term> inputs = clause.variables;
    for (const Variable& constant : system_.constants) inputs.push_back(constant.term);
    std::vector<Term> outputs{clause.constraint};
    for (const auto& premise : clause.body) std::ranges::copy(premise.arguments, std::back_inserter(outputs));
    if (clause.head) std::ranges::copy(clause.head->arguments, std::back_inserter(outputs));
    detail::Tape& tape = known.emplace(ctx_, inputs, outputs);
    for (std::size_t i = 0; i < derivation_.constants.size(); ++i)
      tape.input(clause.variables.size() + i) = derivation_.constants[i];
    return tape;
  }

  const Context& ctx_;
  const HornSystem& system_;
  const HornSystem::Counterexample& derivation_;
  std::vector<std::optional<detail::Tape>> tapes_;
  std::vector<Fact> facts_;
};

Fault for_each_step(const Run& run, absl::FunctionRef<Fault(const detail::ExpandedStep&)> visit,
                    const detail::Leaper& leap = nullptr) {
  return detail::expand(
      run.steps.size(), run.repetitions, [&](std::size_t i) { return std::span(run.steps[i].choices); },
      visit, leap);
}

/// For a run that has been replayed, with its states before and after the loop.
Fault check_loop(const Context& ctx, const Program& program, const Run& run, const Valuation& before,
                 const Valuation& after) {
  if (*run.loop_from >= run.steps.size() || !run.repetitions.empty())
    return "the loop is empty, or the lasso has repetitions";
  std::vector<EdgeId> loop;
  for (const Run::Step& step : std::span(run.steps).subspan(*run.loop_from)) loop.push_back(step.edge);
  if (program.edges[loop.front()].source != program.edges[loop.back()].target)
    return "the loop does not end at the location where it began";
  if (std::ranges::none_of(loop, [&](EdgeId edge) { return program.edges[edge].accepting; }))
    return "the loop has no accepting step";
  if (run.recurrent_set) {
    const auto is_known = [&](Term variable) {
      return std::ranges::count(program.variables, variable, &Variable::term) > 0;
    };
    if (!ctx.sort(*run.recurrent_set).is_bool() ||
        !std::ranges::all_of(variables_of(ctx, *run.recurrent_set), is_known))
      return "the recurrent set is no formula about a state";
    return Evaluator(ctx, before).holds(*run.recurrent_set) ? Fault()
                                                            : "the loop does not start in its recurrent set";
  }
  for (const Term variable : steering_variables(ctx, program, loop)) {
    if (before.at(variable) != after.at(variable))
      return "the loop does not give back the value of '" + ctx.name(variable) + "'";
  }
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
  detail::Stepper stepper(ctx, program.edges.size());
  Valuation before_loop;
  const auto take = [&](const detail::ExpandedStep& step) -> Fault {
    if (run.loop_from == step.index) before_loop = state;
    const EdgeId id = run.steps[step.written].edge;
    if (id >= program.edges.size() || program.edges[id].source != at)
      return "its edge does not leave '" + program.locations[at].name + "'";
    if (Fault fault = stepper.take(id, program.edges[id].statement, step.values, state)) return fault;
    at = program.edges[id].target;
    visit(step.index + 1, state);
    return {};
  };
  // The round has just been taken, so its edges follow each other.
  const auto leap = [&](std::size_t first, std::span<const std::vector<detail::Line>> choices,
                        std::uint64_t most) {
    std::vector<detail::RoundStep> round;
    for (std::size_t i = 0; i < choices.size(); ++i)
      round.push_back({&program.edges[run.steps[first + i].edge].statement, choices[i]});
    return program.edges[run.steps[first].edge].source == at ? detail::leap(ctx, round, state, most) : 0;
  };
  if (Fault fault = for_each_step(run, take, leap)) return fault;
  if (run.loop_from) return check_loop(ctx, program, run, before_loop, state);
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
  detail::Stepper stepper(ctx, system.transitions.size());
  const auto take = [&](const detail::ExpandedStep& step) -> Fault {
    const std::uint32_t id = run.steps[step.written].edge;
    if (id >= system.transitions.size()) return "there is no such transition";
    if (Fault fault = stepper.take(id, system.transitions[id].statement, step.values, state)) return fault;
    if (!holds(system.constraint)) return "it breaks the system's constraint";
    visit(step.index + 1, state);
    return {};
  };
  if (Fault fault = for_each_step(run, take)) return fault;
  return holds(system.bad) ? Fault() : "the last state does not violate the property";
}

Fault replay(const Context& ctx, const HornSystem& system, const HornSystem::Counterexample& derivation,
             FactVisitor visit) {
  if (Fault fault = check_values(ctx, system.constants, derivation.constants)) return fault;
  Deriver deriver(ctx, system, derivation);
  const auto values_of = [&](std::size_t i) { return std::span(derivation.steps[i].values); };
  const auto take = [&](const detail::ExpandedStep& step) {
    Fault fault = deriver.derive(step);
    if (!fault) visit(step.index, deriver.arguments(step.written));
    return fault;
  };
  if (Fault fault = detail::expand(derivation.steps.size(), derivation.repetitions, values_of, take))
    return fault;
  return deriver.derived_false() ? Fault() : "the last step does not derive false";
}

}  // namespace hone
