#pragma once

#include <map>

#include <absl/functional/function_ref.h>

#include "hone/core/symex/loop_nest.h"
#include "hone/core/symex/loop_summary.h"
#include "hone/core/symex/term_values.h"
#include "hone/core/unwinding.h"

namespace hone::symex {

/// One symbolic execution of a program: all runs at once, joined wherever they meet. Whatever the policy
/// says, no run of the program fails unless `goal` can hold. The same answers of the policy give the same
/// nodes.
class Execution {
 public:
  using Action = UnwindingProof::Action;

  /// The end of a round of a loop, or a recursive call.
  struct Visit {
    LocationId head;
    std::uint32_t rounds;  ///< With this one.
    Id reached;
    bool is_decided;     ///< Every run that has entered the loop is still in it.
    std::size_t growth;  ///< How many symbolic values have been made since then.
    bool can_summarise;
    bool is_in_summary;  ///< It is not part of a run, but of the search for the summary of an outer loop.
  };
  using Policy = absl::FunctionRef<Action(const Visit&)>;

  /// An edge that the runs with these decisions take.
  struct Taken {
    EdgeId edge;
    Id decided;
    std::uint32_t choices_end;
  };
  struct Choice {
    Term local;
    Ref value;
  };
  struct Failure {
    Id happens;
    std::size_t step;  ///< Among those that are taken.
    Id goal_so_far;
  };
  /// A place at which the execution may differ from the program, because of a loop.
  struct Departure {
    Id stays_exact;
    LocationId head;
  };

  /// Throws `Unsupported` on what is not made of bits.
  Execution(const Context& ctx, const LoopNest& nest, const Budget& budget);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;

  /// Once.
  void run(Policy policy);

  const Dag& dag() const { return dag_; }
  Id goal() const { return goal_; }
  std::span<const Failure> failures() const { return failures_; }
  /// Cuts, and summaries.
  std::span<const Departure> departures() const { return departures_; }
  /// In order. Those whose decisions hold are one run.
  std::span<const Taken> taken() const { return taken_; }
  std::span<const Choice> choices() const { return choices_; }
  std::optional<Ref> initial(std::uint32_t variable) const { return stores_.initial(variable); }

 private:
  using Place = LoopNest::Place;
  using Step = LoopNest::Step;

  struct State {
    Stores::Store store;
    PathId path;
  };
  struct Entered {
    Id decided = kYes;
    std::size_t size = 0;
    std::uint32_t rounds = 0;
    bool is_summarised = false;
  };
  /// One call of a procedure, or one round of a loop that is to be summarised.
  struct Frame {
    std::optional<EdgeId> returns_by = {};
    Place end = UINT32_MAX;
    std::map<Place, std::vector<State>> waiting = {};
    std::vector<State> returned = {};
    absl::flat_hash_map<LocationId, Entered> loops = {};
  };
  struct Branch {
    const Step* step;
    Id guard;
    Id decision = kYes;
    State state = {};
  };

  void drain(Frame& frame);
  State joined(const std::vector<State>& states);
  State joined(State first, State second);
  /// Returns the place at which this state can go on at once, since no other waits before that.
  std::optional<Place> advance(Frame& frame, LocationId location, State& state);
  void decide_among(std::span<Branch> branches);
  std::vector<Id> conjuncts_of(Term guard);
  void take(Branch& branch);
  void record(const Step& step, PathId path);
  void assume(State& state, Id formula);
  Id reached(const State& state) { return dag_.both(assumed_, paths_.decided(state.path)); }
  void hand_on(Frame& frame, const Step& step, State state);
  void call(Frame& frame, const Step& step, State state);
  void cut(const State& state, LocationId head);

  // loops.cc
  /// Returns whether the state starts another round.
  bool end_round(Frame& frame, LocationId head, State& state);
  void add_further_rounds(LocationId head, State& state);
  /// Returns whether it has found more variables that change.
  bool try_round(LocationId head, State& start, Round& round);

  const Context& ctx_;
  const LoopNest& nest_;
  const Budget& budget_;
  std::optional<Policy> policy_;
  Dag dag_;
  Arrays arrays_{dag_};
  Paths paths_{dag_};
  Stores stores_;
  TermValues values_;

  /// All that has been assumed so far, each under the decisions of its path.
  Id assumed_ = kYes;
  Id goal_ = kNo;
  std::vector<Failure> failures_;
  std::vector<Departure> departures_;
  std::vector<Taken> taken_;
  std::vector<Choice> choices_;
  absl::flat_hash_map<LocationId, Entered> procedures_;
  std::uint32_t call_depth_ = 0;
  std::uint32_t summary_depth_ = 0;
  std::uint64_t step_count_ = 0;
};

}  // namespace hone::symex
