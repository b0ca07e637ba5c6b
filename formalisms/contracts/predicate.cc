#include "hone/formalisms/contracts/predicate.h"

#include <algorithm>
#include <array>

#include "hone/formalisms/text/detail/parser.h"

namespace hone::c::detail {
namespace {

using hone::detail::Grammar;
using hone::detail::Grouping;
using hone::detail::Parser;
using hone::detail::Rule;
using hone::detail::Syntax;
using hone::detail::Token;
using NodeKind = ir::Predicate::Node::Kind;

constexpr int kMaxDepth = 500;

// clang-format off
enum Level : std::uint8_t { Loosest, Choice, Or, And, BitOr, BitXor, BitAnd, Equality, Order, Shift, Sum, Product, Prefix, Postfix };
// clang-format on

struct Row {
  std::string_view pattern;
  NodeKind kind;
  Level level = Postfix;
  Grouping grouping = Grouping::Left;
};

constexpr auto kRows = std::to_array<Row>({
    {"$name", NodeKind::Name},
    {"$integer", NodeKind::Number},
    {"$quoted", NodeKind::Quoted},
    {"$name ( )", NodeKind::Call},
    {"$name ( $argument )", NodeKind::Call},
    {"( $expression )", NodeKind::Group},
    {"$expression . $name", NodeKind::Member},
    {"$expression -> $name", NodeKind::Member},
    {"$expression [ $expression ]", NodeKind::Index},
    {"! $expression", NodeKind::Prefix, Prefix},
    {"~ $expression", NodeKind::Prefix, Prefix},
    {"- $expression", NodeKind::Prefix, Prefix},
    {"+ $expression", NodeKind::Prefix, Prefix},
    {"* $expression", NodeKind::Prefix, Prefix},
    {"$expression * $expression", NodeKind::Binary, Product},
    {"$expression / $expression", NodeKind::Binary, Product},
    {"$expression % $expression", NodeKind::Binary, Product},
    {"$expression + $expression", NodeKind::Binary, Sum},
    {"$expression - $expression", NodeKind::Binary, Sum},
    {"$expression << $expression", NodeKind::Binary, Shift},
    {"$expression >> $expression", NodeKind::Binary, Shift},
    // In C, `0 <= x <= 9` is always true, which nobody means.
    {"$expression < $expression", NodeKind::Binary, Order, Grouping::None},
    {"$expression <= $expression", NodeKind::Binary, Order, Grouping::None},
    {"$expression > $expression", NodeKind::Binary, Order, Grouping::None},
    {"$expression >= $expression", NodeKind::Binary, Order, Grouping::None},
    {"$expression == $expression", NodeKind::Binary, Equality},
    {"$expression != $expression", NodeKind::Binary, Equality},
    {"$expression & $expression", NodeKind::Binary, BitAnd},
    {"$expression ^ $expression", NodeKind::Binary, BitXor},
    {"$expression | $expression", NodeKind::Binary, BitOr},
    {"$expression && $expression", NodeKind::Binary, And},
    {"$expression || $expression", NodeKind::Binary, Or},
    {"$expression ? $expression : $expression", NodeKind::Choice, Choice, Grouping::Right},
});

const Grammar& grammar() {
  static const Grammar made = [] {
    std::vector<Rule> rules;
    for (const Row& row : kRows) rules.push_back({"expression", row.pattern, row.level, row.grouping});
    rules.insert(rules.end(), {{"argument", "$expression"}, {"argument", "$argument , $expression"}});
    return Grammar(std::move(rules),
                   {.fixed = {"{", "}", "++", "--"}, .name_characters = "$", .c_literals = true});
  }();
  return made;
}

std::vector<const Syntax*> operands_of(const Syntax& node) {
  if (kRows.at(node.rule).kind != NodeKind::Call || node.children.empty()) return node.children;
  std::vector<const Syntax*> arguments;
  for (const Syntax* list = node.children[0]; list != nullptr;
       list = list->children.size() > 1 ? list->children[0] : nullptr)
    arguments.push_back(list->children.back());
  std::ranges::reverse(arguments);
  return arguments;
}

std::uint32_t add_node(const Syntax& node, int depth, ir::Predicate& to) {
  if (depth > kMaxDepth)
    throw node.sign.error("a predicate nests at most " + std::to_string(kMaxDepth) + " deep");
  const Row& row = kRows.at(node.rule);
  const Token& word = node.tokens.empty() ? node.sign : node.tokens[0];
  ir::Predicate::Node made{
      row.kind,
      std::string(row.kind == NodeKind::Member ? node.sign.text : "") + std::string(word.text),
      static_cast<std::uint32_t>(word.offset()),
      static_cast<std::uint32_t>(node.start.offset()),
      static_cast<std::uint32_t>(node.end),
      row.level};
  for (const Syntax* operand : operands_of(node)) made.children.push_back(add_node(*operand, depth + 1, to));
  to.nodes.push_back(std::move(made));
  return to.nodes.size() - 1;
}

/// The types of the parameters are for the reader: an alias takes its arguments as they are.
void read_head(Parser& parser, ir::Predicate& alias) {
  alias.name = parser.expect_name().text;
  parser.expect("(");
  if (parser.at("void") && parser.peek_second().text == ")") parser.take();
  while (!parser.accept(")")) {
    if (!alias.parameters.empty() && !parser.accept(",")) throw parser.expected("',' or ')'");
    Token last = parser.expect_name();
    while (parser.at_name() || parser.at("*")) last = parser.take();
    if (last.kind != Token::Kind::Name) throw parser.expected("a name");
    if (std::ranges::count(alias.parameters, last.text) > 0)
      throw last.error("this parameter is named twice");
    alias.parameters.emplace_back(last.text);
  }
  parser.expect("{");
}

std::string message_of(const InputError& error) {
  constexpr std::string_view mark = "error: ";
  const std::string_view report = error.what();
  const std::size_t start = report.find(mark) + mark.size();
  return std::string(report.substr(start, report.find('\n', start) - start));
}

}  // namespace

ir::Predicate parse_predicate(const std::string& text, bool is_alias) {
  ir::Predicate predicate{text};
  // The place in the C file is found later, from the byte. In this stand-in, that is the column.
  const Source ruler("", std::string(text.size() + 1, '.'));
  hone::detail::Excerpt excerpt{&ruler, text.size()};
  for (std::size_t i = 0; i < text.size(); ++i) excerpt.append(text.substr(i, 1), i);
  try {
    Parser parser(grammar(), excerpt);
    if (is_alias) read_head(parser, predicate);
    add_node(parser.parse("expression"), 0, predicate);
    if (is_alias) parser.expect("}");
    if (!parser.at_end()) throw parser.expected(is_alias ? "nothing more" : "an operator");
  } catch (const InputError& error) {
    predicate.fault = {error.position().column - 1, message_of(error)};
  }
  return predicate;
}

}  // namespace hone::c::detail
