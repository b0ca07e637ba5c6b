#pragma once

#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/context.h"
#include "hone/core/diagnostics.h"
#include "hone/core/program.h"
#include "hone/core/statement.h"

namespace hone {

/// A clock of a network, by its index there. The constant zero is no clock: where one may stand for the
/// other, the type is `std::optional<Clock>`.
enum class Clock : std::uint16_t {};

/// `left - right < bound`, or `<=`. An absent clock is zero.
struct ClockConstraint {
  /// Larger constants throw `Unsupported`.
  static constexpr std::int32_t kMaxBound = 200'000'000;

  ClockConstraint negated() const { return {right, left, -bound, !strict}; }
  auto operator<=>(const ClockConstraint&) const = default;

  std::optional<Clock> left;
  std::optional<Clock> right;
  std::int32_t bound = 0;
  bool strict = false;
};

/// Timed automata over shared bounded integers, which move alone or in synchronisations.
///
/// A step checks the guards of all its edges, runs their effects in order, and must end within the
/// invariants. While a process is at a committed location, each step must move such a process. Time passes
/// within the invariants, unless a location is urgent or committed, or an urgent synchronisation has its
/// guards true. A step is possible only if none of a higher priority is. The network is safe if no reachable
/// state has a fault or makes `query.bad` true.
///
/// Clocks are real variables. A comparison of reals must come to `x ~ e` or `x - y ~ e`, and a clock may be
/// assigned `e` or `y + e`, where `e` is `to_real` of an integer term without clocks, or a whole constant.
/// Comparisons may lie under any connective, but in each discrete state an invariant must be one conjunction.
struct TimedNetwork {
  static constexpr std::size_t kMaxClocks = 1000;

  /// A member of a scalar set, such as the number of a process. Marking the parts of a network with the
  /// members that they belong to, or are indexed by, tells the search where to look for symmetry. A wrong
  /// mark costs only that.
  struct Member {
    std::uint32_t set = 0;
    std::int32_t value = 0;

    auto operator<=>(const Member&) const = default;
  };
  using Members = std::vector<Member>;

  /// An integer, or an array from 0 of as many integers as it has cells. Every effect must keep each cell in
  /// its range, or else block or set a fault.
  struct Data {
    struct Cell {
      std::string name;  ///< Unique within the network, such as `P.queue[2].id`.
      std::int32_t low = 0;
      std::int32_t high = 0;
      std::int32_t initial = 0;
      Members members = {};
    };

    Term term;
    std::vector<Cell> cells;
    /// No part of the state: whatever reads it has written it first. The ranges need not be tight.
    bool temporary = false;
    std::optional<std::uint32_t> holds = {};  ///< The scalar set whose members its values are.
  };

  /// A formula, and what must run first to give it a value: a statement that writes only temporaries and the
  /// fault, and neither blocks nor reads a clock.
  struct Condition {
    Term formula = kTrue;
    Stmt prelude = {};
  };

  /// The clock runs at the integer `value` while `applies` holds. Both are read after the invariant's
  /// prelude. A clock that anything compares must have the rate 0 or 1, and any clock has 1 unless it is
  /// given one.
  struct Rate {
    Term clock;
    Term value;
    Term applies = kTrue;
  };

  struct Location {
    enum class Kind : std::uint8_t { Normal, Urgent, Committed };

    std::string name;  ///< Unique within the process.
    Position origin = {};
    bool initial = false;
    Kind kind = Kind::Normal;
    Condition invariant = {};
    std::vector<Rate> rates = {};
  };

  using Event = std::uint32_t;

  struct Edge {
    LocationId source = 0;
    LocationId target = 0;
    /// With an event it moves only in synchronisations, and without one only alone.
    std::optional<Event> event = {};
    Condition guard = {};
    /// Has no havoc, choice or relation, and no condition on a clock. An `assume` that fails disables the
    /// step.
    Stmt effect = {};
    Position origin = {};
    std::string label = {};  ///< What a trace adds to `source -> target`, such as `go[2]!`.
    /// A step has the highest priority among its edges. Where those are equal, that of its processes decides.
    std::uint32_t priority = 0;
    Members members = {};  ///< Beyond those of its process.
  };

  struct Process {
    std::string name;  ///< Unique within the network.
    Term location;     ///< An integer variable that holds the index of the current location. Only read it.
    std::vector<Location> locations;
    std::vector<Edge> edges;
    std::uint32_t priority = 0;
    Members members = {};
  };

  /// Each participant takes one edge with its event. A weak one stays out if, and only if, none of its
  /// edges with the event has a true guard. At least one takes part.
  struct Synchronisation {
    struct Participant {
      std::uint32_t process = 0;
      Event event = 0;
      bool weak = false;
    };

    std::vector<Participant> participants;  ///< Different processes, in the order of their effects.
    bool urgent = false;                    ///< Its edges must have no clock in their guards.
  };

  /// A fault that a prelude has met and taken back, since it counts only for some values of the clocks. In
  /// `x < 3 && a[i] == 0`, the index is no error while `x >= 3`.
  struct HeldFault {
    Term condition;  ///< When it counts.
    Term number;     ///< What `fault` would be.
  };

  struct Query {
    Condition bad = {kFalse};
    std::string text = {};
    bool asks_for_witness = false;  ///< It reads `E<> bad`, so a trace satisfies it.
    /// For liveness. Then a bad state is one where `bad` holds, and from which this holds along a whole run:
    /// one with infinitely many steps, or that ends in a deadlock or in waiting for ever. `bad` then reads no
    /// clock, and this comes to one conjunction in each discrete state.
    std::optional<Condition> stays = {};
    bool only_at_start = false;               ///< With `stays`: only an initial state can be bad.
    std::vector<HeldFault> held_faults = {};  ///< The cases of `bad` that are errors.
  };

  /// An error at run time, such as an index out of range.
  struct Fault {
    std::string message;
    Position origin = {};
    /// The format does not say what happens here, so a run that comes to it decides nothing.
    bool is_open = false;
  };

  struct Move {
    std::uint32_t process = 0;
    EdgeId edge = 0;

    auto operator<=>(const Move&) const = default;
  };

  /// Evidence for `unsafe`: a run from the initial values, with exact delays.
  struct Counterexample {
    struct Step {
      Number delay;             ///< Before the moves.
      std::vector<Move> moves;  ///< In the order of their effects.

      bool operator==(const Step&) const = default;
    };

    std::vector<LocationId> start;  ///< For each process.
    std::vector<Step> steps;
    Number last_delay;
    /// For a lasso: after so many steps, the run is in the same region as after all of them.
    std::optional<std::size_t> loop_from = {};

    bool operator==(const Counterexample&) const = default;
  };

  /// Two members of a scalar set change places. Each list gives the counterpart of each item, whose own
  /// counterpart is that item again.
  struct Swap {
    std::vector<std::uint32_t> places;  ///< In a state, as an `Invariant` lists it.
    std::vector<std::uint32_t> clocks;
    std::vector<std::vector<EdgeId>> edges;  ///< By process; the counterpart is an edge of its counterpart.
    std::vector<std::uint32_t> holders;      ///< The places in which the two values are exchanged, ascending.
    std::int32_t first = 0;
    std::int32_t second = 0;
  };

  /// Evidence for `safe`: zones that hold the initial states and no bad one, and are closed under successors
  /// up to simulation. It is a view, as a copy of a search's zones could double its memory.
  struct Invariant {
    /// `state` has each process's location, then each cell of the data that is not temporary.
    using Visitor =
        absl::FunctionRef<void(std::span<const std::int32_t> state, std::span<const ClockConstraint> zone)>;

    std::size_t size = 0;
    std::function<void(Visitor)> for_each = [](Visitor /*visit*/) {};
    /// For liveness: from the last so many zones, each step leaves `stays` or leads to an earlier one of
    /// them.
    std::size_t watched = 0;
    /// Symmetries of the network and its query. The zones then hold successors only as these sort them.
    std::vector<Swap> swaps = {};
  };

  explicit TimedNetwork(Context& ctx);

  /// Throws `Unsupported` past `kMaxClocks`.
  Term add_clock(Context& ctx, std::string name);
  Term add_integer(Context& ctx, Data::Cell cell, bool temporary = false);
  Term add_array(Context& ctx, std::string name, std::vector<Data::Cell> cells, bool temporary = false);
  Process& add_process(Context& ctx, std::string name);
  /// A statement that records a fault unless `condition` holds or there is one already. Statements go on
  /// after it, so a `while` must also test `no_fault`. A guard with a fault counts as true, and no effect
  /// starts after one.
  Stmt require(Context& ctx, Term condition, std::string message, Position origin);
  Term no_fault(Context& ctx) const { return ctx.eq(fault, ctx.integer(0)); }
  /// The names of what a state of an `Invariant` lists.
  std::vector<std::string> state_names() const;
  bool has_priorities() const;
  bool has_hooks() const { return !before_effects.is_empty() || !after_effects.is_empty(); }
  /// The cells that a state lists after the locations.
  std::vector<const Data::Cell*> state_cells() const;
  std::pair<std::uint32_t, std::uint32_t> priority_of(std::span<const Move> moves) const;

  std::vector<Term> clocks;
  std::map<Clock, Members> clock_members;
  std::vector<Data> data;
  std::vector<Process> processes;
  std::vector<Synchronisation> synchronisations;
  /// Each step runs these before and after its effects. They may set a clock only to 0.
  Stmt before_effects = {};
  Stmt after_effects = {};
  std::vector<Fault> faults;
  Query query;
  Term fault;     ///< An integer variable: 0, or 1 more than an index into `faults`.
  Term deadlock;  ///< A Boolean variable for `query.bad.formula`: no step is possible, now or after a delay.
};

}  // namespace hone
