#pragma once

#include <functional>

#include "hone/core/symex/dag.h"
#include "hone/core/threads/events.h"
#include "hone/core/threads/pairs.h"

namespace hone::threads {

using EventId = std::uint32_t;

/// The events of executions and their basic relations, each under a condition. For one execution, all
/// conditions are `symex::kYes`.
struct ExecutionGraph {
  using Base = MemoryModel::Base;

  struct Node {
    Event::Kind kind;
    ThreadId thread;      ///< `kNobody` for an initial write.
    std::uint64_t order;  ///< Within its thread.
    std::uint32_t step;
    const ConcurrentProgram::Tags* tags;
    symex::Id happens = symex::kYes;
    bool can_race = false;
  };
  struct Link {
    EventId to;
    symex::Id holds;  ///< Besides that both events happen.
  };

  EventId add(Node node);
  /// For a base from `ReadsFrom` on.
  void relate(Base base, EventId from, EventId to, symex::Id holds = symex::kYes);
  std::span<const Link> links(Base base, EventId from) const {
    return links_[from].at(static_cast<std::size_t>(base));
  }
  /// The condition of a pair, besides that both events happen.
  symex::Id condition(Base base, EventId from, EventId to) const;
  bool is_in(const std::string& set, EventId event) const;

  std::vector<Node> events;

 private:
  std::vector<std::array<std::vector<Link>, MemoryModel::kBases>> links_;
};

/// The `order` of an event of a step, given that of the last one before it.
std::uint64_t order_of(const Event& event, std::uint64_t count);

/// Evaluates a memory model on some events of a graph, of whose conditions only some may be known.
class Relations {
 public:
  enum class Truth : std::uint8_t { False, True, Open };
  using NodeId = MemoryModel::NodeId;

  /// If it `is_whole`, no event that is left out happens. The results speak of the events by their places in
  /// the list.
  Relations(const MemoryModel& model, const ExecutionGraph& graph, std::vector<EventId> events, bool is_whole,
            std::function<Truth(symex::Id)> truth);

  std::span<const EventId> events() const { return events_; }
  /// The pairs that it has in every execution that agrees with what is known.
  const Pairs& surely(NodeId node) { return value(node, true); }
  /// At least those that it has in some.
  const Pairs& perhaps(NodeId node) { return value(node, false); }
  /// In every such execution.
  bool violates(const MemoryModel::Axiom& axiom);
  /// The first axiom that is so violated, or null.
  const MemoryModel::Axiom* violated();

 private:
  const Pairs& value(NodeId node, bool is_sure);
  Pairs compute(const MemoryModel::Node& node, bool is_sure);
  Pairs of_base(MemoryModel::Base base, bool is_sure) const;
  Pairs where(bool is_sure, absl::FunctionRef<bool(std::size_t, std::size_t)> holds) const;
  void solve(NodeId first, bool is_sure);
  bool counts(symex::Id condition, bool is_sure) const;

  const MemoryModel& model_;
  const ExecutionGraph& graph_;
  std::vector<EventId> events_;
  absl::flat_hash_map<EventId, std::size_t> places_;
  bool is_whole_;
  std::function<Truth(symex::Id)> truth_;
  std::vector<std::array<std::optional<Pairs>, 2>> values_;
};

}  // namespace hone::threads
