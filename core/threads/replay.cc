#include "hone/core/threads/replay.h"

#include <algorithm>
#include <numeric>

#include <absl/strings/str_cat.h>

#include "hone/core/diagnostics.h"
#include "hone/core/print.h"
#include "hone/core/threads/control.h"

namespace hone {
namespace threads {
namespace {

/// What is common to both kinds of runs.
class Schedule {
 public:
  Schedule(const Context& ctx, const ConcurrentProgram& program)
      : ctx_(ctx),
        program_(program),
        sharing_(ctx, program),
        control_(initial_control(program)),
        instances_(control_.size()) {
    instances_[0] = {program.code.initial};
  }

  const Sharing& sharing() const { return sharing_; }

  Fault start(const Run& run, Valuation& state) const {
    const std::vector<Variable>& variables = program_.code.variables;
    if (!run.repetitions.empty() || run.loop_from) return "a run of threads repeats no steps";
    if (run.initial.size() != variables.size()) return "the run has not one initial value for each variable";
    if (run.steps.empty() || run.steps.back().edge >= program_.code.edges.size() ||
        !program_.fails(run.steps.back().edge))
      return "the run does not end at an error";
    for (std::size_t i = 0; i < variables.size(); ++i) {
      if (!run.initial[i].has_sort(ctx_.sort(variables[i].term)))
        return "the initial value of " + ctx_.name(variables[i].term) + " has the wrong sort";
      state.emplace(variables[i].term, run.initial[i]);
    }
    return std::nullopt;
  }

  Fault take(const Run::Step& step) {
    const EdgeId edge = step.edge;
    if (edge >= program_.code.edges.size()) return "there is no such edge";
    const ThreadId thread = thread_of(step);
    const std::size_t instance = instance_of(program_, step);
    if (thread == kNobody || instance >= instances_[thread].size() ||
        instances_[thread][instance] != program_.code.edges[edge].source)
      return "no thread is at the source of its edge";
    if (in_section_ && in_section_ != std::pair(thread, instance))
      return "another thread is in an atomic section";
    const Readiness state = readiness(program_, control_, edge);
    if (state == Readiness::NeedsAnotherInstance && program_.memory_model) throw Unsupported(kTooManyThreads);
    if (state == Readiness::Waits) return "it joins a thread that has not ended, or starts one out of turn";
    advance(program_, control_, thread, edge);
    instances_[thread][instance] = control_[thread];
    in_section_ = program_.atomic.contains(control_[thread]) ? std::optional(std::pair(thread, instance))
                                                             : std::nullopt;
    if (const auto started = program_.action(edge).starts) instances_[*started].push_back(control_[*started]);
    return std::nullopt;
  }

  ThreadId thread_of(const Run::Step& step) const {
    return sharing_.thread_at(program_.code.edges[step.edge].source);
  }

 private:
  const Context& ctx_;
  const ConcurrentProgram& program_;
  Sharing sharing_;
  Control control_;  // Of a replicated thread, it only says whether that has been started.
  std::vector<std::vector<LocationId>> instances_;
  std::optional<std::pair<ThreadId, std::size_t>> in_section_;
};

/// The locals of each instance of a replicated thread. They are in the state only while it moves.
class InstanceLocals {
 public:
  explicit InstanceLocals(const ConcurrentProgram& program)
      : program_(program), values_(program.threads.size()) {}

  void swap(ThreadId thread, std::size_t instance, Valuation& state) {
    const ConcurrentProgram::Thread& own = program_.threads[thread];
    for (std::size_t i = 0; i < own.locals.size() && own.is_replicated; ++i)
      std::swap(state.at(own.locals[i]), values_[thread][instance][i]);
  }

  Fault start(ThreadId thread, const Valuation& state) {
    const ConcurrentProgram::Thread& own = program_.threads[thread];
    if (!own.is_replicated) return std::nullopt;
    std::vector<Value>& values = values_[thread].emplace_back();
    for (const Term local : own.locals) values.push_back(state.at(local));
    const bool is_new = !own.identity || identities_.emplace(thread, state.at(*own.identity).number()).second;
    return is_new ? Fault() : "two instances of a thread have one identity";
  }

 private:
  const ConcurrentProgram& program_;
  std::vector<std::vector<std::vector<Value>>> values_;
  std::set<std::pair<ThreadId, Number>> identities_;
};

Fault in_step(std::size_t index, const std::string& fault) {
  return absl::StrCat("step ", index + 1, ": ", fault);
}

Fault replay_interleaved(const Context& ctx, const ConcurrentProgram& program, const Run& run,
                         StateVisitor visit) {
  Schedule schedule(ctx, program);
  Valuation state;
  if (Fault fault = schedule.start(run, state)) return fault;
  if (!run.communication.empty()) return "the run is of a memory model, and the program has none";
  InstanceLocals locals(program);
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    const Run::Step& step = run.steps[i];
    if (const Fault fault = schedule.take(step)) return in_step(i, *fault);
    const ThreadId thread = schedule.thread_of(step);
    const Relation& relation = program.relation(step.edge);
    const bool names_instance =
        program.threads[thread].is_replicated && step.choices.size() == relation.locals().size() + 1;
    locals.swap(thread, instance_of(program, step), state);
    visit(i, state);
    Fault fault =
        execute(ctx, program.code.edges[step.edge].statement,
                std::span(step.choices).first(step.choices.size() - (names_instance ? 1 : 0)), state);
    if (const auto started = program.action(step.edge).starts; started && !fault)
      fault = locals.start(*started, state);
    if (fault) return in_step(i, *fault);
    if (i + 1 == run.steps.size()) visit(i + 1, state);
    locals.swap(thread, instance_of(program, step), state);
  }
  return std::nullopt;
}

class WeakReplay {
 public:
  /// The events of a program are terms that it does not have yet. Adding them changes none that it has.
  WeakReplay(const Context& ctx, const ConcurrentProgram& program, const Run& run)
      : ctx_(ctx), program_(program), run_(run), schedule_(ctx, program), states_(program.threads.size()) {
    result_.events =
        std::make_shared<const EventProgram>(const_cast<Context&>(ctx), program, schedule_.sharing());
  }

  Execution run(StateVisitor visit) {
    result_.fault = take_steps(visit);
    if (!result_.fault) result_.fault = connect();
    if (!result_.fault) result_.fault = judge();
    return std::move(result_);
  }

 private:
  using Location = std::pair<std::uint32_t, Number>;
  struct Happened {
    const Event* event;
    std::size_t step;
    Location location;
    std::vector<Value> value;
    Number own_bit;
    std::vector<Number> dependencies;
    std::optional<EventId> id;  // Nothing if the model does not see it.
  };

  Fault take_steps(StateVisitor visit) {
    if (Fault fault = schedule_.start(run_, states_[0])) return fault;
    for (const auto& [variable, value] : result_.events->initial)
      states_[0].emplace(variable, ctx_.value(value));
    for (std::size_t i = 0; i < run_.steps.size(); ++i) {
      const auto& [edge, choices] = run_.steps[i];
      if (const Fault fault = schedule_.take(run_.steps[i])) return in_step(i, *fault);
      const ThreadId thread = schedule_.thread_of(run_.steps[i]);
      const EventProgram::Step& step = result_.events->steps[edge];
      Valuation before = states_[thread];
      if (const Fault fault = execute(ctx_, step.relation, choices, states_[thread]))
        return in_step(i, *fault);
      for (std::size_t k = 0; k < choices.size(); ++k) before[step.relation.locals()[k]] = choices[k];
      add_events(i, thread, before);
      visit(i, before);
      if (const auto started = program_.action(edge).starts) states_[*started] = states_[thread];
      if (i + 1 == run_.steps.size()) visit(i + 1, states_[thread]);
    }
    return std::nullopt;
  }

  /// It leaves in `state` what the step reads.
  void add_events(std::size_t step, ThreadId thread, Valuation& state) {
    const EdgeId edge = run_.steps[step].edge;
    const std::size_t first = happened_.size();
    Evaluator evaluate(ctx_, state);
    for (const Event& event : result_.events->steps[edge].events) {
      if (!evaluate.holds(event.when)) continue;
      Happened& now =
          happened_.emplace_back(Happened{&event,
                                          step,
                                          {event.cell, event.index ? evaluate(*event.index).number() : 0},
                                          {},
                                          event.own_bit ? evaluate(*event.own_bit).number() : 0,
                                          {},
                                          {}});
      if (event.own_bit && now.own_bit == 0)
        throw Unsupported("dependencies among over 128 reads of one thread");
      for (const Term part : event.value) now.value.push_back(evaluate(part));
      for (const Term sources : event.dependencies) now.dependencies.push_back(evaluate(sources).number());
      if (event.cell == Event::kHandOver) now.location.second = static_cast<std::int64_t>(step);
      if (!program_.action(edge).reads_last || event.kind != Event::Kind::Read)
        now.id =
            add_node({event.kind, program_.action(edge).reads_last ? kNobody : event.thread.value_or(thread),
                      order_of(event, happened_.size()), static_cast<std::uint32_t>(step), &event.tags,
                      symex::kYes, result_.events->can_race(event)},
                     now.location, now.value, step);
    }
    for (const Happened& each : std::span(happened_).subspan(first)) {
      if (each.event->kind == Event::Kind::Read) show_to_step(each, state);
    }
  }

  void show_to_step(const Happened& read, Valuation& state) const {
    for (std::size_t k = 0; k < read.value.size(); ++k) {
      const Term variable = result_.events->cells[read.event->cell].variables[k];
      state[variable] = read.event->index
                            ? state[variable].store(ctx_.sort(variable), read.location.second, read.value[k])
                            : read.value[k];
    }
  }

  EventId add_node(ExecutionGraph::Node node, const Location& location, std::span<const Value> value,
                   std::optional<std::size_t> step) {
    Execution::Access& access = result_.accesses.emplace_back(
        Execution::Access{node.kind == Event::Kind::Fence ? "" : "thread", "", step});
    if (location.first != Event::kHandOver) {
      const Term variable = result_.events->cells[location.first].variables[0];
      const Sort sort = ctx_.sort(variable);
      access.location =
          ctx_.name(variable) + (sort.is_array() ? "[" + location.second.to_string() + "]" : "");
      access.value = sort.is_bool() ? to_text(sort, value[0]) : value[0].number().to_string();
    }
    const EventId id = result_.graph.add(node);
    if (node.kind != Event::Kind::Fence) at_[location].push_back(id);
    return id;
  }

  std::vector<Value> initial_value(const Location& location) const {
    std::vector<Value> value;
    for (const Term variable : result_.events->cells[location.first].variables) {
      const Value& whole = states_[0].at(variable);
      value.push_back(whole.is_array() ? whole.select(location.second) : whole);
    }
    return value;
  }

  EventId initial_write(const Location& location) {
    if (!initial_.contains(location))
      initial_.emplace(location, add_node({Event::Kind::Write, kNobody, 0, 0,
                                           &result_.events->cells[location.first].initial_tags},
                                          location, initial_value(location), std::nullopt));
    return initial_.at(location);
  }

  Fault connect() {
    std::vector<const Happened*> accesses;
    for (const Happened& each : happened_) {
      if (each.event->cell != Event::kHandOver) accesses.push_back(&each);
      if (each.event->cell == Event::kHandOver && each.event->kind == Event::Kind::Read)
        result_.graph.relate(Base::ReadsFrom, (&each - 1)->id.value(), each.id.value());
    }
    if (accesses.size() != run_.communication.size())
      return "the communication has not one number for each access";
    for (std::size_t i = 0; i < accesses.size(); ++i) {
      const Fault fault = accesses[i]->event->kind == Event::Kind::Read ? connect_read(accesses, i)
                                                                        : connect_write(accesses, i);
      if (fault) return in_step(accesses[i]->step, *fault);
    }
    for (const auto& [location, events] : at_) {
      for (const EventId a : events) {
        for (const EventId b : events) result_.graph.relate(Base::SameLocation, a, b);
      }
    }
    for (const Happened& later : happened_) {
      for (const Happened* earlier : accesses) add_dependencies(*earlier, later);
    }
    return std::nullopt;
  }

  static bool writes_to(const Happened& access, const Location& location) {
    return access.event->kind == Event::Kind::Write && access.location == location;
  }

  Fault connect_write(std::span<const Happened* const> accesses, std::size_t i) {
    const Happened& write = *accesses[i];
    result_.graph.relate(Base::Coherence, initial_write(write.location), write.id.value());
    for (std::size_t k = 0; k < accesses.size(); ++k) {
      if (k == i || !writes_to(*accesses[k], write.location)) continue;
      if (run_.communication[k] == run_.communication[i]) return "two writes have one place in coherence";
      if (run_.communication[k] > run_.communication[i])
        result_.graph.relate(Base::Coherence, write.id.value(), accesses[k]->id.value());
    }
    return std::nullopt;
  }

  Fault connect_read(std::span<const Happened* const> accesses, std::size_t i) {
    const Happened& read = *accesses[i];
    const std::uint32_t number = run_.communication[i];
    const Happened* source = number == 0 || number > accesses.size() ? nullptr : accesses[number - 1];
    if (number != 0 && (source == nullptr || !writes_to(*source, read.location)))
      return "it reads from what is no write to its location";
    if (read.value != (source == nullptr ? initial_value(read.location) : source->value))
      return "it reads another value than was written";
    if (read.id) {
      const EventId from = source == nullptr ? initial_write(read.location) : source->id.value();
      result_.graph.relate(Base::ReadsFrom, from, *read.id);
      return std::nullopt;
    }
    for (std::size_t k = 0; k < accesses.size(); ++k) {
      if (writes_to(*accesses[k], read.location) &&
          (source == nullptr || run_.communication[k] > run_.communication[number - 1]))
        return "it does not read the last write";
    }
    return std::nullopt;
  }

  void add_dependencies(const Happened& earlier, const Happened& later) {
    if (!earlier.id || !later.id ||
        result_.graph.condition(Base::ProgramOrder, *earlier.id, *later.id) != symex::kYes)
      return;
    const bool is_pair = earlier.event->kind == Event::Kind::Read && writes_to(later, earlier.location);
    if (is_pair && earlier.step == later.step && program_.action(run_.steps[later.step].edge).is_update)
      result_.graph.relate(Base::Update, *earlier.id, *later.id);
    for (std::size_t kind = 0; kind < later.dependencies.size() && earlier.own_bit != 0; ++kind) {
      const auto base = static_cast<Base>(static_cast<std::size_t>(Base::Address) + kind);
      if (later.dependencies[kind].div(earlier.own_bit).mod(2) == 1 && (is_pair || base != Base::Exclusive))
        result_.graph.relate(base, *earlier.id, *later.id);
    }
  }

  Fault judge() {
    const MemoryModel& model = result_.events->model;
    std::vector<EventId> all(result_.graph.events.size());
    std::iota(all.begin(), all.end(), 0);
    Relations relations(model, result_.graph, std::move(all), true, nullptr);
    if (const MemoryModel::Axiom* axiom = relations.violated())
      return "the execution breaks the axiom '" + axiom->name + "' of " + model.name;
    if (std::ranges::none_of(run_.steps,
                             [&](const Run::Step& step) { return program_.action(step.edge).needs_race; }))
      return std::nullopt;
    relations.surely(model.races.value()).for_each([&](std::size_t a, std::size_t b) {
      if (!result_.race && result_.graph.events[a].can_race && result_.graph.events[b].can_race)
        result_.race.emplace(a, b);
    });
    return result_.race ? Fault() : "the execution has no data race";
  }

  using Base = MemoryModel::Base;

  const Context& ctx_;
  const ConcurrentProgram& program_;
  const Run& run_;
  Schedule schedule_;
  std::vector<Valuation> states_;  // For each thread.
  std::vector<Happened> happened_;
  std::map<Location, std::vector<EventId>> at_;
  std::map<Location, EventId> initial_;
  Execution result_;
};

}  // namespace

Execution execution_of(const Context& ctx, const ConcurrentProgram& program, const Run& run,
                       StateVisitor visit) {
  return WeakReplay(ctx, program, run).run(visit);
}

}  // namespace threads

Fault replay(const Context& ctx, const ConcurrentProgram& program, const Run& run, StateVisitor visit) {
  return program.memory_model ? threads::execution_of(ctx, program, run, visit).fault
                              : threads::replay_interleaved(ctx, program, run, visit);
}

}  // namespace hone
