#pragma once

#include <deque>

#include "hone/formalisms/detail/xml_file.h"
#include "hone/formalisms/pnml/detail/net.h"
#include "hone/formalisms/text/detail/lexer.h"

namespace hone::detail::pnml {

/// The nodes and arcs of a net as they were drawn.
struct Graph {
  struct Node {
    enum class Kind : std::uint8_t {
      Place,
      Transition,
      Choice,      ///< Takes by one of its arcs, and gives by one.
      Subprocess,  ///< Stands for a net of its own, which has its neighbours too.
      Reference,
    };

    Kind kind;
    std::string id;
    Token tag;
    XmlFile::Element element = {};
    Number tokens = 0;
    std::optional<Number> capacity = {};
    std::int64_t priority = 0;
    bool tells_cases_apart = false;
    std::string referent = {};
    std::vector<std::string> inner_places = {};  ///< Of a subprocess: those that it shares.
  };
  struct Arc {
    enum class Kind : std::uint8_t { Plain, Inhibitor, Test, BothWays, Reset };

    Kind kind;
    std::string source;
    std::string target;
    Number weight;
    Token tag;
    bool may_point_back = false;  ///< Its meaning is the same if it leads from the transition to the place.
    XmlFile::Element element = {};
  };

  std::deque<Node> nodes;
  std::vector<Arc> arcs;
  bool drops_lone_transitions = false;  ///< TAPAAL does, but only after asking.
  bool frees_room_first = false;        ///< In PIPE, what a transition takes makes room for what it gives.
};

/// What the arcs join, with nothing left of references.
struct Skeleton {
  /// An arc, as its transition sees it.
  struct Link {
    const Graph::Arc* arc;
    std::size_t place;
    bool takes;
  };
  struct Transition {
    const Graph::Node* node;
    std::vector<Link> links;
  };

  std::vector<const Graph::Node*> places;
  std::vector<Transition> transitions;
};

/// These throw `InputError` and `Unsupported`.
Skeleton skeleton_of(const Graph& graph);
Net connect(const Graph& graph);

}  // namespace hone::detail::pnml
