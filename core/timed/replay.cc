#include "hone/core/timed/replay.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/timed/regions.h"
#include "hone/core/timed/semantics.h"

namespace hone {
namespace {

using Network = TimedNetwork;
using Kind = Network::Location::Kind;
using Participant = Network::Synchronisation::Participant;

/// The semantics of a network on one concrete state. It shares nothing with the compiled one that searches
/// use, except for telling where a run can end.
class Replay {
 public:
  Replay(const Context& ctx, const Network& network, std::span<const LocationId> start)
      : ctx_(ctx), network_(network), state_(initial_state(ctx, network, start)) {}

  const Valuation& state() const { return state_; }
  bool has_fault() const { return state_.at(network_.fault) != Value(0); }

  Fault check_invariants() {
    bool hold = true;
    for (std::uint32_t process = 0; process < network_.processes.size(); ++process)
      hold = holds(location(process).invariant) && hold;
    return hold || has_fault() ? Fault() : "an invariant does not hold";
  }

  Fault wait(const Number& delay) {
    if (delay == 0) return {};
    if (delay < 0 || has_fault() || !can_wait()) return "time cannot pass";
    const TermMap<Number> given = rates();
    for (const Term clock : network_.clocks)
      state_[clock] = state_[clock].number() + (given.contains(clock) ? given.at(clock) * delay : delay);
    return check_invariants();
  }

  Fault step(std::span<const Network::Move> moves) {
    if (!has_priorities_) return take(moves);
    Replay earlier = *this;
    if (Fault fault = take(moves)) return fault;
    return earlier.can_outrank(network_.priority_of(moves)) ? "a step of a higher priority is possible"
                                                            : Fault();
  }

  /// Whatever its priority.
  Fault take(std::span<const Network::Move> moves) {
    if (has_fault()) return "it comes after a fault";
    const auto leaves_here = [&](Network::Move move) {
      return move.process < network_.processes.size() &&
             move.edge < network_.processes[move.process].edges.size() &&
             edge(move).source == at(move.process);
    };
    if (moves.empty() || !std::ranges::all_of(moves, leaves_here))
      return "an edge does not leave a current location";
    if (!is_step(moves)) return "its edges are no synchronisation, or one that must take part is missing";
    if (any_location_is(Kind::Committed) && std::ranges::none_of(moves, [&](Network::Move move) {
          return location(move.process).kind == Kind::Committed;
        }))
      return "it passes over a committed location";
    if (!std::ranges::all_of(moves, [&](Network::Move move) { return would_hold(edge(move).guard); }))
      return "a guard does not hold";
    for (const Network::Move move : moves) holds(edge(move).guard);
    std::vector effects{&network_.before_effects};
    for (const Network::Move move : moves) effects.push_back(&edge(move).effect);
    effects.push_back(&network_.after_effects);
    for (const Stmt* effect : effects) {
      if (has_fault()) break;
      if (Fault fault = execute(ctx_, *effect, {}, state_); fault && !has_fault()) return fault;
    }
    for (const Network::Move move : moves)
      state_[network_.processes[move.process].location] = edge(move).target;
    return has_fault() ? Fault() : check_invariants();
  }

  bool is_bad() {
    if (has_fault()) return true;
    if (std::ranges::count(variables_of(ctx_, network_.query.bad.formula), network_.deadlock) > 0)
      state_[network_.deadlock] = Value::boolean(is_deadlock());
    if (!holds(network_.query.bad)) return false;
    for (const auto& [condition, number] : network_.query.held_faults) {
      if (!has_fault() && Evaluator(ctx_, state_).holds(condition))
        state_[network_.fault] = Evaluator(ctx_, state_)(number);
    }
    return true;
  }

  void refuse_open_fault() const {
    if (!has_fault()) return;
    const Network::Fault& fault = network_.faults.at(*state_.at(network_.fault).number().to_int64() - 1);
    if (fault.is_open) throw Unsupported(fault.message, fault.origin);
  }

  /// Leaves no fault behind.
  bool would_hold(const Network::Condition& condition) {
    const bool result = holds(condition);
    state_[network_.fault] = 0;
    return result;
  }

  /// For a liveness query: whether it has been waiting for `stays` to end, up to the current state.
  bool is_pending(bool was_pending, bool is_start) {
    const Network::Query& query = network_.query;
    return query.stays && (was_pending || ((is_start || !query.only_at_start) && holds(query.bad))) &&
           holds(*query.stays);
  }

  /// Only while the query is pending.
  bool can_end() const {
    const auto is_met = [&](const detail::Conjunction& constraints) { return meets(constraints); };
    return std::ranges::any_of(detail::TimedSemantics(ctx_, network_).endings(discrete()),
                               [&](const detail::Region& region) {
                                 return is_met(region.within) && std::ranges::none_of(region.outside, is_met);
                               });
  }

 private:
  LocationId at(std::uint32_t process) const {
    return static_cast<LocationId>(*state_.at(network_.processes[process].location).number().to_int64());
  }
  const Network::Location& location(std::uint32_t process) const {
    return network_.processes[process].locations[at(process)];
  }
  const Network::Edge& edge(Network::Move move) const {
    return network_.processes[move.process].edges[move.edge];
  }

  bool any_location_is(Kind kind) const {
    for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
      if (location(process).kind == kind) return true;
    }
    return false;
  }

  bool holds(const Network::Condition& condition) {
    if (has_fault()) return true;
    if (const Fault fault = execute(ctx_, condition.prelude, {}, state_))
      throw Unsupported("a condition in which " + *fault);
    return has_fault() || Evaluator(ctx_, state_).holds(condition.formula);
  }

  TermMap<Number> rates() const {
    TermMap<Number> given;
    Evaluator value_of(ctx_, state_);
    for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
      for (const auto& [clock, value, applies] : location(process).rates) {
        if (!value_of.holds(applies)) continue;
        const Number rate = value_of(value).number();
        if (given.try_emplace(clock, rate).first->second != rate)
          throw Unsupported("two different rates for one clock", location(process).origin);
      }
    }
    return given;
  }

  /// The edges here with the event whose guards hold.
  std::vector<Network::Move> ready_moves(std::uint32_t process, std::optional<Network::Event> event) {
    std::vector<Network::Move> found;
    for (EdgeId id = 0; id < network_.processes[process].edges.size(); ++id) {
      const Network::Edge& candidate = edge({process, id});
      if (candidate.source == at(process) && candidate.event == event && would_hold(candidate.guard))
        found.push_back({process, id});
    }
    return found;
  }

  bool can_outrank(std::pair<std::uint32_t, std::uint32_t> priority) {
    std::vector<std::vector<Network::Move>> candidates;
    for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
      for (const Network::Move move : ready_moves(process, {})) candidates.push_back({move});
    }
    for (const Network::Synchronisation& synchronisation : network_.synchronisations) {
      std::vector<std::vector<Network::Move>> starts(1);
      for (const auto& [process, event, weak] : synchronisation.participants) {
        const std::vector<Network::Move> ready = ready_moves(process, event);
        if (ready.empty() && weak) continue;
        for (const std::vector<Network::Move>& start : std::exchange(starts, {})) {
          for (const Network::Move move : ready) starts.emplace_back(start).push_back(move);
        }
      }
      candidates.insert(candidates.end(), starts.begin(), starts.end());
    }
    return std::ranges::any_of(candidates, [&](const std::vector<Network::Move>& moves) {
      return network_.priority_of(moves) > priority && !Replay(*this).take(moves);
    });
  }

  bool is_ready(const Participant& participant) {
    return !ready_moves(participant.process, participant.event).empty();
  }

  bool is_step(std::span<const Network::Move> moves) {
    if (moves.size() == 1 && !edge(moves[0]).event) return true;
    return std::ranges::any_of(network_.synchronisations,
                               [&](const Network::Synchronisation& synchronisation) {
                                 std::span rest = moves;
                                 for (const Participant& participant : synchronisation.participants) {
                                   if (!rest.empty() && rest[0].process == participant.process &&
                                       edge(rest[0]).event == participant.event) {
                                     rest = rest.subspan(1);
                                   } else if (!participant.weak || is_ready(participant)) {
                                     return false;
                                   }
                                 }
                                 return rest.empty();
                               });
  }

  bool can_wait() {
    if (any_location_is(Kind::Urgent) || any_location_is(Kind::Committed)) return false;
    return std::ranges::none_of(
        network_.synchronisations, [&](const Network::Synchronisation& synchronisation) {
          const auto& all = synchronisation.participants;
          const auto ready = [&](const Participant& participant) { return is_ready(participant); };
          return synchronisation.urgent && std::ranges::any_of(all, ready) &&
                 std::ranges::all_of(all, [&](const Participant& one) { return one.weak || ready(one); });
        });
  }

  std::vector<std::int32_t> discrete() const {
    std::vector<std::int32_t> numbers;
    for (const Number& number : discrete_part(network_, state_))
      numbers.push_back(static_cast<std::int32_t>(*number.to_int64()));
    return numbers;
  }

  bool meets(const detail::Conjunction& constraints) const {
    const auto value = [&](std::optional<Clock> clock) {
      return clock ? state_.at(network_.clocks[static_cast<std::size_t>(*clock)]).number() : Number();
    };
    const auto is_met = [&](const ClockConstraint& constraint) {
      const Number difference = value(constraint.left) - value(constraint.right);
      return constraint.strict ? difference < constraint.bound : difference <= constraint.bound;
    };
    return std::ranges::all_of(constraints, is_met);
  }

  bool is_deadlock() const {
    return std::ranges::none_of(detail::TimedSemantics(ctx_, network_).live_regions(discrete()),
                                [&](const detail::Conjunction& region) { return meets(region); });
  }

  const Context& ctx_;
  const Network& network_;
  Valuation state_;
  bool has_priorities_ = network_.has_priorities();
};

/// `loop_head` is the state where the loop begins, if the query has been pending ever since.
Fault check_loop(const Context& ctx, const Network& network, const std::optional<Valuation>& loop_head,
                 const Valuation& last) {
  if (!loop_head) return "the loop is empty, or does not keep to the query";
  const std::int32_t greatest = detail::TimedSemantics(ctx, network).greatest_constant();
  return detail::region_of(network, *loop_head, greatest) == detail::region_of(network, last, greatest)
             ? Fault()
             : "the loop does not end in the region where it began";
}

}  // namespace

Valuation initial_state(const Context& ctx, const Network& network, std::span<const LocationId> start) {
  Valuation state{{network.fault, 0}, {network.deadlock, 0}};
  for (const Term clock : network.clocks) state[clock] = 0;
  for (std::size_t i = 0; i < start.size(); ++i) state[network.processes[i].location] = start[i];
  for (const Network::Data& variable : network.data) {
    const Sort sort = ctx.sort(variable.term);
    // Most arrays start with one value throughout, and each other value costs a copy.
    const Value first = variable.cells.empty() ? 0 : variable.cells[0].initial;
    Value& value = state[variable.term] = sort.is_array() ? Value::filled(first) : first;
    for (std::int64_t i = 1; i < std::ssize(variable.cells); ++i) {
      if (first != Value(variable.cells[i].initial)) value = value.store(sort, i, variable.cells[i].initial);
    }
  }
  return state;
}

std::vector<Number> discrete_part(const Network& network, const Valuation& state) {
  std::vector<Number> numbers;
  for (const Network::Process& process : network.processes)
    numbers.push_back(state.at(process.location).number());
  for (const Network::Data& variable : network.data) {
    const Value& value = state.at(variable.term);
    for (std::int64_t i = 0; i < std::ssize(variable.cells) && !variable.temporary; ++i)
      numbers.push_back((value.is_array() ? value.select(i) : value).number());
  }
  return numbers;
}

std::optional<std::uint32_t> process_that_cannot_start(const Context& ctx, const Network& network) {
  std::vector<LocationId> start;
  for (const Network::Process& process : network.processes) {
    const auto first = std::ranges::find_if(process.locations, &Network::Location::initial);
    if (first == process.locations.end()) return start.size();
    start.push_back(first - process.locations.begin());
  }
  Replay now(ctx, network, start);
  for (std::uint32_t process = 0; process < start.size(); ++process) {
    const auto can_start = [&](const Network::Location& at) {
      return at.initial && now.would_hold(at.invariant);
    };
    if (std::ranges::none_of(network.processes[process].locations, can_start)) return process;
  }
  return std::nullopt;
}

Fault replay(const Context& ctx, const Network& network, const Network::Counterexample& run,
             StateVisitor visit) {
  const auto is_initial = [](LocationId location, const Network::Process& process) {
    return location < process.locations.size() && process.locations[location].initial;
  };
  if (!std::ranges::equal(run.start, network.processes, is_initial))
    return "the run does not start at initial locations";
  Replay now(ctx, network, run.start);
  if (const Fault fault = now.check_invariants()) return "at the start, " + *fault;
  visit(0, now.state());
  bool pending = now.is_pending(false, true);
  std::optional<Valuation> loop_head;
  // What is pending at both ends of a delay is so throughout, as `stays` is convex.
  const auto follow_query = [&] {
    pending = now.is_pending(pending, false);
    if (!pending) loop_head.reset();
  };
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    if (run.loop_from == i && pending) loop_head = now.state();
    Fault fault = now.wait(run.steps[i].delay);
    follow_query();
    if (!fault) fault = now.step(run.steps[i].moves);
    if (fault) return absl::StrCat("step ", i + 1, ": ", *fault);
    visit(i + 1, now.state());
    follow_query();
  }
  if (const Fault fault = now.wait(run.last_delay)) return "in the last delay, " + *fault;
  follow_query();
  const bool bad = network.query.stays && !now.has_fault() ? pending && now.can_end() : now.is_bad();
  now.refuse_open_fault();
  visit(run.steps.size() + 1, now.state());
  if (run.loop_from)
    return now.has_fault() ? "a lasso ends in a fault" : check_loop(ctx, network, loop_head, now.state());
  return bad ? Fault() : "the last state does not violate the property";
}

}  // namespace hone
