#pragma once

#include <functional>
#include <map>

#include "hone/formalisms/sysml/detail/parse_cursor.h"

namespace hone::sysml::detail::parsing {

/// Reads expressions by the table, and turns its phrases into nodes of the tree.
class Expressions {
 public:
  /// Reads `{ ... }` as an anonymous calc of `owner`.
  using BodyReader = std::function<const Element*(const Element& owner)>;

  Expressions(Tree& tree, Cursor& cursor, Depth& depth, BodyReader read_body)
      : tree_(&tree), cursor_(&cursor), depth_(&depth), read_body_(std::move(read_body)) {}

  /// The bodies in the expression get `owner`.
  const Expression* read(const Element& owner);
  /// Reads `? a else b`, for when only the `?` has shown that an `if` started an expression.
  const Expression* finish_conditional(const Element& owner, const Token& start, const Expression* condition);

 private:
  std::uint32_t read_foreign(std::string_view word, const Element& owner);

  Expression& add(Expression::Kind kind, std::string text = {});
  Expression& convert(const Syntax& phrase);
  Expression& build(const Syntax& phrase);
  Expression& foreign(const Syntax& phrase, int levels_below = 0);
  Expression& with_operands(Expression& node, const Syntax& phrase);
  Expression& selection(const Syntax& phrase);
  Expression& metadata(const Syntax& phrase);
  Expression& call(const Syntax& phrase);
  Expression& arrow(const Syntax& phrase);
  Expression& one_or_sequence(const Syntax& list);
  void add_items(Expression& node, const Syntax& list);

  Tree* tree_;
  Cursor* cursor_;
  Depth* depth_;
  BodyReader read_body_;
  /// A body is read before the operators that end up above it, so its depth is checked once more.
  std::map<const Element*, int> body_levels_;
};

}  // namespace hone::sysml::detail::parsing
