#pragma once

#include "hone/core/budget.h"
#include "hone/core/symex/loop_nest.h"
#include "hone/core/symex/term_values.h"
#include "hone/core/threads/execution_graph.h"

namespace hone::threads {

using symex::Id;

/// The threads of a program, each executed symbolically by itself. Each read finds any value, and leaves an
/// event that `Communication` ties to the writes. No execution fails unless `fails` or some cut can hold
/// together with the `demands`.
class Unrolling {
 public:
  struct Access {
    const Event* event;
    std::uint32_t step;
    Id happens;
    Id index;
    std::vector<Id> value;
    Id section;
    Id own_bit;
    std::vector<Id> dependencies;
    std::vector<bool> may_follow;  ///< For each earlier access, whether a path of the thread has both.
  };
  struct Step {
    EdgeId edge;
    ThreadId thread;
    Id taken;
    std::vector<std::optional<symex::Ref>> choices;
  };
  /// A loop would go on past its rounds. Without a head, a second instance of a thread would start.
  struct Cut {
    Id happens;
    std::optional<LocationId> head;
    bool is_in_section;
  };

  /// Throws `Unsupported` on what is not made of bits, and on too many events.
  Unrolling(const Context& ctx, const ConcurrentProgram& program, const Sharing& sharing,
            const EventProgram& events, const std::map<LocationId, std::uint32_t>& rounds,
            const Budget& budget);
  Unrolling(const Unrolling&) = delete;
  Unrolling& operator=(const Unrolling&) = delete;

  symex::Dag& dag() { return dag_; }
  std::span<const Access> accesses() const { return accesses_; }
  std::span<const Step> steps() const { return steps_; }
  std::span<const Cut> cuts() const { return cuts_; }
  std::span<const Id> demands() const { return demands_; }
  Id fails() const { return fails_; }
  Id needs_race() const { return needs_race_; }
  /// What the first thread has left in a variable when the others start, or in one of its elements.
  Id initial_in_memory(Term variable, std::optional<Id> index);
  std::optional<symex::Ref> initial(std::uint32_t variable) const { return stores_.initial(variable); }

 private:
  using Place = symex::LoopNest::Place;
  struct State {
    symex::Stores::Store store;
    symex::PathId path;
    Id section = symex::kNo;
    std::vector<bool> earlier = {};  // The accesses that it may have made.
  };
  struct Loop {
    symex::Stores::Store store;  // When the round at hand began.
    std::size_t first_step = 0;
    std::size_t first_access = 0;
    std::uint32_t rounds = 0;
    bool is_left = false;                               // By some state, in this round.
    Id has_only_paused = symex::kNo;                    // In the round before.
    std::set<std::pair<std::uint32_t, Id>> locks = {};  // The cells and indices that pauses have written.
  };

  void run(ThreadId thread, State start);
  State joined(std::vector<State> states);
  void begin_round(LocationId head, State& state);
  bool end_round(LocationId head, State& state);
  Id changes_anything(LocationId head, const State& state);
  Id needs_another_round(LocationId head, const State& state);
  Id changes_memory(std::size_t access);
  bool pauses(const Access& access) const { return program_.action(steps_[access.step].edge).pauses; }
  void advance(ThreadId thread, LocationId location, State& state);
  Id readiness(EdgeId edge, Id wants_to, LocationId location);
  bool are_exclusive(EdgeId first, EdgeId second) const;
  void take(ThreadId thread, const symex::LoopNest::Step& step, State state);
  void add_accesses(EdgeId edge, State& state);

  const Context& ctx_;
  const ConcurrentProgram& program_;
  const Sharing& sharing_;
  const EventProgram& events_;
  const std::map<LocationId, std::uint32_t>& rounds_;
  const Budget& budget_;
  std::vector<std::set<std::uint32_t>> live_;
  symex::LoopNest nest_;
  symex::Dag dag_;
  symex::Arrays arrays_{dag_};
  symex::Paths paths_{dag_};
  symex::Stores stores_;
  symex::TermValues values_;

  std::map<Place, std::vector<State>> waiting_;
  std::map<LocationId, Loop> loops_;
  std::vector<std::vector<State>> starts_;  // For each thread.
  std::vector<Id> started_;
  std::vector<Id> ended_;
  std::vector<std::pair<Id, ThreadId>> joins_;
  std::vector<State> no_longer_alone_;
  std::optional<State> memory_;

  std::vector<Access> accesses_;
  std::vector<Step> steps_;
  std::vector<Cut> cuts_;
  std::vector<Id> demands_;
  Id fails_ = symex::kNo;
  Id needs_race_ = symex::kNo;
};

}  // namespace hone::threads
