#include "hone/core/timed/semantics.h"

#include <algorithm>

namespace hone::detail {

using Kind = TimedNetwork::Location::Kind;
using Participant = TimedNetwork::Synchronisation::Participant;

KeptStep::KeptStep(const TimedStep& step)
    : moves(step.moves.begin(), step.moves.end()),
      guard(step.guard.begin(), step.guard.end()),
      updates(step.updates.begin(), step.updates.end()),
      target(step.target.begin(), step.target.end()),
      invariant(step.invariant.begin(), step.invariant.end()),
      can_wait(step.can_wait),
      fault(step.fault),
      stopped(step.stopped.begin(), step.stopped.end()),
      synchronisation(step.synchronisation) {}

TimedSemantics::TimedSemantics(const Context& ctx, const TimedNetwork& network)
    : ctx_(ctx),
      network_(network),
      machine_(ctx, network),
      ranges_(ctx, network),
      query_(compile(network.query.bad)),
      stays_(compile(network.query.stays.value_or(TimedNetwork::Condition()))),
      asks_for_deadlock_(std::ranges::count(variables_of(ctx, network.query.bad.formula), network.deadlock) >
                         0),
      source_(machine_.state().begin(), machine_.state().end()),
      target_(source_.size()) {
  if (network.query.stays) {
    if (asks_for_deadlock_ || !query_.formula.atoms().empty())
      throw Unsupported("a clock or 'deadlock' on the left of '-->'");
    if (!stays_.formula.is_conjunctive() || !network.query.held_faults.empty())
      throw Unsupported("a liveness query in which time can lead from one clock constraint to another");
    // A run may end in one.
    asks_for_deadlock_ = true;
  }
  for (const TimedNetwork::Process& process : network.processes) {
    Process& compiled = processes_.emplace_back();
    for (const TimedNetwork::Location& given : process.locations)
      compiled.locations.push_back({compile(given.invariant), given.kind});
    for (EdgeId id = 0; id < process.edges.size(); ++id) {
      const TimedNetwork::Edge& edge = process.edges[id];
      compiled.edges.push_back({compile(edge.guard), machine_.compile(edge.effect), edge.target, edge.event});
      Location& source = compiled.locations[edge.source];
      (edge.event ? source.edges : source.lone_edges).push_back(id);
    }
  }
  for (const Synchronisation& synchronisation : network.synchronisations) index(synchronisation);
  for (const Stmt& around : {network.before_effects, network.after_effects}) {
    const ClockEffects effects(ctx, network, ranges_, around);
    if (effects.greatest_offset > 0 || std::ranges::count(effects.copied, true) > 0)
      throw Unsupported("setting a clock to other than 0, around each step");
  }
  compile_rates();
}

TimedSemantics::Condition TimedSemantics::compile(const TimedNetwork::Condition& condition) {
  const Machine::Code prelude = machine_.compile(condition.prelude);
  return {prelude,
          {ctx_, machine_, ranges_, condition.formula},
          prelude.begin == prelude.end && condition.formula.is_true()};
}

void TimedSemantics::index(const Synchronisation& synchronisation) {
  for (const Participant& participant : synchronisation.participants) {
    if (participant.weak) weak_.emplace(participant.process, participant.event);
  }
  if (synchronisation.urgent) {
    urgent_.push_back(&synchronisation);
    for (const Participant& participant : synchronisation.participants) {
      for (const Edge& edge : processes_[participant.process].edges) {
        if (edge.event == participant.event && !edge.guard.formula.atoms().empty())
          throw Unsupported("a clock in the guard of an urgent synchronisation");
      }
    }
  }
  const auto leader = std::ranges::find(synchronisation.participants, false, &Participant::weak);
  if (leader == synchronisation.participants.end()) {
    leaderless_.push_back(&synchronisation);
    return;
  }
  Process& process = processes_[leader->process];
  for (Location& at : process.locations) {
    if (std::ranges::any_of(at.edges, [&](EdgeId id) { return process.edges[id].event == leader->event; }))
      at.led.push_back(&synchronisation);
  }
}

void TimedSemantics::load(Discrete state) {
  std::ranges::copy(state, machine_.state().begin());
  machine_.fault() = 0;
}

const TimedSemantics::Enabling& TimedSemantics::enabling(Move move) {
  Edge& edge = processes_[move.process].edges[move.edge];
  if (edge.enabling.state == state_count_) return edge.enabling;
  const auto first = static_cast<std::uint32_t>(case_ends_.size());
  const auto end_case = [&] { case_ends_.push_back(static_cast<std::uint32_t>(case_constraints_.size())); };
  if (!edge.guard.trivial) machine_.run(edge.guard.prelude);
  const std::int64_t fault = std::exchange(machine_.fault(), 0);
  const bool always = fault != 0 || edge.guard.trivial;
  if (!always && !edge.guard.formula.is_conjunctive()) {
    std::vector<Conjunction> cases;
    edge.guard.formula.expand(machine_, cases);
    for (const Conjunction& one : cases) {
      case_constraints_.insert(case_constraints_.end(), one.begin(), one.end());
      end_case();
    }
  } else if (always || edge.guard.formula.append(machine_, case_constraints_)) {
    end_case();
  } else {
    case_constraints_.resize(case_ends_.back());
  }
  return edge.enabling = {state_count_, fault, first, static_cast<std::uint32_t>(case_ends_.size())};
}

std::span<const ClockConstraint> TimedSemantics::case_at(std::uint32_t index) const {
  return std::span(case_constraints_)
      .subspan(case_ends_[index - 1], case_ends_[index] - case_ends_[index - 1]);
}

void TimedSemantics::try_edge(Move move, absl::FunctionRef<void()> then) {
  const Enabling& enabled = enabling(move);
  const std::size_t known = guard_.size();
  moves_.push_back(move);
  for (std::uint32_t i = enabled.first_case; i < enabled.end_case; ++i) {
    for (const ClockConstraint& constraint : case_at(i)) guard_.push_back(constraint);
    then();
    guard_.resize(known);
  }
  moves_.pop_back();
}

/// Goes on in each way in which no guard of the participant holds.
void TimedSemantics::stay_out(const Participant& participant, absl::FunctionRef<void()> then) {
  std::vector<Conjunction> ways;
  for (const EdgeId id : location(participant.process).edges) {
    if (processes_[participant.process].edges[id].event != participant.event) continue;
    const Enabling& enabled = enabling({participant.process, id});
    for (std::uint32_t i = enabled.first_case; i < enabled.end_case; ++i) {
      if (case_at(i).empty()) return;
      std::vector<Conjunction> breaches;
      for (const ClockConstraint& constraint : case_at(i)) breaches.push_back({constraint.negated()});
      ways = ways.empty() ? breaches : combined(ways, breaches);
    }
  }
  if (ways.empty()) then();
  const std::size_t known = guard_.size();
  for (const Conjunction& way : ways) {
    guard_.insert(guard_.end(), way.begin(), way.end());
    then();
    guard_.resize(known);
  }
}

void TimedSemantics::synchronise(const Synchronisation& synchronisation, Visitor visit) {
  joining_ = &synchronisation;
  join(synchronisation.participants, visit);
  joining_ = nullptr;
}

void TimedSemantics::join(std::span<const Participant> rest, Visitor visit) {
  if (rest.empty()) {
    if (!moves_.empty()) fire(visit);
    return;
  }
  const Participant& next = rest[0];
  const auto others = [&] { join(rest.subspan(1), visit); };
  for (const EdgeId id : location(next.process).edges) {
    if (processes_[next.process].edges[id].event == next.event) try_edge({next.process, id}, others);
  }
  if (next.weak) stay_out(next, others);
}

/// A quick test, which spares most synchronisations their guards.
bool TimedSemantics::may_synchronise(const Synchronisation& synchronisation) {
  const auto is_committed = [&](const Participant& one) {
    return location(one.process).kind == Kind::Committed;
  };
  if (committed_ && std::ranges::none_of(synchronisation.participants, is_committed)) return false;
  return std::ranges::all_of(synchronisation.participants, [&](const Participant& participant) {
    const std::vector<Edge>& edges = processes_[participant.process].edges;
    return participant.weak || std::ranges::any_of(location(participant.process).edges, [&](EdgeId id) {
             return edges[id].event == participant.event;
           });
  });
}

void TimedSemantics::steps_of_any_priority(Discrete source, Visitor visit) {
  source_.assign(source.begin(), source.end());
  load(source);
  ++state_count_;
  case_constraints_.clear();
  case_ends_.assign(1, 0);
  joining_ = nullptr;
  moves_.clear();
  guard_.clear();
  committed_ = false;
  for (std::uint32_t process = 0; process < processes_.size(); ++process)
    committed_ = committed_ || location(process).kind == Kind::Committed;
  for (std::uint32_t process = 0; process < processes_.size(); ++process) {
    const Location& at = location(process);
    if (!committed_ || at.kind == Kind::Committed) {
      for (const EdgeId id : at.lone_edges) try_edge({process, id}, [&] { fire(visit); });
    }
    for (const Synchronisation* synchronisation : at.led) {
      if (may_synchronise(*synchronisation)) synchronise(*synchronisation, visit);
    }
  }
  for (const Synchronisation* synchronisation : leaderless_) synchronise(*synchronisation, visit);
}

void TimedSemantics::fire(Visitor visit) {
  if (committed_ &&
      std::ranges::none_of(moves_, [&](Move move) { return location(move.process).kind == Kind::Committed; }))
    return;
  const auto edge = [&](Move move) -> const Edge& { return processes_[move.process].edges[move.edge]; };
  for (const Move move : moves_) machine_.fault() = std::max(machine_.fault(), edge(move).enabling.fault);
  updates_.clear();
  const auto runs = [&](const Machine::Code& code) {
    return machine_.fault() == 0 && (code.begin == code.end || machine_.run(code, &updates_));
  };
  const bool completed = runs(before_effects_) &&
                         std::ranges::all_of(moves_, [&](Move move) { return runs(edge(move).effect); }) &&
                         runs(after_effects_);
  if (completed || machine_.fault() != 0) {
    for (const Move move : moves_) machine_.state()[move.process] = edge(move).target;
    arrive(visit);
  }
  load(source_);
}

/// Gathers the invariants of the machine's state. False if they are false and there is no fault.
bool TimedSemantics::enter() {
  invariant_.clear();
  bool hold = true;
  for (std::uint32_t process = 0; process < processes_.size() && machine_.fault() == 0; ++process) {
    const Condition& condition = location(process).invariant;
    if (condition.trivial) continue;
    if (condition.prelude.begin != condition.prelude.end) machine_.run(condition.prelude);
    if (machine_.fault() != 0) break;
    if (!condition.formula.is_conjunctive()) {
      throw Unsupported("an invariant with a disjunction of clock constraints",
                        network_.processes[process].locations[machine_.state()[process]].origin);
    }
    hold = hold && condition.formula.append(machine_, invariant_);
  }
  return hold || machine_.fault() != 0;
}

void TimedSemantics::arrive(Visitor visit) {
  if (!enter()) return;
  const bool fault = machine_.fault() != 0;
  std::ranges::copy(machine_.state(), target_.begin());
  if (has_stopwatches_ && !fault) find_stopped();
  visit({moves_, guard_, updates_, target_, invariant_, !fault && !is_urgent(), fault, stopped_, joining_});
}

bool TimedSemantics::is_ready(const Participant& participant) {
  return std::ranges::any_of(location(participant.process).edges, [&](EdgeId id) {
    const Edge& edge = processes_[participant.process].edges[id];
    if (edge.event != participant.event) return false;
    machine_.run(edge.guard.prelude);
    return std::exchange(machine_.fault(), 0) != 0 || edge.guard.formula.append(machine_, unused_);
  });
}

bool TimedSemantics::is_urgent() {
  for (std::uint32_t process = 0; process < processes_.size(); ++process) {
    if (location(process).kind != Kind::Normal) return true;
  }
  return std::ranges::any_of(urgent_, [&](const Synchronisation* synchronisation) {
    const auto& all = synchronisation->participants;
    return std::ranges::all_of(all, [&](const Participant& one) { return one.weak || is_ready(one); }) &&
           std::ranges::any_of(all, [&](const Participant& one) { return !one.weak || is_ready(one); });
  });
}

std::vector<KeptStep> TimedSemantics::kept_steps(std::optional<Discrete> source) {
  std::vector<KeptStep> kept;
  const auto keep = [&](const TimedStep& step) { kept.emplace_back(step); };
  if (source) {
    steps(*source, keep);
  } else {
    initial_steps(keep);
  }
  return kept;
}

void TimedSemantics::initial_steps(Visitor visit) {
  std::vector<std::vector<std::int32_t>> starts(1);
  for (const TimedNetwork::Process& process : network_.processes) {
    constexpr std::size_t most_starts = 1 << 20;
    for (const std::vector<std::int32_t>& start : std::exchange(starts, {})) {
      for (std::int32_t id = 0; id < std::ssize(process.locations); ++id) {
        if (process.locations[id].initial) starts.emplace_back(start).push_back(id);
      }
      if (starts.size() > most_starts)
        throw Unsupported("more than " + std::to_string(most_starts) + " initial states");
    }
  }
  joining_ = nullptr;
  moves_.clear();
  guard_.clear();
  updates_.clear();
  const std::vector<const TimedNetwork::Data::Cell*> cells = network_.state_cells();
  for (std::vector<std::int32_t>& start : starts) {
    for (const TimedNetwork::Data::Cell* cell : cells) start.push_back(cell->initial);
    load(start);
    arrive(visit);
  }
}

}  // namespace hone::detail
