#pragma once

#include <set>

#include "hone/core/threads/communication.h"

namespace hone::threads {

using Lemma = ConcurrentProgram::Bounded::Proof::Lemma;

/// Checks candidate executions against a memory model, and says of each cycle that it finds which choices
/// have made it (Haas, Meyer and Ponce de León, OOPSLA 2022).
class Reasons {
 public:
  Reasons(const MemoryModel& model, const ExecutionGraph& graph);

  /// All that an execution is made of.
  std::span<const Id> conditions() const { return conditions_; }
  /// None if the execution is consistent.
  std::vector<Lemma> against(const std::function<bool(Id)>& holds);

 private:
  using NodeId = MemoryModel::NodeId;
  using Path = std::vector<std::size_t>;

  void add_lemmas(const MemoryModel::Axiom& axiom, std::vector<Lemma>& lemmas);
  Lemma lemma_for(NodeId node, const Path& path);
  void explain(NodeId node, std::size_t a, std::size_t b);
  void explain_absence(NodeId node, std::size_t a, std::size_t b);
  void explain_wholly(NodeId node);
  void note(Id condition);
  void note_event(std::size_t place);

  const MemoryModel& model_;
  const ExecutionGraph& graph_;
  std::vector<Id> conditions_;
  const std::function<bool(Id)>* holds_ = nullptr;
  std::optional<Relations> relations_;
  std::set<Id> used_;
  std::set<EventId> events_;
  bool is_whole_ = false;
};

}  // namespace hone::threads
