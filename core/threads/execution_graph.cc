#include "hone/core/threads/execution_graph.h"

#include <algorithm>

namespace hone::threads {

using Base = MemoryModel::Base;

EventId ExecutionGraph::add(Node node) {
  events.push_back(node);
  links_.emplace_back();
  return static_cast<EventId>(events.size() - 1);
}

void ExecutionGraph::relate(Base base, EventId from, EventId to, symex::Id holds) {
  if (holds != symex::kNo) links_[from].at(static_cast<std::size_t>(base)).push_back({to, holds});
}

symex::Id ExecutionGraph::condition(Base base, EventId from, EventId to) const {
  const Node& a = events[from];
  const Node& b = events[to];
  const bool is_internal = from == to || (a.thread == b.thread && a.thread != kNobody);
  const auto as_id = [](bool holds) { return holds ? symex::kYes : symex::kNo; };
  switch (base) {
    case Base::Identity: return as_id(from == to);
    case Base::ProgramOrder: return as_id(is_internal && a.order < b.order);
    case Base::SameThread: return as_id(is_internal);
    case Base::OtherThread: return as_id(a.thread != b.thread);
    case Base::SameStep: return as_id(from == to || (is_internal && a.step == b.step && a.kind == b.kind));
    default: break;
  }
  const std::span<const Link> all = links(base, from);
  const auto found = std::ranges::find(all, to, &Link::to);
  return found == all.end() ? symex::kNo : found->holds;
}

bool ExecutionGraph::is_in(const std::string& set, EventId event) const {
  const Node& node = events[event];
  if ((set == "R" && node.kind == Event::Kind::Read) || (set == "W" && node.kind == Event::Kind::Write))
    return true;
  if (set == "F" || set == "M") return (node.kind == Event::Kind::Fence) == (set == "F");
  return set == "IW" ? node.thread == kNobody : std::ranges::count(*node.tags, set) > 0;
}

std::uint64_t order_of(const Event& event, std::uint64_t count) {
  constexpr std::uint64_t span = std::uint64_t{1} << 32U;
  if (!event.thread) return span + count;
  return (event.kind == Event::Kind::Read ? 0 : 2 * span) + count;
}

Relations::Relations(const MemoryModel& model, const ExecutionGraph& graph, std::vector<EventId> events,
                     bool is_whole, std::function<Truth(symex::Id)> truth)
    : model_(model),
      graph_(graph),
      events_(std::move(events)),
      is_whole_(is_whole),
      truth_(std::move(truth)),
      values_(model.nodes.size()) {
  for (std::size_t i = 0; i < events_.size(); ++i) places_.emplace(events_[i], i);
}

bool Relations::counts(symex::Id condition, bool is_sure) const {
  if (condition <= symex::kYes) return condition == symex::kYes;
  const Truth truth = truth_(condition);
  return truth == Truth::True || (truth == Truth::Open && !is_sure);
}

Pairs Relations::where(bool is_sure, absl::FunctionRef<bool(std::size_t, std::size_t)> holds) const {
  std::vector<std::size_t> happening;
  for (std::size_t i = 0; i < events_.size(); ++i) {
    if (counts(graph_.events[events_[i]].happens, is_sure)) happening.push_back(i);
  }
  Pairs result(events_.size());
  for (const std::size_t a : happening) {
    for (const std::size_t b : happening) {
      if (holds(a, b)) result.add(a, b);
    }
  }
  return result;
}

Pairs Relations::of_base(Base base, bool is_sure) const {
  if (base < Base::ReadsFrom)
    return where(is_sure, [&](std::size_t a, std::size_t b) {
      return graph_.condition(base, events_[a], events_[b]) == symex::kYes;
    });
  const auto happens = [&](EventId event) { return counts(graph_.events[event].happens, is_sure); };
  Pairs result(events_.size());
  for (std::size_t a = 0; a < events_.size(); ++a) {
    for (const auto& [to, holds] :
         happens(events_[a]) ? graph_.links(base, events_[a]) : std::span<const ExecutionGraph::Link>()) {
      const auto b = places_.find(to);
      if (b != places_.end() && happens(to) && counts(holds, is_sure)) result.add(a, b->second);
    }
  }
  return result;
}

Pairs Relations::compute(const MemoryModel::Node& node, bool is_sure) {
  using Op = MemoryModel::Op;
  if (node.op == Op::Base) return of_base(node.base, is_sure);
  Pairs result(events_.size());
  if (node.op == Op::Set) {
    for (std::size_t i = 0; i < events_.size(); ++i) {
      if (graph_.is_in(node.name, events_[i]) && counts(graph_.events[events_[i]].happens, is_sure))
        result.add(i, i);
    }
    return result;
  }
  // These can lead through events that are left out.
  if (!is_sure && !is_whole_ && (node.op == Op::Sequence || node.op == Op::Closure || node.op == Op::Domain))
    return where(false, [](std::size_t /*a*/, std::size_t /*b*/) { return true; });
  const Pairs& left = value(node.left, is_sure);
  switch (node.op) {
    case Op::Union: return left.with(value(node.right, is_sure), std::bit_or());
    case Op::Intersection: return left.with(value(node.right, is_sure), std::bit_and());
    case Op::Difference:
      return left.with(value(node.right, !is_sure), [](std::uint64_t a, std::uint64_t b) { return a & ~b; });
    case Op::Sequence: return left.then(value(node.right, is_sure));
    case Op::Closure: return left.closure();
    case Op::Product:
      return where(is_sure, [&, &right = value(node.right, is_sure)](std::size_t a, std::size_t b) {
        return left.has(a, a) && right.has(b, b);
      });
    default: break;
  }
  left.for_each([&](std::size_t a, std::size_t b) { result.add(node.op == Op::Inverse ? b : a, a); });
  return result;
}

// A reader limits how deep the definitions of a model nest.
const Pairs& Relations::value(NodeId node, bool is_sure) {
  std::optional<Pairs>& known = values_[node].at(is_sure ? 1 : 0);
  const MemoryModel::Node& shape = model_.nodes[node];
  if (!known && shape.op == MemoryModel::Op::Recursive) solve(shape.right, is_sure);
  if (!known) known = compute(shape, is_sure);
  return *known;
}

void Relations::solve(NodeId first, bool is_sure) {
  const std::size_t side = is_sure ? 1 : 0;
  NodeId end = first;
  NodeId last_used = first;
  for (; end < model_.nodes.size() && model_.nodes[end].op == MemoryModel::Op::Recursive &&
         model_.nodes[end].right == first;
       ++end) {
    values_[end].at(side).emplace(events_.size());
    last_used = std::max(last_used, model_.nodes[end].left);
  }
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (NodeId node = first; node < end; ++node) {
      for (NodeId part = end; part <= last_used; ++part) values_[part].at(side).reset();
      Pairs next = value(model_.nodes[node].left, is_sure);
      has_grown = has_grown || next != values_[node].at(side);
      values_[node].at(side) = std::move(next);
    }
  }
}

bool Relations::violates(const MemoryModel::Axiom& axiom) {
  using Kind = MemoryModel::Axiom::Kind;
  const Pairs& relation = surely(axiom.relation);
  if (axiom.kind == Kind::Empty) return relation != Pairs(events_.size());
  const Pairs paths = axiom.kind == Kind::Acyclic ? relation.closure() : relation;
  for (std::size_t i = 0; i < events_.size(); ++i) {
    if (paths.has(i, i)) return true;
  }
  return false;
}

const MemoryModel::Axiom* Relations::violated() {
  const auto found =
      std::ranges::find_if(model_.axioms, [&](const MemoryModel::Axiom& axiom) { return violates(axiom); });
  return found == model_.axioms.end() ? nullptr : &*found;
}

}  // namespace hone::threads
