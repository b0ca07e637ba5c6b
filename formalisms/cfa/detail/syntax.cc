#include "hone/formalisms/cfa/detail/syntax.h"

#include <array>

namespace hone::detail::cfa {
namespace {

Statement parse_statement(Parser& parser) {
  using Kind = Statement::Kind;
  const Token first = parser.peek();
  if (parser.accept("havoc")) return {Kind::Havoc, parser.expect_name()};
  if (parser.accept("assume")) return {Kind::Assume, first, &parser.parse(theta::kExpression)};
  if (parser.accept("return")) return {Kind::Return, first, &parser.parse(theta::kExpression)};
  if (!parser.at_name()) throw parser.expected("a statement or '}'");
  parser.take();
  parser.expect(":=");
  return {Kind::Assign, first, &parser.parse(theta::kExpression)};
}

Edge parse_edge(Parser& parser) {
  const Token source = parser.take();
  parser.expect("->");
  Edge edge{source, parser.expect_name()};
  if (!parser.accept("{")) return edge;
  while (!parser.accept("}")) {
    edge.statements.push_back(parse_statement(parser));
    parser.accept(";");
  }
  return edge;
}

Process parse_process(Parser& parser) {
  parser.expect("process");
  Process process{parser.expect_name(), theta::parse_parameters(parser)};
  parser.expect("{");
  while (!parser.accept("}")) {
    const Token first = parser.peek();
    if (parser.accept("var")) {
      process.variables.push_back(theta::parse_declaration(parser));
    } else if (parser.accept("init") || parser.accept("final") || parser.accept("error") ||
               parser.at("loc")) {
      parser.expect("loc");
      process.locations.push_back({first, parser.expect_name()});
    } else if (parser.at_name()) {
      process.edges.push_back(parse_edge(parser));
    } else {
      throw parser.expected("a variable, a location, an edge or '}'");
    }
  }
  return process;
}

}  // namespace

theta::Language language() {
  static constexpr auto kFixed =
      std::to_array<std::string_view>({"var", "main", "process", "init", "final", "error", "loc", "havoc",
                                       "assume", "return", ":=", "{", "}", ";"});
  return {theta::kCfa, kFixed};
}

Specification parse(Parser& parser) {
  std::vector<theta::Declaration> globals;
  std::optional<Process> main;
  std::optional<Token> other;
  while (!parser.at_end()) {
    if (parser.accept("var")) {
      globals.push_back(theta::parse_declaration(parser));
    } else if (parser.at("main")) {
      if (const Token keyword = parser.take(); main) throw keyword.error("there is a main process already");
      main = parse_process(parser);
    } else if (parser.at("process")) {
      other = parser.peek();
      parse_process(parser);
    } else {
      throw parser.expected("'main process', 'process' or 'var'");
    }
  }
  if (!main) throw other ? other->error("no process is marked 'main'") : parser.expected("'main process'");
  return {std::move(globals), std::move(*main)};
}

}  // namespace hone::detail::cfa
