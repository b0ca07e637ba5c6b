// The parts of `TextParser` that read templates and the system.

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/uppaal/detail/text_parser.h"

namespace hone::detail::uppaal {
namespace {

class LocationIds {
 public:
  explicit LocationIds(const Template& owner) {
    for (const Template::Location& location : owner.locations) {
      if (!ids_.try_emplace(location.name.text, ids_.size()).second)
        throw location.name.error(in_quotes(location.name.text) + " is declared twice");
    }
  }

  LocationId operator()(const Token& name) const {
    if (!ids_.contains(name.text)) throw name.error("unknown location " + in_quotes(name.text));
    return ids_.at(name.text);
  }

 private:
  NameMap<LocationId> ids_;
};

}  // namespace

void TextParser::locations(Template& result) {
  in_->expect("state");
  do {
    Template::Location& location = result.locations.emplace_back(Template::Location{name()});
    if (!in_->accept("{")) continue;
    if (!in_->at(";") && !in_->at("}")) location.invariant = expressions();
    // An exponential rate only weighs the delays, and rules none out.
    if (in_->accept(";")) {
      do phrase("expression");
      while (in_->accept(":"));
    }
    in_->expect("}");
  } while (in_->accept(","));
  in_->expect(";");

  if (in_->accept("branchpoint")) {
    do result.locations.push_back({.name = name(), .is_branch_point = true});
    while (in_->accept(","));
    in_->expect(";");
  }

  using Kind = TimedNetwork::Location::Kind;
  const LocationIds id(result);
  while (in_->at("commit") || in_->at("urgent")) {
    const Kind kind = in_->take().text == "commit" ? Kind::Committed : Kind::Urgent;
    do {
      Kind& marked = result.locations[id(name())].kind;
      marked = std::max(marked, kind);
    } while (in_->accept(","));
    in_->expect(";");
  }

  in_->expect("init");
  result.initial = id(name());
  in_->expect(";");
}

void TextParser::labels(Template::Edge& edge) {
  const auto label = [&](std::string_view word, auto read) {
    if (!in_->accept(word)) return;
    read();
    in_->expect(";");
  };
  in_->expect("{");
  label("select", [&] { edge.selects = binders(); });
  label("guard", [&] { edge.guard = expressions(); });
  label("sync", [&] { synchronisation(edge); });
  label("assign", [&] { edge.updates = expressions(); });
  label("probability", [&] { phrase("expression"); });
  if (!in_->accept("}")) throw in_->expected("'select', 'guard', 'sync' and 'assign' in this order, or '}'");
}

void TextParser::edges(Template& result) {
  if (!in_->accept("trans")) return;
  const LocationIds id(result);
  do {
    Template::Edge edge{in_->peek()};
    edge.source = in_->at("->") && !result.edges.empty() ? result.edges.back().source : id(name());
    // Who controls an edge matters only in games.
    if (in_->accept("-")) in_->expect("u");
    in_->expect("->");
    edge.target = id(name());
    labels(edge);
    result.edges.push_back(std::move(edge));
  } while (in_->accept(","));
  in_->expect(";");
}

Template TextParser::process() {
  Template result{name(), parameters_in_parentheses()};
  written_ = &result.written;
  in_->expect("{");
  while (!in_->at("state")) declaration(result.declarations);
  locations(result);
  edges(result);
  join_branches(result);
  in_->expect("}");
  written_ = nullptr;
  return result;
}

Template TextParser::instantiation() {
  Template result{name(), parameters_in_parentheses()};
  if (in_->accept(":=")) {
    document_->old_syntax = true;
  } else {
    in_->expect("=");
  }
  result.base = name();
  in_->expect("(");
  if (!in_->at(")")) result.arguments = expressions();
  in_->expect(")");
  in_->expect(";");
  return result;
}

bool TextParser::goes_on_to_priority(std::uint32_t& level) {
  if (!in_->accept("<")) return in_->accept(",");
  ++level;
  return true;
}

void TextParser::channel_priorities() {
  if (!document_->channel_priorities.empty())
    throw in_->peek().error("a model declares the priorities of channels only once");
  in_->take();
  in_->take();
  std::uint32_t level = 0;
  bool has_default = false;
  do {
    const bool is_default = in_->at("default");
    if (is_default && std::exchange(has_default, true)) throw in_->peek().error("'default' is listed twice");
    document_->channel_priorities.push_back({in_->accept("default") ? nullptr : phrase("channel"), level});
  } while (goes_on_to_priority(level));
  in_->expect(";");
}

void TextParser::update_hook(Phrases& into) {
  const Token start = in_->take();
  if (!into.empty()) throw start.error(in_quotes(start.text) + " is declared twice");
  in_->expect("{");
  if (!in_->at("}")) into = expressions();
  in_->expect("}");
}

void TextParser::system() {
  std::uint32_t level = 0;
  do {
    document_->system.push_back(name());
    document_->system_priorities.push_back(level);
  } while (goes_on_to_priority(level));
  in_->expect(";");
  // Neither a measure of progress nor a chart changes what is reachable.
  while (in_->accept("progress") || in_->accept("gantt")) {
    in_->expect("{");
    while (!at_end() && !in_->at("}")) in_->take();
    in_->expect("}");
  }
  if (in_->at("query")) unsupported(in_->peek(), "a query within an XTA file");
  expect_end();
}

void TextParser::top_level() {
  while (!at_end()) {
    if (in_->accept("process")) {
      document_->items.emplace_back(process());
    } else if (in_->accept("system")) {
      system();
    } else if (in_->at("chan") && in_->peek_second().text == "priority") {
      channel_priorities();
    } else if ((in_->at("before_update") || in_->at("after_update")) && in_->peek_second().text == "{") {
      update_hook(in_->at("before_update") ? document_->before_update : document_->after_update);
    } else if (in_->at_name() && !at_declaration()) {
      refuse_extensions();
      document_->items.emplace_back(instantiation());
    } else {
      std::vector<Declaration> declared;
      declaration(declared);
      for (Declaration& one : declared) document_->items.emplace_back(std::move(one));
    }
  }
}

void parse_xta(const Source& source, Document& document) { TextParser(document, source).top_level(); }

}  // namespace hone::detail::uppaal
