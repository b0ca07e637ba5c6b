// Finds the nodes and arcs of a net among the pages, subprocesses and components of a file.

#include "hone/formalisms/pnml/detail/net.h"

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/pnml/detail/labels.h"
#include "hone/formalisms/pnml/detail/unfolding.h"

namespace hone::detail::pnml {
namespace {

using Element = XmlFile::Element;
using NodeKind = Graph::Node::Kind;

/// The nets of a file, without marking them as read.
std::vector<Element> nets_of(const XmlFile& file) {
  std::vector<Element> nets;
  for (const Element child : file.root().children()) {
    if (file.name(child) == "net") nets.push_back(child);
  }
  if (file.name(file.root()) != "pnml" || nets.empty())
    throw file.tag(file.root()).error("expected 'pnml' with a 'net' in it");
  if (constexpr std::size_t most = 1000; nets.size() > most)
    throw Unsupported("more than " + std::to_string(most) + " nets", file.tag(nets[most]).position());
  return nets;
}

/// TAPAAL's nets are the components of one.
bool has_components(const XmlFile& file) {
  const auto is_telling = [&](Element child) {
    return file.name(child).starts_with("shared-") ||
           (file.name(child) == "net" && !child.attribute("active").empty());
  };
  return !file.root().find_child(is_telling).empty();
}

class NetReader {
 public:
  explicit NetReader(const Source& source) : file_(source), nets_(nets_of(file_)), labels_(file_) {}

  std::vector<std::string> ids() const {
    std::vector<std::string> names;
    for (const Element net : nets_) names.emplace_back(net.attribute("id").value());
    if (has_components(file_)) names.resize(1);
    return names;
  }

  Net read(std::size_t index) {
    if (has_components(file_)) {
      read_components();
    } else {
      read_pages(nets_.at(index));
    }
    labels_.finish();
    graph_.frees_room_first = labels_.is_of_pipe();
    if (!labels_.is_coloured()) return connect(graph_);
    if (has_components(file_)) labels_.refuse(nets_[0], "a coloured net of TAPAAL's");
    Colours colours(file_, nets_.at(index));
    return unfold(file_, colours, skeleton_of(graph_));
  }

 private:
  struct Page {
    Element element;
    Graph::Node* subprocess = nullptr;  ///< The one that it spells out.
  };

  std::string required(Element element, const char* attribute) {
    std::string value = file_.attribute(element, attribute).value_or("");
    if (value.empty()) throw file_.tag(element).error("this has no " + std::string(attribute));
    return value;
  }

  void read_components() {
    graph_.drops_lone_transitions = true;
    for (const Element element : file_.children(file_.root(), {"shared-place", "shared-transition"})) {
      Graph::Node& node = graph_.nodes.emplace_back(node_of(element, required(element, "name")));
      (node.kind == NodeKind::Place ? shared_places_ : shared_transitions_)[node.id] = false;
    }
    const std::size_t shared_count = graph_.nodes.size();
    for (const Element net : nets_) {
      if (absl::AsciiStrToLower(file_.attribute(net, "active").value_or("")) == "false") continue;
      if (nets_.size() > 1) prefix_ = required(net, "id") + ".";
      read_pages(net);
    }
    // A shared transition that no active component shows would fire for ever.
    const auto shared_end = graph_.nodes.begin() + static_cast<std::ptrdiff_t>(shared_count);
    graph_.nodes.erase(std::remove_if(graph_.nodes.begin(), shared_end,
                                      [&](const Graph::Node& node) {
                                        return node.kind != NodeKind::Place &&
                                               !shared_transitions_.at(node.id);
                                      }),
                       shared_end);
  }

  void read_pages(Element net) {
    labels_.enter(net);
    for (std::vector<Page> pages{{net}}; !pages.empty();) {
      const Page page = pages.back();
      pages.pop_back();
      file_.attribute(page.element, "id");
      labels_.open_tools(page.element);
      std::map<std::string, Graph::Node*> subprocesses;
      for (const Element element :
           file_.children(page.element, {"place", "transition", "referencePlace", "referenceTransition"})) {
        Graph::Node* node = add_node(element, page.subprocess);
        if (node != nullptr && node->kind == NodeKind::Subprocess) subprocesses.emplace(node->id, node);
      }
      for (const Element arc :
           file_.children(page.element, {"arc", "inputArc", "outputArc", "inhibitorArc", "transportArc"}))
        add_arc(arc);
      for (const Element inner : file_.children(page.element, {"page"})) {
        const auto refined = subprocesses.extract(file_.attribute(inner, "id").value_or(""));
        pages.push_back(refined ? Page{subnet(inner), refined.mapped()} : Page{inner});
      }
      // WoPeD writes no page for a subprocess that was never opened.
      for (const auto& [id, unrefined] : subprocesses) unrefined->kind = NodeKind::Transition;
    }
  }

  Element subnet(Element page) {
    const Element net = file_.only_child(page, "net");
    if (file_.children(net, {"transition"}).empty())
      labels_.refuse(page, "a subprocess without a transition");
    if (!net.attribute("type").empty()) labels_.enter(net);
    return net;
  }

  Graph::Node node_of(Element element, std::string id) {
    const std::string_view kind = file_.name(element);
    Graph::Node node{NodeKind::Transition, std::move(id), file_.tag(element), element};
    if (kind.starts_with("reference")) {
      node.kind = NodeKind::Reference;
      node.referent = prefix_ + required(element, "ref");
      labels_.open_tools(element);
    } else if (kind.ends_with("place")) {
      node.kind = NodeKind::Place;
      labels_.read_place(element, node);
    } else {
      labels_.read_transition(element, node);
    }
    return node;
  }

  /// Null if it is another view of a node that there is already.
  Graph::Node* add_node(Element element, Graph::Node* subprocess) {
    const std::string id = required(element, "id");
    Graph::Node node = node_of(element, prefix_ + id);
    const bool is_place = node.kind == NodeKind::Place;
    auto& shared = is_place ? shared_places_ : shared_transitions_;
    if (const auto found = shared.find(file_.attribute(element, "name").value_or(id));
        found != shared.end()) {
      found->second = true;
      if (node.id == found->first) return nullptr;
      node = {.kind = NodeKind::Reference, .id = node.id, .tag = node.tag, .referent = found->first};
    } else if (is_place) {
      const auto [outer, is_new] = tokens_.try_emplace(node.id, node.tokens);
      if (!is_new && subprocess != nullptr) {
        if (node.tokens != 0 && node.tokens != outer->second)
          labels_.refuse(element, "a place with other tokens within a subprocess than outside");
        subprocess->inner_places.push_back(node.id);
        return nullptr;
      }
    }
    return &graph_.nodes.emplace_back(std::move(node));
  }

  void add_arc(Element element) {
    Graph::Arc arc = labels_.read_arc(element);
    arc.source = prefix_ + required(element, "source");
    if (file_.name(element) == "transportArc") {
      arc.target = prefix_ + required(element, "transition");
      graph_.arcs.push_back(arc);
      arc.source = arc.target;
    }
    arc.target = prefix_ + required(element, "target");
    graph_.arcs.push_back(std::move(arc));
  }

  XmlFile file_;
  std::vector<Element> nets_;
  Labels labels_;
  Graph graph_;
  std::string prefix_;
  std::map<std::string, Number> tokens_;
  // With whether a component shows it.
  std::map<std::string, bool> shared_places_;
  std::map<std::string, bool> shared_transitions_;
};

}  // namespace

class NetFile::Reader : public NetReader {
 public:
  using NetReader::NetReader;
};

NetFile::NetFile(const Source& source)
    : source_(source), unused_(std::make_unique<Reader>(source)), ids_(unused_->ids()) {}

NetFile::~NetFile() = default;

Net NetFile::read(std::size_t index) {
  const std::unique_ptr<Reader> reader = unused_ ? std::move(unused_) : std::make_unique<Reader>(source_);
  return reader->read(index);
}

}  // namespace hone::detail::pnml
