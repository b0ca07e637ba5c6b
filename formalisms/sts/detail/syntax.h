#pragma once

#include <optional>
#include <vector>

#include "hone/formalisms/theta/detail/elaborator.h"

namespace hone::detail::sts {

struct Constant {
  theta::Declaration declaration;
  const Syntax* value;
};

struct Declarations {
  std::vector<theta::Declaration> variables;
  std::vector<Constant> constants;
};

/// Either a block in braces, or the name of a system with its arguments.
struct System {
  std::optional<Token> reference;
  std::vector<const Syntax*> arguments;

  Token start;
  Declarations declarations;
  std::vector<const Syntax*> invariants;
  std::vector<const Syntax*> initials;
  std::vector<const Syntax*> transitions;
};

struct NamedSystem {
  Token name;
  std::vector<theta::Declaration> parameters;
  System system;
};

struct Property {
  Token name;
  System system;
  const Syntax* condition;
};

struct Specification {
  Token name;
  Declarations declarations = {};
  NameMap<NamedSystem> systems = {};
  std::vector<Property> properties = {};
};

theta::Language language();
Specification parse(Parser& parser);
/// A whole text that is `G(condition)` or just the condition.
const Syntax& parse_condition(Parser& parser);

}  // namespace hone::detail::sts
