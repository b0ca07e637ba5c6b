#pragma once

#include "hone/core/threads/precedence.h"
#include "hone/core/unwinding.h"

namespace hone {

/// The clauses of the `Communication`, with these lemmas, have no solution in which a thread fails or is cut.
struct ConcurrentProgram::Bounded::Proof {
  /// An execution in which all these conditions have these values breaks an axiom, among these events; or, if
  /// none is listed, among all.
  struct Lemma {
    std::vector<threads::EventId> events;
    std::vector<std::pair<symex::Id, bool>> conditions;
  };

  std::vector<Lemma> lemmas;
  UnwindingProof refutation;
};

namespace threads {

/// All the ways in which the events of an unrolling can read from each other and be ordered, whether or not
/// the memory model allows them.
class Communication {
 public:
  struct Source {
    std::optional<std::uint32_t> access;  ///< Nothing for the initial write.
    Id is_read;
  };

  Communication(const ConcurrentProgram& program, const EventProgram& events, Unrolling& unrolling,
                const Budget& budget);

  const ExecutionGraph& graph() const { return graph_; }
  /// What holds in every execution.
  std::span<const Id> demands() const { return demands_; }
  /// A thread fails, or is cut.
  Id goal() const { return goal_; }
  /// Nothing for a read that the model does not see.
  std::optional<EventId> event_of(std::uint32_t access) const { return events_of_[access]; }
  std::span<const Source> sources_of(std::uint32_t read) const { return sources_[read]; }

 private:
  using Access = Unrolling::Access;
  struct Write {
    std::optional<std::uint32_t> access;
    EventId event;
    Id index;
    std::vector<Id> value;
  };

  ThreadId thread_of(std::uint32_t access) const;
  bool may_precede(std::uint32_t earlier, std::uint32_t later) const;
  bool may_meet(std::optional<std::uint32_t> a, std::uint32_t b) const;
  Id same_index(Id a, Id b) { return a == b ? symex::kYes : dag_.equal(a, b); }
  void demand(Id premise, Id conclusion);
  void add_cell(std::uint32_t cell, std::span<const std::uint32_t> accesses);
  std::vector<Write> initial_writes(std::uint32_t cell, std::span<const std::uint32_t> accesses);
  void order_writes(std::span<const Write> writes);
  void add_sources(std::uint32_t read, std::span<const Write> writes);
  void keep_last_write(std::uint32_t read, const Write& source, Id is_read, std::span<const Write> writes);
  void relate_within_thread(std::uint32_t earlier, std::uint32_t later);
  void hand_over(EventId write, EventId read);
  void add_suspects();

  const ConcurrentProgram& program_;
  const EventProgram& events_;
  Unrolling& unrolling_;
  symex::Dag& dag_;
  std::span<const Access> accesses_;
  ExecutionGraph graph_;
  std::vector<std::optional<EventId>> events_of_;
  std::vector<std::vector<Source>> sources_;
  std::vector<Id> demands_;
  Id goal_;
  bool may_read_ahead_;
  std::optional<Precedence> precedence_;
};

}  // namespace threads
}  // namespace hone
