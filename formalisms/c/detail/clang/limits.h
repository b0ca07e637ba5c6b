#pragma once

#include <optional>

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Token.h>

#include "hone/formalisms/c/detail/front_end_module.h"

namespace hone::c::front {

/// Watches the tokens on their way to Clang's parser, for what would exhaust its stack, time or memory.
class TokenLimits {
 public:
  static constexpr std::size_t kStackBytes = std::size_t{64} << 20;

  /// The stack counts from the caller's frame.
  explicit TokenLimits(clang::CompilerInstance& compiler);

  /// What is too large with this token, or null.
  const char* broken_by(const clang::Token& token);

 private:
  bool is_far_designator(const clang::Token& token) const;

  clang::CompilerInstance& compiler_;
  const char* stack_base_;
  unsigned in_a_row_ = 0;
  clang::tok::TokenKind previous_ = clang::tok::unknown;
  bool in_initialiser_ = false;
  bool at_designator_ = false;
};

/// Walks over a struct recurse into its members, and do not share their work.
std::optional<Failure> oversized_record(const clang::ASTContext& tree);

}  // namespace hone::c::front
