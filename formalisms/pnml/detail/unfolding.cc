#include "hone/formalisms/pnml/detail/unfolding.h"

#include <absl/strings/str_join.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::pnml {
namespace {

class Unfolder {
 public:
  Unfolder(XmlFile& file, Colours& colours) : file_(file), colours_(colours) {}

  void add_place(const Graph::Node& node) {
    const XmlFile::Element type = label(node.element, "type");
    if (type.empty()) throw node.tag.error("a place of a coloured net needs a 'type'");
    const ColourSort* sort = colours_.sort_in(type);
    places_.emplace_back(net_.places.size(), sort);
    // It could not be told from one colour of another place.
    if (node.id.ends_with(')'))
      throw node.tag.error("the id of a coloured place cannot end in a parenthesis");
    std::vector<std::size_t>& members = net_.coloured_places[node.id];
    for (std::int64_t colour = 0; colour < sort->size; ++colour) {
      members.push_back(net_.places.size());
      const bool is_plain = sort->kind == ColourSort::Kind::Dot;
      net_.places.push_back(
          {is_plain ? node.id : node.id + "(" + sort->name_of(colour) + ")", 0, node.tag.position()});
      if (!names_.insert(net_.places.back().name).second)
        throw node.tag.error("two places unfold to " + in_quotes(net_.places.back().name));
    }
    require_few(net_.places.size(), kMostNodes, "places", node);
    const XmlFile::Element marking = label(node.element, "hlinitialMarking");
    if (marking.empty()) return;
    const ColourTerm tokens = colours_.term_in(marking, sort);
    std::set<std::size_t> variables;
    tokens.add_variables(variables);
    if (!variables.empty()) throw file_.tag(marking).error("an initial marking has no variables");
    for (const auto& [colour, count] : tokens.bag({})) net_.places[members[colour]].tokens = count;
  }

  void add_transition(const Skeleton::Transition& transition) {
    Folded folded{*transition.node};
    std::set<std::size_t> variables;
    for (const Skeleton::Link& link : transition.links) {
      folded.arcs.push_back({inscription(link), places_[link.place].first, link.takes});
      folded.arcs.back().tokens.add_variables(variables);
    }
    const std::vector<ColourTerm> conditions = conditions_of(folded.node);
    for (const ColourTerm& condition : conditions) condition.add_variables(variables);
    if (constexpr std::size_t most = 100; variables.size() > most)
      throw Unsupported(absl::StrCat("a transition with over ", most, " variables"),
                        folded.node.tag.position());
    folded.variables.assign(variables.begin(), variables.end());
    folded.checks.resize(variables.size() + 1);
    for (const ColourTerm& condition : conditions) {
      std::set<std::size_t> own;
      condition.add_variables(own);
      folded.checks[own.empty() ? 0 : std::distance(variables.begin(), variables.find(*own.rbegin())) + 1]
          .push_back(&condition);
    }
    binding_.resize(colours_.variables().size());
    net_.coloured_transitions.try_emplace(folded.node.id);
    effects_.clear();
    bind(folded, 0);
  }

  Net finish() { return std::move(net_); }

 private:
  static constexpr std::size_t kMostNodes = 200'000;
  static constexpr std::size_t kMostArcs = 2'000'000;
  static constexpr std::size_t kMostBindings = 100'000'000;

  struct ColouredArc {
    ColourTerm tokens;
    std::size_t first_place;
    bool takes;
  };
  struct Folded {
    const Graph::Node& node;
    std::vector<ColouredArc> arcs = {};
    std::vector<std::size_t> variables = {};
    /// The parts of the guard, by how many variables must be bound to tell.
    std::vector<std::vector<const ColourTerm*>> checks = {};
  };

  static void require_few(std::size_t count, std::size_t most, const char* what, const Graph::Node& at) {
    if (count > most)
      throw Unsupported(absl::StrCat("a net that unfolds to over ", most, " ", what), at.tag.position());
  }

  /// `Colours` accounts for all that is within it.
  XmlFile::Element label(XmlFile::Element owner, std::string_view name) const {
    XmlFile::Element found;
    for (const XmlFile::Element child : owner.children()) {
      if (file_.name(child) == name && !std::exchange(found, child).empty())
        throw file_.tag(child).error("a second " + in_quotes(name));
    }
    return found;
  }

  ColourTerm inscription(const Skeleton::Link& link) {
    const ColourSort* sort = places_[link.place].second;
    if (const XmlFile::Element given = label(link.arc->element, "hlinscription"); !given.empty())
      return colours_.term_in(given, sort);
    if (sort->kind != ColourSort::Kind::Dot)
      throw link.arc->tag.error("an arc of a coloured place needs an 'hlinscription'");
    return {ColourTerm::Kind::Constant, sort, {}};
  }

  std::vector<ColourTerm> conditions_of(const Graph::Node& transition) {
    const XmlFile::Element guard = label(transition.element, "condition");
    std::vector<ColourTerm> open;
    if (!guard.empty() && open.emplace_back(colours_.term_in(guard, colours_.truth())).is_bag())
      throw file_.tag(guard).error("expected a condition");
    std::vector<ColourTerm> conditions;
    while (!open.empty()) {
      ColourTerm last = std::move(open.back());
      open.pop_back();
      if (last.kind == ColourTerm::Kind::And) {
        std::ranges::move(last.operands, std::back_inserter(open));
      } else {
        conditions.push_back(std::move(last));
      }
    }
    return conditions;
  }

  void bind(const Folded& folded, std::size_t bound) {
    require_few(++bindings_, kMostBindings, "bindings to try", folded.node);
    if (std::ranges::any_of(folded.checks[bound],
                            [&](const ColourTerm* check) { return check->colour(binding_) == 0; }))
      return;
    if (bound == folded.variables.size()) {
      add_mode(folded);
      return;
    }
    const std::size_t variable = folded.variables[bound];
    for (binding_[variable] = 0; binding_[variable] < colours_.variables()[variable].sort->size;
         ++binding_[variable])
      bind(folded, bound + 1);
  }

  void add_mode(const Folded& folded) {
    const std::string values =
        absl::StrJoin(folded.variables, ",", [&](std::string* out, std::size_t variable) {
          const auto& [name, sort] = colours_.variables()[variable];
          const std::string colour = sort->name_of(binding_[variable]);
          absl::StrAppend(out, name, "=", sort->parts.empty() ? colour : "(" + colour + ")");
        });
    Net::Transition mode{values.empty() ? folded.node.id : folded.node.id + "(" + values + ")",
                         folded.node.tag.position()};
    for (const auto& [tokens, first_place, takes] : folded.arcs) {
      for (const auto& [colour, count] : tokens.bag(binding_)) {
        Net::Effect& effect = mode.effects[first_place + colour];
        (takes ? effect.taken : effect.given) += count;
        require_few(++bindings_, kMostBindings, "bindings to try", folded.node);
      }
    }
    // Where variables play the same part, many bindings do the same.
    std::string effects;
    for (const auto& [place, effect] : mode.effects)
      absl::StrAppend(&effects, place, "-", effect.taken.to_string(), "+", effect.given.to_string(), " ");
    if (!effects_.insert(std::move(effects)).second) return;
    require_few(arcs_ += mode.effects.size(), kMostArcs, "arcs", folded.node);
    net_.coloured_transitions[folded.node.id].push_back(net_.transitions.size());
    net_.transitions.push_back(std::move(mode));
    require_few(net_.transitions.size(), kMostNodes, "transitions", folded.node);
  }

  XmlFile& file_;
  Colours& colours_;
  Net net_;
  std::vector<std::pair<std::size_t, const ColourSort*>> places_;  ///< Where each starts in the net.
  absl::flat_hash_set<std::string> names_;
  absl::flat_hash_set<std::string> effects_;  ///< Of the bindings of one transition.
  std::vector<std::int64_t> binding_;
  std::size_t bindings_ = 0;
  std::size_t arcs_ = 0;
};

}  // namespace

Net unfold(XmlFile& file, Colours& colours, const Skeleton& skeleton) {
  Unfolder unfolder(file, colours);
  for (const Graph::Node* place : skeleton.places) unfolder.add_place(*place);
  for (const Skeleton::Transition& transition : skeleton.transitions) unfolder.add_transition(transition);
  return unfolder.finish();
}

}  // namespace hone::detail::pnml
