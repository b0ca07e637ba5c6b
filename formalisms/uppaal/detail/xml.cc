#include <map>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/xml_file.h"
#include "hone/formalisms/uppaal/detail/text_parser.h"

namespace hone::detail::uppaal {
namespace {

using Node = pugi::xml_node;

Node network_element(const XmlFile& file) {
  const Token tag = file.tag(file.root());
  if (file.name(file.root()) != "nta")
    throw tag.error("expected the element 'nta' of an UPPAAL model, found " + in_quotes(tag.text));
  return file.root();
}

/// Layout, comments, what the editor has stored about a query, and who controls an edge in a game.
bool is_harmless(std::string_view owner, std::string_view part) {
  if (owner == "query") return is_listed(part, "comment option result expect resource");
  return is_listed(part, "@x @y @color") || (owner == "nta" && part == "lsc") ||
         (owner == "queries" && part == "option") ||
         (owner == "transition" && is_listed(part, "nail @id @controllable"));
}

std::vector<Excerpt> formulas_of(XmlFile& file) {
  std::vector<Excerpt> result;
  for (const Node query : file.children(file.only_child(network_element(file), "queries"), {"query"}))
    result.push_back(file.content(file.only_child(query, "formula")));
  return result;
}

class XmlParser {
 public:
  XmlParser(const Source& source, Document& document) : file_(source), document_(&document) {}

  void parse() {
    const Node root = network_element(file_);
    if (const Node imports = file_.only_child(root, "imports"); !text(imports).at_end())
      unsupported(file_.tag(imports), "imports");
    for (const Node chart : root.children("lsc")) {
      if (const std::optional<Token> name = name_of(chart)) document_->charts.insert(name->text);
    }
    text(file_.only_child(root, "declaration")).top_level();
    for (const Node element : file_.children(root, {"template"}))
      document_->items.emplace_back(process(element));
    text(file_.only_child(root, "instantiation")).top_level();
    text(file_.only_child(root, "system")).top_level();
    formulas_of(file_);
    file_.require_all_read(
        [&](Node owner, std::string_view part) { return is_harmless(file_.name(owner), part); });
  }

 private:
  TextParser text(Node element, Names* written = nullptr) {
    return {*document_, document_->excerpts.emplace_back(file_.content(element)), written};
  }

  Node required(Node element, const char* name) {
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

  LocationId referent(Node element, const char* name) {
    const Node child = required(element, name);
    const std::string id = file_.attribute(child, "ref").value_or("");
    if (!ids_.contains(id))
      throw file_.tag(child).error("the template has no location with the id " + in_quotes(id));
    return ids_.at(id);
  }

  /// `read` returns whether it knows the kind of label.
  void labels(Node element, Names& written, absl::FunctionRef<bool(std::string_view, TextParser&)> read) {
    std::set<std::string> seen;
    for (const Node label : file_.children(element, {"label"})) {
      const std::string kind = file_.attribute(label, "kind").value_or("");
      // Rates and weights say how likely delays and branches are, and rule none out.
      if (is_listed(kind, "comments exponentialrate probability") || kind.starts_with("testcode")) {
        file_.content(label);
        continue;
      }
      TextParser in = text(label, &written);
      if (in.at_end()) continue;
      const Token tag = file_.tag(label);

      if (!seen.insert(kind).second) throw tag.error("a second label of the kind " + in_quotes(kind));
      if (!read(kind, in))
        unsupported(tag,
                    "a label of the kind " + in_quotes(kind) + " on a " + std::string(file_.name(element)));
      in.expect_end();
    }
  }

  Template::Location location(Node element, Names& written) {
    const Token tag = file_.tag(element);
    const std::string id = file_.attribute(element, "id").value_or("");
    if (id.empty() || !ids_.try_emplace(id, ids_.size()).second)
      throw tag.error("a location needs an id of its own");
    // The id stands in for a name, but has another kind, since it gives way to one that is declared.
    const std::string& kept_id = document_->excerpts.emplace_back(Excerpt{.text = id}).text;
    Template::Location result{
        name_of(element).value_or(Token{Token::Kind::Invalid, kept_id, tag.source, tag.offset()})};
    if (!file_.only_child(element, "urgent").empty()) result.kind = TimedNetwork::Location::Kind::Urgent;
    if (!file_.only_child(element, "committed").empty())
      result.kind = TimedNetwork::Location::Kind::Committed;
    labels(element, written, [&](std::string_view kind, TextParser& in) {
      if (kind == "invariant") result.invariant = in.expressions();
      return kind == "invariant";
    });
    return result;
  }

  Template::Edge edge(Node element, Names& written) {
    // Some editors write an empty one on each edge.
    if (!file_.attribute(element, "action").value_or("").empty())
      unsupported(file_.tag(element), "an edge with an action");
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
    const std::optional<Token> name = name_of(element);
    if (!name) throw file_.tag(element).error("a template needs a name");
    Template result{*name};
    TextParser parameters = text(file_.only_child(element, "parameter"));
    if (!parameters.at_end()) result.parameters = parameters.parameters();
    parameters.expect_end();
    for (TextParser in = text(file_.only_child(element, "declaration"), &result.written); !in.at_end();)
      in.declaration(result.declarations);
    ids_.clear();
    for (const Node child : file_.children(element, {"location"}))
      result.locations.push_back(location(child, result.written));
    for (const Node child : file_.children(element, {"branchpoint"})) {
      Template::Location& point = result.locations.emplace_back(location(child, result.written));
      if (!point.invariant.empty() || point.kind != TimedNetwork::Location::Kind::Normal)
        unsupported(file_.tag(child), "a branch point with an invariant or a kind");
      point.is_branch_point = true;
    }
    result.initial = referent(element, "init");
    for (const Node child : file_.children(element, {"transition"}))
      result.edges.push_back(edge(child, result.written));
    join_branches(result);
    return result;
  }

  XmlFile file_;
  Document* document_;
  std::map<std::string, LocationId> ids_;  // Of the current template.
};

}  // namespace

void parse_xml(const Source& source, Document& document) { XmlParser(source, document).parse(); }

std::vector<Excerpt> embedded_queries(const Source& source) {
  XmlFile file(source);
  return formulas_of(file);
}

}  // namespace hone::detail::uppaal
