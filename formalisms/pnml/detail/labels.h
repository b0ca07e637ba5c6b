#pragma once

#include "hone/formalisms/detail/xml_file.h"
#include "hone/formalisms/pnml/detail/graph.h"

namespace hone::detail::pnml {

/// Reads what is written on places, transitions and arcs, wherever the common editors put it.
class Labels {
 public:
  using Element = XmlFile::Element;

  /// Reads what the root declares for all nets.
  explicit Labels(XmlFile& file);

  /// Reads the type of a net, and what it declares.
  void enter(Element net);
  bool is_coloured() const { return is_coloured_; }
  bool is_of_pipe() const { return is_of_pipe_; }
  void read_place(Element element, Graph::Node& place);
  void read_transition(Element element, Graph::Node& transition);
  /// All but its ends.
  Graph::Arc read_arc(Element element);
  /// For a node or a page with no label that hone needs.
  void open_tools(Element element) { tools(element); }
  /// Throws `Unsupported` on what is left, other than nets that were not entered.
  void finish();

  [[noreturn]] void refuse(Element element, const std::string& what) const;

 private:
  /// The text of a label, and where it stands.
  struct Label {
    std::string text;
    Element element;
  };

  std::vector<Element> tools(Element element);
  std::string text_of(Element label);
  /// Those that are not blank: children, attributes, and children of the tools that are named.
  std::vector<Label> find(Element element, const char* name, std::string_view tool_names = "");
  bool is_set(Element element, const char* name, std::string_view tool_names = "");
  Number count_of(const Label& label);
  Number coloured_count(const Label& label);
  std::optional<Number> agreed_count(std::span<const Label> labels);
  void require_positive(const Label& label);
  void refuse_colours(Element element);
  std::optional<std::int64_t> stochastic_priority(Element tool);
  std::int64_t priority_in(const Label& label) const;
  void read_priority(Element element, Graph::Node& transition);
  Graph::Arc::Kind arc_kind(Element arc);

  XmlFile& file_;
  std::map<std::string, std::string> constants_;
  std::set<std::string> disabled_colours_;
  std::optional<std::string> colour_;
  std::optional<std::string> priority_;
  std::optional<std::int64_t> timed_priority_;
  bool restates_plain_tokens_ = false;  // TAPAAL writes a net without colours as a coloured one too.
  bool is_reference_net_ = false;       // Renew's, in which a number is one token with that value.
  bool is_yasper_ = false;
  bool is_of_pipe_ = false;
  bool is_coloured_ = false;  // Then `Colours` reads the labels.
};

}  // namespace hone::detail::pnml
