#include "hone/analysis/arg/graph.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/str_cat.h>

#include "hone/core/dot.h"

namespace hone {
namespace {

using Event = Observer::NodeEvent::Kind;

void forget(auto& ids, NodeId id) {
  const auto found = std::find(ids.rbegin(), ids.rend(), id);
  if (found != ids.rend()) ids.erase(std::prev(found.base()));
}

}  // namespace

ArgGraph::ArgGraph(SearchOrder order, Statistics& stats, Observer* observer)
    : order_(std::move(order)), observer_(observer) {
  for (const char* name : {"arg.added", "arg.expanded", "arg.covered", "arg.removed"})
    event_counts_.push_back(&stats.counts[name]);
}

void ArgGraph::announce(Event kind, NodeId node) {
  ++*event_counts_[static_cast<std::size_t>(kind)];
  if (observer_ != nullptr) observer_->on_node({kind, node, nodes_[node].location});
}

std::vector<NodeId> ArgGraph::path_to(NodeId node) const {
  std::vector<NodeId> path;
  for (; node != kNoNode; node = nodes_[node].parent) path.push_back(node);
  std::ranges::reverse(path);
  return path;
}

std::optional<NodeId> ArgGraph::ancestor_at(NodeId from, LocationId location) const {
  for (; from != kNoNode; from = nodes_[from].parent) {
    if (nodes_[from].location == location) return from;
  }
  return std::nullopt;
}

NodeId ArgGraph::add(NodeId parent, std::uint32_t move, LocationId location, bool is_error) {
  if (free_.empty()) {
    free_.push_back(static_cast<NodeId>(nodes_.size()));
    nodes_.emplace_back();
    filings_.emplace_back();
  }
  const NodeId id = free_.back();
  free_.pop_back();
  nodes_[id] = {is_error ? Status::Error : Status::Waiting,       location, parent,  move,
                parent == kNoNode ? 0 : nodes_[parent].depth + 1, kNoNode,  ++clock_};
  if (parent == kNoNode) {
    roots_.push_back(id);
  } else {
    nodes_[parent].children.push_back(id);
  }
  if (is_error) {
    errors_.push_back(id);
  } else {
    enqueue(id);
  }
  announce(Event::Added, id);
  return id;
}

void ArgGraph::enqueue(NodeId node) {
  filings_[node].ticket = ++clock_;
  waitlist_.push({order_({node, nodes_[node].location, nodes_[node].depth}), clock_, node});
}

std::optional<NodeId> ArgGraph::next() {
  while (!waitlist_.empty() && waitlist_.top().ticket != filings_[waitlist_.top().node].ticket)
    waitlist_.pop();
  return waitlist_.empty() ? std::nullopt : std::optional(waitlist_.top().node);
}

void ArgGraph::set_expanded(NodeId node, std::size_t shape, std::size_t key) {
  filings_[node] = {0, shape, key};
  nodes_[node].moves_to_redo.clear();
  if (std::exchange(nodes_[node].status, Status::Expanded) != Status::Expanded)
    reached_[nodes_[node].location][shape][key].push_back(node);
  announce(Event::Expanded, node);
}

void ArgGraph::revisit_expanded() {
  for (NodeId node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].status == Status::Expanded && filings_[node].ticket == 0) enqueue(node);
  }
}

void ArgGraph::leave_reached_set(NodeId node) {
  auto& shapes = reached_[nodes_[node].location];
  const Filing& filing = filings_[node];
  Buckets& buckets = shapes[filing.shape];
  forget(buckets[filing.key], node);
  if (buckets[filing.key].empty()) buckets.erase(filing.key);
  if (buckets.empty()) shapes.erase(filing.shape);
  for (const NodeId covered : std::exchange(nodes_[node].covered, {})) uncover(covered);
}

void ArgGraph::cover(NodeId node, NodeId coverer) {
  if (nodes_[node].status == Status::Expanded) {
    for (const NodeId child : std::exchange(nodes_[node].children, {})) remove_subtree(child);
    leave_reached_set(node);
    nodes_[node].moves_to_redo.clear();
  }
  filings_[node].ticket = 0;
  nodes_[node].status = Status::Covered;
  nodes_[node].coverer = coverer;
  nodes_[coverer].covered.push_back(node);
  announce(Event::Covered, node);
}

void ArgGraph::uncover(NodeId node) {
  forget(nodes_[std::exchange(nodes_[node].coverer, kNoNode)].covered, node);
  nodes_[node].status = Status::Waiting;
  enqueue(node);
}

void ArgGraph::remove_subtree(NodeId root) {
  std::vector<NodeId> open{root};
  while (!open.empty()) {
    const NodeId id = open.back();
    open.pop_back();
    Node& node = nodes_[id];
    if (node.status == Status::Expanded) leave_reached_set(id);
    if (node.status == Status::Covered) forget(nodes_[node.coverer].covered, id);
    if (node.status == Status::Error) forget(errors_, id);
    open.insert(open.end(), node.children.begin(), node.children.end());
    announce(Event::Removed, id);
    node = {Status::Removed};
    filings_[id].ticket = 0;
    free_.push_back(id);
  }
}

void ArgGraph::prune(std::span<const NodeId> cut, bool redo_moves) {
  for (const NodeId id : cut) {
    if (nodes_[id].status == Status::Removed) continue;
    const NodeId parent = nodes_[id].parent;
    if (parent == kNoNode) {
      // Roots have no move to redo: the abstractor makes them anew once none is left.
      for (const NodeId root : std::exchange(roots_, {})) remove_subtree(root);
      waitlist_ = {};
      return;
    }
    Ids& redo = nodes_[parent].moves_to_redo;
    if (redo_moves && std::ranges::count(redo, nodes_[id].move) == 0) {
      redo.push_back(nodes_[id].move);
      enqueue(parent);
    }
    forget(nodes_[parent].children, id);
    remove_subtree(id);
  }
}

std::optional<NodeId> ArgGraph::find_reached(LocationId location,
                                             absl::FunctionRef<std::size_t(std::size_t)> key,
                                             absl::FunctionRef<bool(NodeId)> accepts) const {
  const auto shapes = reached_.find(location);
  if (shapes == reached_.end()) return std::nullopt;
  for (const auto& [shape, buckets] : shapes->second) {
    const auto bucket = buckets.find(key(shape));
    if (bucket == buckets.end()) continue;
    for (const NodeId candidate : std::views::reverse(bucket->second)) {
      if (accepts(candidate)) return candidate;
    }
  }
  return std::nullopt;
}

std::string ArgGraph::to_dot(absl::FunctionRef<std::string(NodeId)> node_label,
                             absl::FunctionRef<std::string(NodeId)> label_of_edge_into) const {
  std::string dot = "digraph arg {\n  node [shape=box, style=rounded];\n";
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    if (node.status == Status::Removed) continue;
    absl::StrAppend(&dot, "  n", id, " [label=", dot_quote(node_label(id)),
                    node.status == Status::Error ? ", color=red" : "",
                    node.status == Status::Waiting ? ", color=gray" : "", "];\n");
    if (node.parent != kNoNode)
      absl::StrAppend(&dot, "  n", node.parent, " -> n", id, " [label=", dot_quote(label_of_edge_into(id)),
                      "];\n");
    if (node.coverer != kNoNode)
      absl::StrAppend(&dot, "  n", id, " -> n", node.coverer, " [style=dashed, constraint=false];\n");
  }
  return dot + "}\n";
}

}  // namespace hone
