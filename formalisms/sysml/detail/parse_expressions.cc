#include "hone/formalisms/sysml/detail/parse_expressions.h"

namespace hone::sysml::detail::parsing {
namespace {

using ExpressionKind = Expression::Kind;

/// `a.b.c` as one path, if it is made of names alone.
std::optional<Path> as_path(const Expression& node) {
  if (node.kind == ExpressionKind::Name) return node.name;
  std::optional<Path> path = node.kind == ExpressionKind::Member ? as_path(*node.operands[0]) : std::nullopt;
  if (!path) return std::nullopt;
  path->segments.insert(path->segments.end(), node.name.segments.begin(), node.name.segments.end());
  path->span.end = node.name.span.end;
  return path;
}

}  // namespace

const Expression* Expressions::read(const Element& owner) {
  return &convert(cursor_->expression([&](std::string_view word) { return read_foreign(word, owner); }));
}

const Expression* Expressions::finish_conditional(const Element& owner, const Token& start,
                                                  const Expression* condition) {
  Expression& node = add(ExpressionKind::Operator, "if");
  node.operands.push_back(condition);
  for (const std::string_view sign : {"?", "else"}) {
    cursor_->expect(sign);
    node.operands.push_back(read(owner));
  }
  node.span = cursor_->span_from(start.offset());
  return &node;
}

/// Makes a node with a name or a body, for the rule to complete, and returns its index.
std::uint32_t Expressions::read_foreign(std::string_view word, const Element& owner) {
  const auto index = static_cast<std::uint32_t>(tree_->expressions.size());
  const std::size_t begin = cursor_->peek().offset();
  Expression& node = add(ExpressionKind::Name);
  const bool is_operand = word == "operand";
  if (word == "body" || (cursor_->at("{") && (is_operand || word == "selector"))) {
    node.kind = ExpressionKind::Body;
    const int levels = depth_->measure([&] { node.body = read_body_(owner); });
    body_levels_.emplace(node.body, levels);
  } else if (is_operand && cursor_->peek().text == "new" &&
             (cursor_->second().kind == Token::Kind::Name || is(cursor_->second(), "$"))) {
    cursor_->take();
    node.kind = ExpressionKind::Construct;
    node.name = cursor_->chain();
    if (!cursor_->at("(")) throw cursor_->expected("'('");
  } else if (is_operand && !cursor_->at_path()) {
    throw cursor_->expected("an expression");
  } else {
    node.name = word == "chain" ? cursor_->chain() : cursor_->reference();
  }
  node.span = cursor_->span_from(begin);
  return index;
}

Expression& Expressions::add(ExpressionKind kind, std::string text) {
  Expression& node = tree_->expressions.emplace_back();
  node.kind = kind;
  node.text = std::move(text);
  return node;
}

Expression& Expressions::convert(const Syntax& phrase) {
  const Depth::Level level(*depth_, phrase.sign);
  Expression& node = build(phrase);
  const bool only_groups = shape(phrase) == Shape::Parentheses && phrase.children[0]->children.size() == 1;
  if (!only_groups) node.span = {phrase.start.source, phrase.start.offset(), phrase.end};
  return node;
}

Expression& Expressions::build(const Syntax& phrase) {
  switch (shape(phrase)) {
    case Shape::Boolean: return add(ExpressionKind::Boolean, std::string(phrase.start.text));
    case Shape::Number: return add(ExpressionKind::Number, std::string(phrase.start.text));
    case Shape::String: return add(ExpressionKind::String, unquoted(phrase.start));
    case Shape::Infinity: return add(ExpressionKind::Infinity);
    case Shape::Null: return add(ExpressionKind::Sequence);
    case Shape::Parentheses: return one_or_sequence(*phrase.children[0]);
    case Shape::Operator:
      return with_operands(add(ExpressionKind::Operator, std::string(phrase.sign.text)), phrase);
    case Shape::Classify: {
      Expression& node = foreign(phrase);
      node.kind = ExpressionKind::Classify;
      node.text = phrase.sign.text;
      return with_operands(node, phrase);
    }
    case Shape::Metadata: return metadata(phrase);
    case Shape::Member:
    case Shape::Select: return selection(phrase);
    case Shape::Arrow: return arrow(phrase);
    case Shape::Call: return call(phrase);
    case Shape::Index:
    case Shape::Quantity: {
      Expression& node =
          shape(phrase) == Shape::Index ? add(ExpressionKind::Operator, "#") : add(ExpressionKind::Quantity);
      node.operands.push_back(&convert(*phrase.children[0]));
      const Depth::Level level(*depth_, phrase.sign);
      node.operands.push_back(&one_or_sequence(*phrase.children[1]));
      return node;
    }
    default: return foreign(phrase);
  }
}

Expression& Expressions::foreign(const Syntax& phrase, int levels_below) {
  Expression& node = tree_->expressions[phrase.foreign];
  if (node.kind == ExpressionKind::Body)
    depth_->reach(levels_below + body_levels_.at(node.body), phrase.sign);
  return node;
}

Expression& Expressions::with_operands(Expression& node, const Syntax& phrase) {
  for (const Syntax* child : phrase.children) node.operands.push_back(&convert(*child));
  return node;
}

/// `x.name`, `x.{...}` or `x.?{...}`
Expression& Expressions::selection(const Syntax& phrase) {
  Expression& selector = foreign(phrase, 1);
  if (selector.kind == ExpressionKind::Name) {
    selector.kind = ExpressionKind::Member;
    return with_operands(selector, phrase);
  }
  Expression& node = with_operands(add(ExpressionKind::Call), phrase);
  node.name.segments = {shape(phrase) == Shape::Select ? "select" : "collect"};
  node.name.span = {phrase.sign.source, phrase.sign.offset(), phrase.sign.offset() + phrase.sign.text.size()};
  node.operands.push_back(&selector);
  return node;
}

Expression& Expressions::metadata(const Syntax& phrase) {
  Expression& node = convert(*phrase.children[0]);
  if (node.kind != ExpressionKind::Name) throw phrase.start.error("expected a name before '.metadata'");
  node.kind = ExpressionKind::Classify;
  node.text = "metadata";
  return node;
}

Expression& Expressions::call(const Syntax& phrase) {
  Expression& node = convert(*phrase.children[0]);
  const bool constructs =
      node.kind == ExpressionKind::Construct && shape(*phrase.children[0]) == Shape::Operand;
  if (!constructs) {
    std::optional<Path> name = as_path(node);
    if (!name) throw phrase.sign.error("only a name can be called; an operator may be missing here");
    node.kind = ExpressionKind::Call;
    node.name = std::move(*name);
    node.operands.clear();
  }
  if (phrase.children.size() > 1) add_items(node, *phrase.children[1]);
  return node;
}

Expression& Expressions::arrow(const Syntax& phrase) {
  Expression& node = foreign(phrase);
  node.kind = ExpressionKind::Call;
  node.operands.push_back(&convert(*phrase.children[0]));
  const Syntax& application = *phrase.children[1];
  if (shape(application) == Shape::Operand) {
    node.operands.push_back(&convert(application));
  } else if (!application.children.empty()) {
    if (shape(*application.children[0]) == Shape::NamedItem) node.operand_names.emplace_back();
    add_items(node, *application.children[0]);
  }
  return node;
}

Expression& Expressions::one_or_sequence(const Syntax& list) {
  if (list.children.size() == 1) return convert(*list.children[0]);
  Expression& node = add(ExpressionKind::Sequence);
  add_items(node, list);
  node.span = {list.start.source, list.start.offset(), node.operands.back()->span.end};
  return node;
}

/// A list leans to the right, and may be of any length.
void Expressions::add_items(Expression& node, const Syntax& list) {
  const bool named = shape(list) == Shape::NamedItem;
  const std::size_t value = named ? 1 : 0;
  for (const Syntax* item = &list; item != nullptr;
       item = item->children.size() > value + 1 ? item->children.back() : nullptr) {
    if (shape(*item) != shape(list)) throw item->start.error("either all arguments have names, or none has");
    if (named) {
      const Expression& parameter = convert(*item->children[0]);
      if (parameter.kind != ExpressionKind::Name)
        throw item->start.error("expected the name of a parameter before '='");
      node.operand_names.push_back(parameter.name);
    }
    node.operands.push_back(&convert(*item->children[value]));
  }
}

}  // namespace hone::sysml::detail::parsing
