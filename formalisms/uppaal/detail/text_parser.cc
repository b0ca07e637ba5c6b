#include "hone/formalisms/uppaal/detail/text_parser.h"

#include <algorithm>
#include <array>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::uppaal {
namespace {

using StatementKind = Statement::Kind;

/// Words used to bind more loosely than any symbol.
const Syntax* rebound_operand(const Syntax& phrase) {
  if (phrase.children.size() < 2 || is_listed(phrase.sign.text, "and or xor imply") ||
      shape(phrase) < Shape::Arithmetic || shape(phrase) > Shape::Conditional)
    return nullptr;
  for (const Syntax* operand : phrase.children) {
    if (shape(*operand) == Shape::Not && operand->sign.text == "not" && operand != phrase.children.back())
      return operand;
    if (shape(*operand) == Shape::And && operand->sign.text == "and" && shape(phrase) != Shape::And)
      return operand;
  }
  return nullptr;
}

void note_target(const Syntax* target, Names& written) {
  while (shape(*target) == Shape::Index || shape(*target) == Shape::Member ||
         shape(*target) == Shape::Parentheses)
    target = target->children[0];
  written.insert(target->start.text);
}

}  // namespace

void TextParser::expect_end() const {
  if (!at_end()) throw in_->expected("the end of the text");
}

Token TextParser::name() { return in_->at("sum") ? in_->take() : in_->expect_name(); }

const Syntax* TextParser::phrase(std::string_view category) {
  const Syntax& result = in_->parse(category);
  for_each_phrase(result, [&](const Syntax& part) {
    if (const Syntax* word = document_->rebound_word ? nullptr : rebound_operand(part))
      document_->rebound_word = word->sign;
    if (written_ == nullptr) return;
    if (is_update(part)) note_target(part.children[0], *written_);
    if (shape(part) != Shape::Call || !document_->functions_with_references.contains(part.start.text)) return;
    for (const Syntax* argument : items(part)) note_target(argument, *written_);
  });
  return &result;
}

Phrases TextParser::expressions() {
  Phrases result{phrase("expression")};
  while (in_->accept(",")) result.push_back(phrase("expression"));
  return result;
}

Binder TextParser::binder() {
  const Token bound = name();
  in_->expect(":");
  return {bound, phrase("type")};
}

std::vector<Binder> TextParser::binders() {
  std::vector<Binder> result{binder()};
  while (in_->accept(",")) result.push_back(binder());
  return result;
}

void TextParser::synchronisation(Template::Edge& edge) {
  edge.channel = phrase("channel");
  edge.sends = in_->accept("!");
  if (!edge.sends && !in_->accept("?")) throw in_->expected("'!' or '?'");
}

bool TextParser::at_declaration() const {
  if (in_->at("hybrid") && in_->peek_second().text == "clock") return true;
  if (in_->at_name()) return in_->peek_second().kind == Token::Kind::Name || in_->peek_second().text == "sum";
  return is_listed(in_->peek().text,
                   "const urgent broadcast meta struct typedef int bool clock chan scalar void");
}

void TextParser::refuse_extensions() const {
  struct Extension {
    std::string_view word;
    std::string_view next;  // Empty for any.
    std::string_view feature;
  };
  constexpr auto extensions = std::to_array<Extension>({
      {"import", "\"", "an external function"},
      {"chan", "priority", "a channel priority within a template"},
      {"dynamic", "", "a dynamic template"},
  });
  for (const auto& [word, next, feature] : extensions) {
    if (in_->at(word) && (next.empty() || in_->peek_second().text == next)) unsupported(in_->peek(), feature);
  }
}

const TypeSyntax* TextParser::type() {
  const Nesting nesting(depth_, in_->peek());
  TypeSyntax& result = document_->types.emplace_back(TypeSyntax{in_->peek()});
  result.constant = in_->accept("const");
  in_->accept("meta");
  result.urgent = in_->accept("urgent");
  result.broadcast = in_->accept("broadcast");
  result.hybrid = in_->peek_second().text == "clock" && in_->accept("hybrid");
  refuse_extensions();
  if (in_->at("string") && at_declaration()) unsupported(in_->peek(), "the type string");
  if (in_->accept("struct")) {
    in_->expect("{");
    do {
      const TypeSyntax* field = type();
      do result.fields.push_back(declarator(field));
      while (in_->accept(","));
      in_->expect(";");
    } while (!in_->accept("}"));
  } else if (result.constant && in_->at_name() && !at_declaration() && in_->peek_second().text != "&") {
    document_->old_syntax = true;
  } else {
    result.base = phrase("type");
  }
  return &result;
}

Declarator TextParser::declarator(const TypeSyntax* type) {
  Declarator result{type, name()};
  while (in_->accept("[")) {
    result.dimensions.push_back(phrase(in_->at("int") || in_->at("scalar") ? "type" : "expression"));
    in_->expect("]");
  }
  return result;
}

std::vector<Declarator> TextParser::variables(Declarator first) {
  const TypeSyntax* common = first.type;
  const bool needs_no_sign = common->base == nullptr && common->fields.empty();
  std::vector<Declarator> result{std::move(first)};
  while (true) {
    if (in_->accept("=") || in_->accept(":=") || needs_no_sign)
      result.back().initialiser = phrase("initialiser");
    if (!in_->accept(",")) break;
    result.push_back(declarator(common));
  }
  in_->expect(";");
  return result;
}

std::vector<Declarator> TextParser::local_declaration() {
  const bool names_type = in_->accept("typedef");
  std::vector<Declarator> result = variables(declarator(type()));
  for (Declarator& one : result) one.names_type = names_type;
  return result;
}

void TextParser::declaration(std::vector<Declaration>& into) {
  if (in_->accept(";")) return;
  refuse_extensions();
  if (!at_declaration()) throw in_->expected("a declaration");
  std::vector<Declarator> declared;
  if (in_->at("typedef")) {
    declared = local_declaration();
  } else if (Declarator first = declarator(type());
             in_->at("(") && (first.type->base != nullptr || !first.type->fields.empty())) {
    into.emplace_back(function(std::move(first)));
  } else {
    declared = variables(std::move(first));
  }
  into.insert(into.end(), declared.begin(), declared.end());
}

std::vector<Declarator> TextParser::parameters() {
  std::vector<Declarator> result;
  const TypeSyntax* current = type();
  while (true) {
    const bool reference = in_->accept("&");
    result.push_back(declarator(current));
    result.back().reference = reference;
    const bool starts_group = in_->accept(";");
    if (!starts_group && !in_->accept(",")) return result;
    const bool shares_type =
        !starts_group && in_->at_name() && !at_declaration() && in_->peek_second().text != "&";
    if (starts_group || shares_type) document_->old_syntax = true;
    if (!shares_type) current = type();
  }
}

std::vector<Declarator> TextParser::parameters_in_parentheses() {
  if (!in_->accept("(") || in_->accept(")")) return {};
  std::vector<Declarator> result = parameters();
  in_->expect(")");
  return result;
}

Function TextParser::function(Declarator result) {
  Function function{std::move(result), parameters_in_parentheses()};
  if (std::ranges::any_of(function.parameters, &Declarator::reference))
    document_->functions_with_references.insert(function.result.name.text);
  Names* const outer = std::exchange(written_, &function.written);
  function.body = block();
  function.returns = std::exchange(returns_, 0);
  function.has_breaks = std::exchange(has_breaks_, false);
  written_ = outer;
  if (outer != nullptr) outer->insert(function.written.begin(), function.written.end());
  return function;
}

Statement TextParser::block() {
  Statement result{StatementKind::Block, in_->expect("{")};
  while (!in_->accept("}")) {
    if (at_end()) throw in_->expected("'}'");
    if (at_declaration()) {
      result.parts.push_back(
          {.kind = StatementKind::Declare, .start = in_->peek(), .declarators = local_declaration()});
    } else {
      result.parts.push_back(statement());
    }
  }
  return result;
}

Phrases TextParser::condition() {
  in_->expect("(");
  Phrases result = expressions();
  in_->expect(")");
  return result;
}

Statement TextParser::loop_body() {
  ++loops_;
  Statement body = statement();
  --loops_;
  return body;
}

Statement TextParser::for_loop() {
  const Token start = in_->take();
  in_->expect("(");
  if (in_->peek_second().text == ":") {
    Statement result{.kind = StatementKind::ForEach, .start = start, .binder = binder()};
    in_->expect(")");
    result.parts.push_back(loop_body());
    return result;
  }
  const auto until = [&](std::string_view end) {
    Phrases result = in_->at(end) ? Phrases() : expressions();
    in_->expect(end);
    return result;
  };
  Statement result{StatementKind::Block, start};
  result.parts.push_back({StatementKind::Evaluate, start, until(";")});
  Statement loop{StatementKind::While, start, until(";")};
  Statement step{StatementKind::Evaluate, start, until(")")};
  loop.parts.push_back(loop_body());
  loop.parts.push_back(std::move(step));
  result.parts.push_back(std::move(loop));
  return result;
}

Statement TextParser::statement() {
  const Token start = in_->peek();
  const Nesting nesting(depth_, start);
  if (in_->at("{")) return block();
  if (in_->at("for")) return for_loop();
  if (in_->at("switch")) unsupported(start, "the statement 'switch'");
  if (in_->accept("if") || in_->accept("while")) {
    Statement result{start.text == "if" ? StatementKind::If : StatementKind::While, start, condition()};
    result.parts.push_back(result.kind == StatementKind::If ? statement() : loop_body());
    if (result.kind == StatementKind::If && in_->accept("else")) result.parts.push_back(statement());
    return result;
  }
  Statement result{StatementKind::Evaluate, start};
  if (in_->accept("do")) {
    result.kind = StatementKind::Do;
    result.parts.push_back(loop_body());
    in_->expect("while");
    result.expressions = condition();
  } else if (in_->accept("break") || in_->accept("continue")) {
    if (loops_ == 0) throw start.error("this stands outside a loop");
    result.kind = start.text == "break" ? StatementKind::Break : StatementKind::Continue;
    has_breaks_ = true;
  } else if (in_->accept("assert")) {
    result = {StatementKind::Assert, start, {phrase("expression")}};
  } else if (in_->accept("return")) {
    result.kind = StatementKind::Return;
    ++returns_;
    if (!in_->at(";")) result.expressions = {phrase("expression")};
  } else if (!in_->at(";")) {
    result.expressions = expressions();
  }
  in_->expect(";");
  return result;
}

}  // namespace hone::detail::uppaal
