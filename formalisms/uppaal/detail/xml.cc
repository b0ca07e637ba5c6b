#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/detail/xml_file.h"
#include "hone/formalisms/uppaal/detail/text_parser.h"

namespace hone::detail::uppaal {
namespace {

using Node = pugi::xml_node;

Node network_element(const XmlFile& file) {
  const Token tag = file.tag(file.root());
  if (tag.text != "nta")
    throw tag.error("expected the element 'nta' of an UPPAAL model, found " + in_quotes(tag.text));
  return file.root();
}

class XmlParser {
 public:
  XmlParser(const Source& source, Document& document) : file_(source), document_(&document) {}

  void parse() {
    const Node root = network_element(file_);
    file_.allow_only(root,
                     {"imports", "declaration", "template", "lsc", "instantiation", "system", "queries"});
    text(file_.only_child(root, "declaration")).top_level();
    for (const Node element : root.children("template")) document_->items.emplace_back(process(element));
    text(file_.only_child(root, "instantiation")).top_level();
    text(file_.only_child(root, "system")).top_level();
  }

 private:
  TextParser text(Node element, Names* written = nullptr) {
    return {*document_, document_->excerpts.emplace_back(file_.content(element)), written};
  }

  Node required(Node element, const char* name) const {
    const Node child = file_.only_child(element, name);
    if (child.empty())
      throw file_.tag(element).error(in_quotes(element.name()) + " has no " + in_quotes(name));
    return child;
  }

  std::optional<Token> name_of(Node element) {
    TextParser in = text(file_.only_child(element, "name"));
    if (in.at_end()) return std::nullopt;
    const Token name = in.name();
    in.expect_end();
    return name;
  }

  LocationId referent(Node element, const char* name) const {
    const Node child = required(element, name);
    const std::string_view id = child.attribute("ref").value();
    if (!ids_.contains(id))
      throw file_.tag(child).error("the template has no location with the id " + in_quotes(id));
    return ids_.at(id);
  }

  /// `read` returns whether it knows the kind of label.
  void labels(Node element, Names& written, absl::FunctionRef<bool(std::string_view, TextParser&)> read) {
    Names seen;
    for (const Node label : element.children("label")) {
      const std::string_view kind = label.attribute("kind").value();
      // An exponential rate only weighs the delays, and rules none out.
      if (kind == "comments" || kind == "exponentialrate" || kind.starts_with("testcode")) continue;
      TextParser in = text(label, &written);
      if (in.at_end()) continue;
      const Token tag = file_.tag(label);
      if (kind == "probability") unsupported(tag, "a probability");
      if (!seen.insert(kind).second) throw tag.error("a second label of the kind " + in_quotes(kind));
      if (!read(kind, in))
        throw tag.error("a " + std::string(element.name()) + " has no label of the kind " + in_quotes(kind));
      in.expect_end();
    }
  }

  Template::Location location(Node element, Names& written) {
    file_.allow_only(element, {"name", "label", "urgent", "committed"});
    const Token tag = file_.tag(element);
    const std::string_view id = element.attribute("id").value();
    if (id.empty() || !ids_.try_emplace(id, ids_.size()).second)
      throw tag.error("a location needs an id of its own");
    // The id stands in for a name, but has another kind, since it gives way to one that is declared.
    const std::string& kept_id = document_->excerpts.emplace_back(Excerpt{.text = std::string(id)}).text;
    Template::Location result{
        name_of(element).value_or(Token{Token::Kind::Invalid, kept_id, tag.source, tag.offset()})};
    if (!element.child("urgent").empty()) result.kind = TimedNetwork::Location::Kind::Urgent;
    if (!element.child("committed").empty()) result.kind = TimedNetwork::Location::Kind::Committed;
    labels(element, written, [&](std::string_view kind, TextParser& in) {
      if (kind == "invariant") result.invariant = in.expressions();
      return kind == "invariant";
    });
    return result;
  }

  Template::Edge edge(Node element, Names& written) {
    file_.allow_only(element, {"source", "target", "label", "nail"});
    Template::Edge result{file_.tag(element), referent(element, "source"), referent(element, "target")};
    labels(element, written, [&](std::string_view kind, TextParser& in) {
      if (kind == "select") {
        result.selects = in.binders();
      } else if (kind == "guard") {
        result.guard = in.expressions();
      } else if (kind == "synchronisation") {
        in.synchronisation(result);
      } else if (kind == "assignment") {
        result.updates = in.expressions();
      } else {
        return false;
      }
      return true;
    });
    return result;
  }

  Template process(Node element) {
    file_.allow_only(element,
                     {"name", "parameter", "declaration", "location", "branchpoint", "init", "transition"});
    if (const Node point = element.child("branchpoint"); !point.empty())
      unsupported(file_.tag(point), "a branch point");
    const std::optional<Token> name = name_of(element);
    if (!name) throw file_.tag(element).error("a template needs a name");
    Template result{*name};
    TextParser parameters = text(file_.only_child(element, "parameter"));
    if (!parameters.at_end()) result.parameters = parameters.parameters();
    parameters.expect_end();
    for (TextParser in = text(file_.only_child(element, "declaration"), &result.written); !in.at_end();)
      in.declaration(result.declarations);
    ids_.clear();
    for (const Node child : element.children("location"))
      result.locations.push_back(location(child, result.written));
    result.initial = referent(element, "init");
    for (const Node child : element.children("transition"))
      result.edges.push_back(edge(child, result.written));
    return result;
  }

  XmlFile file_;
  Document* document_;
  NameMap<LocationId> ids_;  // Of the current template.
};

}  // namespace

void parse_xml(const Source& source, Document& document) { XmlParser(source, document).parse(); }

std::vector<Excerpt> embedded_queries(const Source& source) {
  const XmlFile file(source);
  std::vector<Excerpt> result;
  for (const Node query : file.only_child(network_element(file), "queries").children("query"))
    result.push_back(file.content(file.only_child(query, "formula")));
  return result;
}

}  // namespace hone::detail::uppaal
