#pragma once

#include <span>
#include <vector>

#include "hone/core/timed/detail/clock_formula.h"

namespace hone::detail {

/// The locations, then the cells of the data.
using Discrete = std::span<const std::int32_t>;

/// A way into a discrete state, and what it asks of the clocks and does to them. Its spans last for one
/// visit.
struct TimedStep {
  std::span<const TimedNetwork::Move> moves;  ///< None for the start.
  std::span<const ClockConstraint> guard;
  std::span<const ClockUpdate> updates;  ///< One after another.
  Discrete target;
  std::span<const ClockConstraint> invariant;  ///< Of the target.
  bool can_wait = false;                       ///< Whether time passes at the target.
  bool fault = false;                          ///< If so, only the moves and the guard count.
  std::span<const Clock> stopped = {};         ///< They stand still at the target.
  const TimedNetwork::Synchronisation* synchronisation = nullptr;  ///< Null for a lone edge.
};

/// A `TimedStep` that owns what it refers to.
struct KeptStep {
  explicit KeptStep(const TimedStep& step);

  TimedStep view() const {
    return {moves, guard, updates, target, invariant, can_wait, fault, stopped, synchronisation};
  }

  std::vector<TimedNetwork::Move> moves;
  Conjunction guard;
  std::vector<ClockUpdate> updates;
  std::vector<std::int32_t> target;
  Conjunction invariant;
  bool can_wait;
  bool fault;
  std::vector<Clock> stopped;
  const TimedNetwork::Synchronisation* synchronisation;
};

/// Where `within` holds and none of `outside` does.
struct Region {
  Conjunction within;
  std::vector<Conjunction> outside = {};
};

/// What must hold before the updates for the constraint to hold after them.
ClockConstraint before(std::span<const ClockUpdate> updates, ClockConstraint constraint);

/// The discrete half of a network's semantics, compiled. It knows nothing of zones. A visitor must not call
/// it.
class TimedSemantics {
 public:
  using Visitor = absl::FunctionRef<void(const TimedStep&)>;

  /// The context and the network must outlive it.
  TimedSemantics(const Context& ctx, const TimedNetwork& network);

  /// From all clocks at zero.
  void initial_steps(Visitor visit);
  /// In the same order each time.
  void steps(Discrete source, Visitor visit);
  /// The same, or the initial steps if there is no source.
  std::vector<KeptStep> kept_steps(std::optional<Discrete> source);
  /// Where the query's `bad` holds; nowhere if it asks about liveness.
  std::vector<Region> bad_regions(Discrete state);
  /// Within the invariant: where a step is possible, now or after a delay.
  std::vector<Conjunction> live_regions(Discrete state);
  /// For a liveness query: whether its `bad` holds, and where its `stays` does, short of a deadlock.
  bool is_trigger(Discrete state) { return where(query_, state, false).has_value(); }
  std::optional<Conjunction> stays(Discrete state);
  /// Makes `stays` a part of the target's invariant. False if it cannot hold there.
  bool keep_within(KeptStep& step);
  /// Within `stays`: where a run can end, by waiting for as long as it can without leaving it.
  std::vector<Region> endings(Discrete state);
  /// The most that any clock is compared with. Throws `Unsupported` if two are compared.
  std::int32_t greatest_constant() const;

  /// Whether it matters that a step is not possible, as it does for a deadlock or for priorities.
  bool negations_matter() const { return asks_for_deadlock_ || has_priorities_; }
  bool has_stopwatches() const { return has_stopwatches_; }
  const ClockFormula& guard(TimedNetwork::Move move) const {
    return processes_[move.process].edges[move.edge].guard.formula;
  }
  const ClockFormula& invariant(std::uint32_t process, LocationId location) const {
    return processes_[process].locations[location].invariant.formula;
  }
  const ClockFormula& query() const { return (network_.query.stays ? stays_ : query_).formula; }
  ClockEffects effects(const TimedNetwork::Edge& edge) { return {ctx_, network_, ranges_, edge.effect}; }
  /// Whether a synchronisation can depend on the edge's guard being false.
  bool is_weak(TimedNetwork::Move move) const;
  /// Every constraint on two clocks that the network or its query can test, each or its negation.
  /// Throws `Unsupported` if they are too many, or if a clock is also copied.
  std::vector<ClockConstraint> diagonals();

 private:
  using Move = TimedNetwork::Move;
  using Synchronisation = TimedNetwork::Synchronisation;

  struct Condition {
    Machine::Code prelude;
    ClockFormula formula;
    bool trivial;
  };
  /// What a guard comes to in the current state.
  struct Enabling {
    std::uint64_t state = 0;
    std::int64_t fault = 0;
    std::uint32_t first_case = 0;
    std::uint32_t end_case = 0;
  };
  struct Edge {
    Condition guard;
    Machine::Code effect;
    LocationId target;
    std::optional<TimedNetwork::Event> event;
    Enabling enabling = {};
  };
  struct Rate {
    Clock clock;
    Machine::Code value;
    Machine::Code applies;
  };
  struct Location {
    Condition invariant;
    TimedNetwork::Location::Kind kind;
    std::vector<EdgeId> edges = {};
    std::vector<EdgeId> lone_edges = {};
    /// The synchronisations whose first strong participant has an edge here.
    std::vector<const Synchronisation*> led = {};
    std::vector<Rate> rates = {};  ///< Of the clocks that are read.
  };
  struct Process {
    std::vector<Location> locations;
    std::vector<Edge> edges;
  };

  Condition compile(const TimedNetwork::Condition& condition);
  std::optional<Conjunction> where(const Condition& condition, Discrete state, bool in_deadlock);
  void compile_rates();
  void find_stopped();
  void steps_of_any_priority(Discrete source, Visitor visit);
  std::vector<ClockFormula::Atom> atoms() const;
  void index(const Synchronisation& synchronisation);
  void load(Discrete state);
  Location& location(std::uint32_t process) {
    return processes_[process].locations[machine_.state()[process]];
  }
  const Enabling& enabling(Move move);
  std::span<const ClockConstraint> case_at(std::uint32_t index) const;
  void try_edge(Move move, absl::FunctionRef<void()> then);
  void synchronise(const Synchronisation& synchronisation, Visitor visit);
  void join(std::span<const Synchronisation::Participant> rest, Visitor visit);
  void stay_out(const Synchronisation::Participant& participant, absl::FunctionRef<void()> then);
  bool may_synchronise(const Synchronisation& synchronisation);
  void fire(Visitor visit);
  bool enter();
  void arrive(Visitor visit);
  bool is_ready(const Synchronisation::Participant& participant);
  bool is_urgent();

  const Context& ctx_;
  const TimedNetwork& network_;
  Machine machine_;
  Ranges ranges_;
  Condition query_;
  Condition stays_;
  bool asks_for_deadlock_;
  bool has_priorities_ = network_.has_priorities();
  bool has_stopwatches_ = false;
  Machine::Code before_effects_ = machine_.compile(network_.before_effects);
  Machine::Code after_effects_ = machine_.compile(network_.after_effects);
  std::vector<Process> processes_;
  std::vector<const Synchronisation*> leaderless_;
  std::vector<const Synchronisation*> urgent_;
  absl::flat_hash_set<std::pair<std::uint32_t, TimedNetwork::Event>> weak_;

  // What the current visit works on.
  std::uint64_t state_count_ = 0;
  std::vector<std::int32_t> source_;
  std::vector<std::int32_t> target_;
  bool committed_ = false;
  Conjunction case_constraints_;
  std::vector<std::uint32_t> case_ends_;
  const Synchronisation* joining_ = nullptr;
  std::vector<Move> moves_;
  Conjunction guard_;
  std::vector<ClockUpdate> updates_;
  Conjunction invariant_;
  Conjunction unused_;
  std::vector<Clock> stopped_;
};

}  // namespace hone::detail
