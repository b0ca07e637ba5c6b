#include "hone/formalisms/sts/detail/syntax.h"

#include <array>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::sts {
namespace {

bool accept_declaration(Parser& parser, Declarations& declarations) {
  if (parser.accept("var")) {
    declarations.variables.push_back(theta::parse_declaration(parser));
    // Theta parses such a value and ignores it, so either reading could surprise.
    if (parser.at(":="))
      throw Unsupported("a value in 'var' (state it with 'initial')", parser.peek().position());
    return true;
  }
  if (!parser.accept("const")) return false;
  const theta::Declaration declaration = theta::parse_declaration(parser);
  if (!parser.accept(":=")) throw Unsupported("a constant without a value", declaration.name.position());
  declarations.constants.push_back({declaration, &parser.parse(theta::kExpression)});
  return true;
}

void parse_block(Parser& parser, System& system) {
  system.start = parser.expect("{");
  while (!parser.accept("}")) {
    if (parser.accept("invariant")) {
      system.invariants.push_back(&parser.parse(theta::kExpression));
    } else if (parser.accept("initial")) {
      system.initials.push_back(&parser.parse(theta::kExpression));
    } else if (parser.accept("transition")) {
      system.transitions.push_back(&parser.parse(theta::kExpression));
    } else if (!accept_declaration(parser, system.declarations)) {
      throw parser.expected("'var', 'const', 'invariant', 'initial', 'transition' or '}'");
    }
  }
}

System parse_system(Parser& parser) {
  System system;
  if (!parser.at_name()) {
    parse_block(parser, system);
    return system;
  }
  system.reference = parser.take();
  if (!parser.accept("(") || parser.accept(")")) return system;
  system.arguments.push_back(&parser.parse(theta::kExpression));
  while (parser.accept(",")) system.arguments.push_back(&parser.parse(theta::kExpression));
  parser.expect(")");
  return system;
}

const Syntax& parse_globally(Parser& parser) {
  parser.expect("G");
  parser.expect("(");
  const Syntax& condition = parser.parse(theta::kExpression);
  parser.expect(")");
  return condition;
}

Property parse_property(Parser& parser) {
  const Token name = parser.expect_name();
  parser.expect(":");
  System system = parse_system(parser);
  parser.expect("models");
  return {name, std::move(system), &parse_globally(parser)};
}

void parse_named_system(Parser& parser, Specification& specification) {
  const Token name = parser.expect_name();
  std::vector<theta::Declaration> parameters = theta::parse_parameters(parser);
  parser.expect(":=");
  if (!specification.systems
           .emplace(name.text, NamedSystem{name, std::move(parameters), parse_system(parser)})
           .second) {
    throw name.error("the system " + in_quotes(name.text) + " is declared already");
  }
}

}  // namespace

theta::Language language() {
  static constexpr auto kFixed =
      std::to_array<std::string_view>({"specification", "const", "var", "property", "models", "G", "system",
                                       "invariant", "initial", "transition", ":=", "{", "}"});
  return {theta::kSts, kFixed};
}

Specification parse(Parser& parser) {
  parser.expect("specification");
  Specification specification{parser.expect_name()};
  if (const auto parameters = theta::parse_parameters(parser); !parameters.empty()) {
    throw Unsupported("a parameter of the specification", parameters[0].name.position());
  }
  parser.expect("{");
  absl::flat_hash_set<std::string_view> property_names;
  while (!parser.accept("}")) {
    if (parser.accept("property")) {
      const Token& name = specification.properties.emplace_back(parse_property(parser)).name;
      if (!property_names.insert(name.text).second)
        throw name.error("the property " + in_quotes(name.text) + " is declared already");
    } else if (parser.accept("system")) {
      parse_named_system(parser, specification);
    } else if (!accept_declaration(parser, specification.declarations)) {
      throw parser.expected("'var', 'const', 'system', 'property' or '}'");
    }
  }
  if (!parser.at_end()) throw parser.expected("the end of the text");
  return specification;
}

const Syntax& parse_condition(Parser& parser) {
  const Syntax& condition = parser.at("G") ? parse_globally(parser) : parser.parse(theta::kExpression);
  if (!parser.at_end()) throw parser.expected("the end of the property");
  return condition;
}

}  // namespace hone::detail::sts
