#include "hone/analysis/engines/threads/reasons.h"

#include <algorithm>

namespace hone::threads {
namespace {

using Base = MemoryModel::Base;
using ModelOp = MemoryModel::Op;

/// Of one pair or more. Empty if there is none.
std::vector<std::size_t> shortest_path(const Pairs& pairs, std::size_t from, std::size_t to) {
  std::vector<std::size_t> before(pairs.size(), SIZE_MAX);
  std::vector<std::size_t> open{from};
  for (std::size_t next = 0; next < open.size(); ++next) {
    if (pairs.has(open[next], to)) {
      std::vector path{to};
      for (std::size_t at = open[next]; at != from; at = before[at]) path.push_back(at);
      path.push_back(from);
      std::ranges::reverse(path);
      return path;
    }
    pairs.for_each_from(open[next], [&, at = open[next]](std::size_t target) {
      if (target == from || before[target] != SIZE_MAX) return;
      before[target] = at;
      open.push_back(target);
    });
  }
  return {};
}

}  // namespace

Reasons::Reasons(const MemoryModel& model, const ExecutionGraph& graph) : model_(model), graph_(graph) {
  std::set<Id> all;
  for (EventId event = 0; event < graph.events.size(); ++event) {
    all.insert(graph.events[event].happens);
    for (std::size_t base = 0; base < MemoryModel::kBases; ++base) {
      for (const ExecutionGraph::Link& link : graph.links(static_cast<Base>(base), event))
        all.insert(link.holds);
    }
  }
  conditions_.assign(all.upper_bound(symex::kYes), all.end());
}

std::vector<Lemma> Reasons::against(const std::function<bool(Id)>& holds) {
  holds_ = &holds;
  std::vector<EventId> events;
  for (EventId event = 0; event < graph_.events.size(); ++event) {
    if (const Id happens = graph_.events[event].happens;
        happens == symex::kYes || (happens != symex::kNo && holds(happens)))
      events.push_back(event);
  }
  relations_.emplace(model_, graph_, std::move(events), true, [&](Id condition) {
    return holds(condition) ? Relations::Truth::True : Relations::Truth::False;
  });
  std::vector<Lemma> lemmas;
  for (const MemoryModel::Axiom& axiom : model_.axioms) add_lemmas(axiom, lemmas);
  std::ranges::sort(lemmas, {}, &Lemma::conditions);
  const auto repeats = std::ranges::unique(lemmas, {}, &Lemma::conditions);
  lemmas.erase(repeats.begin(), repeats.end());
  return lemmas;
}

/// Short cycles rule out the most.
void Reasons::add_lemmas(const MemoryModel::Axiom& axiom, std::vector<Lemma>& lemmas) {
  using Kind = MemoryModel::Axiom::Kind;
  constexpr std::size_t most = 200;
  const Pairs& pairs = relations_.value().surely(axiom.relation);
  std::vector<Path> paths;
  if (axiom.kind == Kind::Acyclic) {
    const Pairs reach = pairs.closure();
    for (std::size_t a = 0; a < pairs.size(); ++a) {
      if (reach.has(a, a)) paths.push_back(shortest_path(pairs, a, a));
    }
  } else {
    pairs.for_each([&](std::size_t a, std::size_t b) {
      if (a == b || axiom.kind == Kind::Empty) paths.push_back({a, b});
    });
  }
  std::ranges::stable_sort(paths, {}, &Path::size);
  for (const Path& path : std::span(paths).first(std::min(most, paths.size()))) {
    if (path.size() <= paths[0].size() + 1) lemmas.push_back(lemma_for(axiom.relation, path));
  }
}

Lemma Reasons::lemma_for(NodeId node, const Path& path) {
  used_.clear();
  events_.clear();
  is_whole_ = false;
  for (std::size_t i = 1; i < path.size(); ++i) explain(node, path[i - 1], path[i]);
  Lemma lemma;
  if (!is_whole_) lemma.events.assign(events_.begin(), events_.end());
  for (const Id condition : used_) lemma.conditions.emplace_back(condition, (*holds_)(condition));
  return lemma;
}

void Reasons::note(Id condition) {
  if (condition > symex::kYes) used_.insert(condition);
}

void Reasons::note_event(std::size_t place) {
  const EventId event = relations_.value().events()[place];
  events_.insert(event);
  note(graph_.events[event].happens);
}

// These recurse over the definitions of the model.
void Reasons::explain(NodeId node, std::size_t a, std::size_t b) {
  Relations& relations = relations_.value();
  const auto& [op, left, right, base, name] = model_.nodes[node];
  note_event(a);
  note_event(b);
  switch (op) {
    case ModelOp::Base: note(graph_.condition(base, relations.events()[a], relations.events()[b])); return;
    case ModelOp::Set: return;
    case ModelOp::Recursive: explain_wholly(node); return;
    case ModelOp::Inverse: explain(left, b, a); return;
    case ModelOp::Union:
      explain(relations.surely(a == b ? right : left).has(a, b) == (a == b) ? right : left, a, b);
      return;
    case ModelOp::Product:
      explain(left, a, a);
      explain(right, b, b);
      return;
    case ModelOp::Intersection:
      explain(left, a, b);
      explain(right, a, b);
      return;
    case ModelOp::Difference:
      explain(left, a, b);
      explain_absence(right, a, b);
      return;
    case ModelOp::Closure: {
      const Path path = shortest_path(relations.surely(left), a, b);
      for (std::size_t i = 1; i < path.size(); ++i) explain(left, path[i - 1], path[i]);
      return;
    }
    case ModelOp::Sequence:
    case ModelOp::Domain: break;
  }
  std::optional<std::size_t> via;
  relations.surely(left).for_each_from(a, [&, op = op, second = right](std::size_t next) {
    if ((!via || next == a || next == b) && (op == ModelOp::Domain || relations.surely(second).has(next, b)))
      via = next;
  });
  explain(left, a, via.value());
  if (op == ModelOp::Sequence) explain(right, via.value(), b);
}

void Reasons::explain_absence(NodeId node, std::size_t a, std::size_t b) {
  Relations& relations = relations_.value();
  const auto& [op, left, right, base, name] = model_.nodes[node];
  switch (op) {
    case ModelOp::Base: note(graph_.condition(base, relations.events()[a], relations.events()[b])); break;
    case ModelOp::Set: break;
    case ModelOp::Inverse: explain_absence(left, b, a); break;
    case ModelOp::Union:
      explain_absence(left, a, b);
      explain_absence(right, a, b);
      break;
    case ModelOp::Intersection: explain_absence(relations.surely(left).has(a, b) ? right : left, a, b); break;
    case ModelOp::Product:
      relations.surely(left).has(a, a) ? explain_absence(right, b, b) : explain_absence(left, a, a);
      break;
    case ModelOp::Difference:
      relations.surely(left).has(a, b) ? explain(right, a, b) : explain_absence(left, a, b);
      break;
    default: explain_wholly(node);
  }
}

/// Takes all that the relation can depend on.
void Reasons::explain_wholly(NodeId node) {
  is_whole_ = true;
  for (const ExecutionGraph::Node& event : graph_.events) note(event.happens);
  std::set<NodeId> seen;
  for (std::vector open{node}; !open.empty();) {
    const NodeId next = open.back();
    open.pop_back();
    const auto& [op, left, right, base, name] = model_.nodes[next];
    if (!seen.insert(next).second || op == ModelOp::Set) continue;
    if (op != ModelOp::Base) open.push_back(left);
    if (op >= ModelOp::Union && op <= ModelOp::Product) open.push_back(right);
    for (EventId event = 0; event < graph_.events.size() && op == ModelOp::Base; ++event) {
      for (const ExecutionGraph::Link& link : graph_.links(base, event)) note(link.holds);
    }
  }
}

}  // namespace hone::threads
