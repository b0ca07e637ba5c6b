#include "hone/formalisms/pnml/detail/graph.h"

#include <algorithm>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/names.h"

namespace hone::detail::pnml {
namespace {

using Node = Graph::Node;
using Arc = Graph::Arc;

using Link = Skeleton::Link;

[[noreturn]] void refuse_at(const Token& at, const std::string& what) {
  throw Unsupported(what, at.position());
}

class Linker {
 public:
  explicit Linker(const Graph& graph) : graph_(graph) {
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
      const Node& node = graph.nodes[i];
      if (!ids_.try_emplace(node.id, i).second)
        throw node.tag.error("another has the id " + in_quotes(node.id));
      numbers_.push_back(node.kind == Node::Kind::Place ? skeleton_.places.size()
                                                        : skeleton_.transitions.size());
      if (node.kind == Node::Kind::Place) {
        skeleton_.places.push_back(&node);
      } else if (node.kind != Node::Kind::Reference) {
        skeleton_.transitions.push_back({&node, {}});
      }
    }
  }

  Skeleton link_all() {
    for (const Arc& arc : graph_.arcs) link(arc);
    return std::move(skeleton_);
  }

 private:
  std::size_t find(std::string_view id, const Token& at) {
    std::vector<std::string_view> followed;
    while (true) {
      const auto found = ids_.find(id);
      if (found == ids_.end() || followed.size() > ids_.size())
        throw at.error("there is no place or transition " + in_quotes(id));
      const std::size_t index = found->second;
      if (graph_.nodes[index].kind != Node::Kind::Reference) {
        for (const std::string_view reference : followed) ids_[reference] = index;
        return index;
      }
      followed.push_back(std::exchange(id, graph_.nodes[index].referent));
    }
  }

  void link(const Arc& arc) {
    const std::size_t source = find(arc.source, arc.tag);
    const std::size_t target = find(arc.target, arc.tag);
    const bool takes = graph_.nodes[source].kind == Node::Kind::Place;
    if (takes == (graph_.nodes[target].kind == Node::Kind::Place))
      throw arc.tag.error("an arc joins a place and a transition");
    if (!takes && arc.kind != Arc::Kind::Plain && !arc.may_point_back)
      refuse_at(arc.tag, "an arc of this type that leads to a place");
    skeleton_.transitions[numbers_[takes ? target : source]].links.push_back(
        {&arc, numbers_[takes ? source : target], takes});
  }

  const Graph& graph_;
  NameMap<std::size_t> ids_;
  std::vector<std::size_t> numbers_;
  Skeleton skeleton_;
};

class Connector {
 public:
  explicit Connector(const Graph& graph) : graph_(graph), skeleton_(skeleton_of(graph)) {}

  Net connect() {
    for (const Node* place : skeleton_.places) {
      if (place->capacity && place->tokens > *place->capacity)
        throw place->tag.error("this has more tokens than its capacity");
      net_.places.push_back({place->id, place->tokens, place->tag.position(), place->capacity});
    }
    for (const auto& [node, links] : skeleton_.transitions) {
      if (node->kind == Node::Kind::Transition) add_transition(node->id, *node, links);
      if (node->kind == Node::Kind::Choice) add_choices(*node, links);
      if (node->kind == Node::Kind::Subprocess) require_shared(*node, links);
    }
    return std::move(net_);
  }

 private:
  static void add(Net::Effect& effect, const Link& link) {
    const Number& weight = link.arc->weight;
    switch (link.arc->kind) {
      case Arc::Kind::Plain: (link.takes ? effect.taken : effect.given) += weight; break;
      case Arc::Kind::BothWays:
        effect.taken += weight;
        effect.given += weight;
        break;
      case Arc::Kind::Test: effect.tested = std::max(effect.tested, weight); break;
      case Arc::Kind::Reset: effect.resets = true; break;
      case Arc::Kind::Inhibitor:
        if (weight == 0) refuse_at(link.arc->tag, "an inhibitor arc of weight 0");
        effect.inhibited_from = std::min(weight, effect.inhibited_from.value_or(weight));
        break;
    }
    // Editors disagree on whether one token can serve both.
    if (effect.tested > 0 && effect.taken > 0)
      refuse_at(link.arc->tag, "a test arc beside an arc that takes");
  }

  void add_transition(std::string name, const Node& node, std::span<const Link> links) {
    Net::Transition& transition = net_.transitions.emplace_back(
        Net::Transition{std::move(name), node.tag.position(), {}, node.priority});
    if (links.empty() && graph_.drops_lone_transitions)
      refuse_at(node.tag, "a transition of TAPAAL's without arcs");
    Number cases_met = 0;
    for (const Link& link : links) {
      Net::Effect& effect = transition.effects[link.place];
      add(effect, link);
      if (net_.places[link.place].capacity && effect.given > 0 &&
          (effect.resets || (effect.taken > 0 && !graph_.frees_room_first)))
        refuse_at(link.arc->tag, "a transition that takes from and gives to a place with a capacity");
      const bool is_plain = link.arc->kind == Arc::Kind::Plain;
      if (!skeleton_.places[link.place]->tells_cases_apart || (is_plain && !link.takes)) continue;
      // Which case a token belongs to matters only where it meets another.
      cases_met += link.arc->weight;
      if (cases_met > 1 || !is_plain) refuse_at(node.tag, "a transition that matches tokens by their case");
    }
  }

  void add_choices(const Node& node, std::span<const Link> links) {
    constexpr std::size_t most_arcs = 200;
    if (links.size() > most_arcs)
      refuse_at(node.tag, "an XOR with over " + std::to_string(most_arcs) + " arcs");
    const std::size_t before = net_.transitions.size();
    for (const Link& in : links) {
      if (in.arc->kind != Arc::Kind::Plain) refuse_at(in.arc->tag, "an arc of this type at an XOR");
      for (const Link& out : links) {
        if (!in.takes || out.takes) continue;
        add_transition(
            node.id + " from " + skeleton_.places[in.place]->id + " to " + skeleton_.places[out.place]->id,
            node, std::array{in, out});
      }
    }
    if (net_.transitions.size() == before) refuse_at(node.tag, "an XOR without a way in and a way out");
  }

  /// The arcs of a subprocess only say which places its net shares.
  void require_shared(const Node& node, std::span<const Link> links) const {
    absl::flat_hash_set<std::string_view> neighbours;
    const absl::flat_hash_set<std::string_view> inner(node.inner_places.begin(), node.inner_places.end());
    for (const Link& link : links) {
      const std::string& id = skeleton_.places[link.place]->id;
      if (link.arc->kind != Arc::Kind::Plain || link.arc->weight != 1 || !inner.contains(id))
        refuse_at(link.arc->tag, "an arc of a subprocess that its net does not take over");
      neighbours.insert(id);
    }
    for (const std::string& id : node.inner_places) {
      if (!neighbours.contains(id)) refuse_at(node.tag, "a subprocess with a second place " + in_quotes(id));
    }
  }

  const Graph& graph_;
  Skeleton skeleton_;
  Net net_;
};

}  // namespace

Skeleton skeleton_of(const Graph& graph) { return Linker(graph).link_all(); }
Net connect(const Graph& graph) { return Connector(graph).connect(); }

}  // namespace hone::detail::pnml
