#include "hone/formalisms/c/detail/summaries.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/evaluator.h"
#include "hone/core/passes/blocks.h"

namespace hone::c::detail {
namespace {

using Application = HornSystem::Application;
using Derivation = HornSystem::Counterexample;
using VariableSet = std::set<Term>;

/// The program itself, or a procedure.
struct Routine {
  LocationId entry;
  std::vector<EdgeId> edges = {};  ///< A call is its entering edge.
  std::vector<Term> state = {};
  std::vector<Term> inputs = {};
  std::vector<Term> outputs = {};
};

/// Routine 0 is the program, and routine i + 1 is procedure i. For each routine in turn there is a clause
/// that starts it, and then one for each edge, with a second one for a call: that it fails inside. For
/// termination, a call has a third one, which alone starts its procedure.
class Routines {
 public:
  Routines(const Context& ctx, const Lowered& lowered) : lowered_(lowered), program_(lowered.program) {
    for (const Lowered::Call& call : lowered.calls) calls_.emplace(call.enter, &call);
    add(program_.initial);
    for (const Lowered::Procedure& procedure : lowered.procedures) add(procedure.entry);
    find_interfaces(ctx);
  }

  const std::vector<Routine>& all() const { return routines_; }
  const Lowered::Call* call(EdgeId edge) const { return calls_.contains(edge) ? calls_.at(edge) : nullptr; }
  LocationId target(EdgeId edge) const {
    return program_.edges[call(edge) != nullptr ? call(edge)->leave : edge].target;
  }

 private:
  void add(LocationId entry) {
    Routine& routine = routines_.emplace_back(Routine{entry});
    const auto outgoing = program_.outgoing();
    std::set<LocationId> seen{entry};
    for (std::vector<LocationId> open{entry}; !open.empty();) {
      const LocationId location = open.back();
      open.pop_back();
      for (const EdgeId edge : outgoing[location]) {
        if (calls_.contains(edge - 1)) continue;
        routine.edges.push_back(edge);
        if (seen.insert(target(edge)).second) open.push_back(target(edge));
      }
    }
  }

  /// What outlives a call, and that a procedure or those that it calls may use and change.
  void find_interfaces(const Context& ctx) {
    std::vector<VariableSet> used(routines_.size());
    std::vector<VariableSet> changed(routines_.size());
    VariableSet unshared(lowered_.stack.begin(), lowered_.stack.end());
    VariableSet transfers;
    for (const Lowered::Procedure& procedure : lowered_.procedures) {
      unshared.insert(procedure.locals.begin(), procedure.locals.end());
      transfers.insert(procedure.arguments.begin(), procedure.arguments.end());
      transfers.insert(procedure.results.begin(), procedure.results.end());
    }
    const auto is_shared = [&](Term variable) {
      return !unshared.contains(variable) && !transfers.contains(variable);
    };
    for (std::size_t before = 1, after = 0; std::exchange(before, after) != after;) {
      after = 0;
      for (std::size_t id = 1; id < routines_.size(); ++id) {
        for (const EdgeId edge : routines_[id].edges) note_use(ctx, edge, id, used, changed);
        after += used[id].size() + changed[id].size();
      }
    }
    for (const Variable& variable : program_.variables) {
      if (!unshared.contains(variable.term)) routines_[0].state.push_back(variable.term);
    }
    for (std::size_t id = 1; id < routines_.size(); ++id) {
      Routine& routine = routines_[id];
      const Lowered::Procedure& procedure = lowered_.procedures[id - 1];
      routine.inputs = procedure.arguments;
      routine.outputs = procedure.results;
      std::ranges::copy_if(used[id], std::back_inserter(routine.inputs), is_shared);
      std::ranges::copy_if(changed[id], std::back_inserter(routine.outputs), is_shared);
      routine.state = procedure.locals;
      std::ranges::copy(transfers, std::back_inserter(routine.state));
      std::ranges::copy_if(used[id], std::back_inserter(routine.state), is_shared);
    }
  }

  void note_use(const Context& ctx, EdgeId edge, std::size_t id, std::vector<VariableSet>& used,
                std::vector<VariableSet>& changed) const {
    if (const Lowered::Call* inner = call(edge)) {
      used[id].merge(VariableSet(used[inner->procedure + 1]));
      changed[id].merge(VariableSet(changed[inner->procedure + 1]));
      return;
    }
    const Relation& step = relation_of(program_.edges[edge]);
    std::ranges::copy_if(variables_of(ctx, step.terms()), std::inserter(used[id], used[id].end()),
                         [&](Term variable) { return std::ranges::count(step.locals(), variable) == 0; });
    for (const Update& update : step.updates()) {
      used[id].insert(update.variable);
      changed[id].insert(update.variable);
    }
  }

  const Lowered& lowered_;
  const Program& program_;
  std::map<EdgeId, const Lowered::Call*> calls_;
  std::vector<Routine> routines_;
};

std::vector<Term> joined(std::vector<Term> first, std::span<const Term> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class ClauseWriter {
 public:
  ClauseWriter(Context& ctx, const Lowered& lowered) : ctx_(ctx), lowered_(lowered), routines_(ctx, lowered) {
    for (const Routine& routine : routines_.all()) entered_with_.push_back(copies(routine.inputs, "@entry"));
  }

  HornSystem write(const Budget& budget) {
    for (std::size_t id = 0; id < routines_.all().size(); ++id) {
      const Routine& routine = routines_.all()[id];
      system_.clauses.push_back({routine.state,
                                 {},
                                 id != 0 && lowered_.is_for_termination ? kFalse : kTrue,
                                 {{predicate(id, routine.entry), joined(routine.state, routine.inputs)}}});
      for (const EdgeId edge : routine.edges) {
        budget.poll();
        add_edge(id, edge);
      }
    }
    return std::move(system_);
  }

 private:
  std::vector<Term> copies(std::span<const Term> variables, const char* ending) {
    std::vector<Term> result;
    for (const Term variable : variables)
      result.push_back(ctx_.variable(ctx_.name(variable) + ending, ctx_.sort(variable)));
    return result;
  }

  std::vector<Term> parameters(std::size_t id) const {
    return joined(routines_.all()[id].state, entered_with_[id]);
  }

  /// All error locations of a routine are one predicate.
  PredicateId predicate(std::size_t id, std::optional<LocationId> location) {
    if (location && lowered_.program.locations[*location].error) location.reset();
    const auto [place, added] = predicates_.try_emplace({id, location}, system_.predicates.size());
    if (!added) return place->second;
    const ir::FunctionId function =
        id == 0 ? 0 : lowered_.instances[lowered_.procedures[id - 1].instance].function;
    const std::string name =
        id == 0 ? "program" : absl::StrCat(lowered_.unit->functions[function].name, "#", id);
    system_.predicates.push_back(
        {location ? name + "@" + lowered_.program.locations[*location].name : name + "@failure",
         parameters(id), location ? lowered_.program.locations[*location].origin : Position()});
    return place->second;
  }

  void add(std::size_t id, EdgeId edge, std::optional<LocationId> target, const Relation& step,
           std::vector<Application> body) {
    const Program::Edge& original = lowered_.program.edges[edge];
    body.insert(body.begin(), {predicate(id, original.source), parameters(id)});
    HornSystem::Clause clause{joined({step.locals().begin(), step.locals().end()}, parameters(id)),
                              std::move(body),
                              step.guard(),
                              {},
                              original.origin,
                              original.accepting};
    if (id != 0 || (target && !lowered_.program.locations[*target].error)) {
      clause.head = {predicate(id, target), parameters(id)};
      std::ranges::transform(clause.head->arguments, clause.head->arguments.begin(), step.after(ctx_));
    }
    system_.clauses.push_back(std::move(clause));
  }

  void add_edge(std::size_t id, EdgeId edge) {
    const Lowered::Call* call = routines_.call(edge);
    if (call == nullptr) {
      add(id, edge, routines_.target(edge), relation_of(lowered_.program.edges[edge]), {});
      return;
    }
    const std::size_t inner = call->procedure + 1;
    const Routine& callee = routines_.all()[inner];
    const std::vector<Term> after = copies(callee.state, "@exit");
    std::vector<Update> updates;
    for (const Term output : callee.outputs)
      updates.push_back({output, after[std::ranges::find(callee.state, output) - callee.state.begin()]});
    const std::vector<Term> arguments = joined(after, callee.inputs);
    add(id, edge, routines_.target(edge), Relation(kTrue, std::move(updates), after),
        {{predicate(inner, lowered_.procedures[call->procedure].exit), arguments}});
    add(id, edge, std::nullopt, Relation(kTrue, {}, after), {{predicate(inner, std::nullopt), arguments}});
    if (!lowered_.is_for_termination) return;
    std::vector<Term> start = after;
    for (const Term input : callee.inputs)
      start[std::ranges::find(callee.state, input) - callee.state.begin()] = input;
    const Program::Edge& original = lowered_.program.edges[edge];
    system_.clauses.push_back({joined(after, parameters(id)),
                               {{predicate(id, original.source), parameters(id)}},
                               kTrue,
                               {{predicate(inner, callee.entry), joined(start, callee.inputs)}},
                               original.origin});
  }

  Context& ctx_;
  const Lowered& lowered_;
  Routines routines_;
  std::vector<std::vector<Term>> entered_with_;
  std::map<std::pair<std::size_t, std::optional<LocationId>>, PredicateId> predicates_;
  HornSystem system_;
};

/// What a clause stands for, in the order of `Routines`.
struct Meaning {
  enum class Kind : std::uint8_t { Start, Edge, Return, FailInside };
  Kind kind;
  std::uint32_t subject;  ///< A routine for `Start`, and else an edge.
};

std::vector<Meaning> meanings_of(const Routines& routines, bool calls_start) {
  std::vector<Meaning> meanings;
  for (std::uint32_t id = 0; id < routines.all().size(); ++id) {
    meanings.push_back({Meaning::Kind::Start, id});
    for (const EdgeId edge : routines.all()[id].edges) {
      const bool is_call = routines.call(edge) != nullptr;
      meanings.push_back({is_call ? Meaning::Kind::Return : Meaning::Kind::Edge, edge});
      if (is_call) meanings.push_back({Meaning::Kind::FailInside, edge});
      if (is_call && calls_start)
        meanings.push_back({Meaning::Kind::Start, routines.call(edge)->procedure + 1});
    }
  }
  return meanings;
}

}  // namespace

HornSystem to_clauses(Context& ctx, const Lowered& lowered, const Budget& budget) {
  return ClauseWriter(ctx, lowered).write(budget);
}

Run to_run(const Context& ctx, const Lowered& lowered, const HornSystem& clauses,
           const Derivation& derivation) {
  constexpr std::size_t most_steps = 10'000'000;
  const Routines routines(ctx, lowered);
  const std::vector<Meaning> meanings = meanings_of(routines, lowered.is_for_termination);
  Run run;
  // Backwards: each open step is the last one of a routine that has not been written yet, with the call that
  // led there.
  std::vector<std::pair<std::uint32_t, EdgeId>> open{{derivation.steps.size() - 1, 0}};
  while (!open.empty()) {
    if (run.steps.size() > most_steps) throw Unsupported("a counterexample that is too long to write down");
    const auto& [clause, values, premises] = derivation.steps.at(open.back().first);
    const auto [kind, subject] = meanings.at(clause);
    const auto first = [&](std::size_t count) {
      return std::vector(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count));
    };
    if (kind != Meaning::Kind::Start) {
      open.back().first = premises.at(0);
      if (kind == Meaning::Kind::Edge)
        run.steps.push_back({subject, first(relation_of(lowered.program.edges[subject]).locals().size())});
      if (kind == Meaning::Kind::Return) run.steps.push_back({routines.call(subject)->leave, {}});
      if (kind != Meaning::Kind::Edge) open.emplace_back(premises.at(1), subject);
      continue;
    }
    if (subject != 0)
      run.steps.push_back({open.back().second, first(lowered.procedures[subject - 1].locals.size())});
    open.pop_back();
    if (subject != 0) continue;
    Valuation initial;
    for (std::size_t i = 0; i < values.size(); ++i) initial[clauses.clauses[clause].variables[i]] = values[i];
    Evaluator or_zero = Evaluator::with_zeros(ctx, initial);
    for (const Variable& variable : lowered.program.variables) run.initial.push_back(or_zero(variable.term));
  }
  std::ranges::reverse(run.steps);
  return run;
}

}  // namespace hone::c::detail
