#include "hone/checkers/sysml/detail/machine_program.h"

#include "hone/checkers/sysml/detail/payloads.h"
#include "hone/core/expansion.h"
#include "hone/core/simplifier.h"

namespace hone::sysml::detail {
namespace {

constexpr std::size_t kLongestSequence = 1'000'000;

class Lowering {
 public:
  Lowering(Inquiry& inquiry, const Machine& machine)
      : ctx_(inquiry.ctx()), problem_(inquiry.problem()), machine_(machine) {
    for (const Term variable : variables_of(problem_)) program_.variables.push_back({variable});
    for (const auto& [array, function] : problem_.functions) program_.variables.push_back({array});
    for (const Term flag : problem_.flags) certain_[flag] = kTrue;
    program_.initial = program_.add_location("start");
    resting_ = program_.add_location("resting");
    settling_ = machine.unsettled.is_false() && machine.settle.fault.is_false()
                    ? resting_
                    : program_.add_location("settling");
    error_ = program_.add_error_location("goal");
  }

  const Program& build(Term types, Term goal, bool with_faults, std::span<const Input> changing) {
    with_faults_ = with_faults;
    TermMap<Term> zeros = certain_;
    for (const Term variable : machine_.variables) zeros[variable] = ctx_.constant(ctx_.sort(variable), 0);
    add_step(program_.initial, settling_, types, machine_.start, zeros, true);
    for (const Machine::Event& event : machine_.events) add_event(event);
    if (settling_ != resting_) {
      add_step(settling_, settling_, machine_.unsettled, machine_.settle, certain_);
      add_step(settling_, resting_, ctx_.negate(machine_.unsettled), {{}, machine_.settle.fault}, certain_);
    }
    if (machine_.pending) {
      const Term pending = machine_.variables[*machine_.pending];
      advance_ = program_.add_edge(
          resting_, settling_,
          Stmt::sequence({Stmt::havoc(pending), Stmt::assume(ctx_.lt(ctx_.real(0), pending))}));
    }
    for (const Input& input : changing) {
      for (const LocationId from : std::set{resting_, settling_})
        program_.add_edge(
            from, settling_,
            Stmt::sequence({Stmt::havoc(input.variable), Stmt::assume(is_well_typed(ctx_, input))}));
    }
    add_step(settling_, error_, goal, {}, certain_);
    return program_;
  }

  std::vector<Event> events_of(const Run& run) const {
    std::vector<Event> events;
    const Fault fault = hone::detail::expand(
        run.steps.size(), run.repetitions,
        [&](std::size_t step) { return std::span<const Value>(run.steps[step].choices); },
        [&](const hone::detail::ExpandedStep& step) -> Fault {
          const EdgeId edge = run.steps[step.written].edge;
          if (edge == advance_) events.emplace_back(step.values[0].number());
          if (events_.contains(edge)) events.emplace_back(spelled(*events_.at(edge), step.values));
          return events.size() > kLongestSequence
                     ? Fault("the violating sequence has more than a million events")
                     : std::nullopt;
        });
    if (fault) throw Unsupported(*fault);
    return events;
  }

 private:
  std::string spelled(const Machine::Event& event, std::span<const Value> choices) const {
    Configuration payload;
    for (const Value& choice : choices.first(event.payload.size())) payload.push_back(choice.number());
    return spelled_event(problem_, event, payload);
  }

  void add_event(const Machine::Event& event) {
    if (event.payload.empty() && (!with_faults_ || event.step.fault.is_false())) {
      events_[add_step(resting_, settling_, kTrue, event.step, certain_)] = &event;
      return;
    }
    // The event gets an edge of its own, so that a run has it also where the step then fails.
    std::vector<Stmt> choices;
    for (const Input& input : event.payload) {
      if (std::ranges::count(program_.variables, input.variable, &Variable::term) == 0)
        program_.variables.push_back({input.variable});
      choices.insert(choices.end(), {Stmt::havoc(input.variable), Stmt::assume(is_well_typed(ctx_, input))});
    }
    const LocationId arrived = program_.add_location("event" + std::to_string(events_.size()));
    events_[program_.add_edge(resting_, arrived, Stmt::sequence(std::move(choices)))] = &event;
    add_step(arrived, settling_, kTrue, event.step, certain_);
  }

  EdgeId add_step(LocationId from, LocationId to, Term guard, const Machine::Step& step,
                  const TermMap<Term>& known, bool sets_all = false) {
    Simplifier simplified(ctx_, known);
    const Term fault = simplified(ctx_.all({guard, step.fault}));
    if (with_faults_ && !fault.is_false()) program_.add_edge(from, error_, Stmt::assume(fault));
    std::vector<Update> updates;
    for (std::size_t i = 0; i < step.next.size(); ++i) {
      if (sets_all || step.next[i] != machine_.variables[i])
        updates.push_back({machine_.variables[i], simplified(step.next[i])});
    }
    return program_.add_edge(
        from, to, Relation(simplified(ctx_.all({guard, ctx_.negate(step.fault)})), std::move(updates)));
  }

  Context& ctx_;
  const Problem& problem_;
  const Machine& machine_;
  Program program_;
  TermMap<Term> certain_;
  LocationId resting_ = 0;
  LocationId settling_ = 0;
  LocationId error_ = 0;
  bool with_faults_ = false;
  std::map<EdgeId, const Machine::Event*> events_;
  std::optional<EdgeId> advance_;
};

}  // namespace

Reachability reach(Inquiry& inquiry, const Machine& machine, Term goal, bool with_faults,
                   std::span<const Input> changing) {
  constexpr Seconds without_a_limit{20};
  Session& session = inquiry.session();
  Lowering lowering(inquiry, machine);
  const Program& program = lowering.build(inquiry.queries().types(), goal, with_faults, changing);
  // The search so far must still be reported, and another query may follow.
  const Seconds share = session.budget.remaining().value_or(2 * without_a_limit) / 2;
  const Finding finding =
      Prover(session,
             Options(inquiry.options()).set("timeout", std::to_string(std::max(share.count(), 1e-3))))
          .prove(program);
  std::ranges::copy(finding.rejections, std::back_inserter(inquiry.report().rejections));
  if (finding.status == Finding::Status::Proven) return {Answer::Unsat};
  if (!finding.run) return {.reason = finding.reason};
  Reachability found{Answer::Sat};
  for (const Input& input : inquiry.problem().inputs)
    found.inputs.push_back(finding.witness.at(input.variable).number());
  try {
    found.events = lowering.events_of(*finding.run);
  } catch (const Unsupported& limit) {
    return {.reason = limit.what()};
  }
  return found;
}

}  // namespace hone::sysml::detail
