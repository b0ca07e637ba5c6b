#pragma once

#include <optional>

#include <clang/Lex/Preprocessor.h>

#include "hone/formalisms/c/detail/clang/check_pragmas.h"
#include "hone/formalisms/c/detail/front_end_module.h"

namespace hone::c::front {

/// Finds the attributes, sections and pragmas that are neither modelled nor harmless. It looks at the tokens,
/// since Clang leaves out of its tree whatever it does not know.
class Dialect {
 public:
  std::optional<Failure> first_unknown;
  bool uses_assert = false;
  bool drops_assert = false;  ///< Under `NDEBUG`.
  CheckPragmas pragmas;

  void watch(clang::Preprocessor& preprocessor);
  void see(const clang::Token& token);

 private:
  class Callbacks;

  void refuse(clang::SourceLocation location, const std::string& what);
  void see_in_attributes(const clang::Token& token);

  clang::Preprocessor* preprocessor_ = nullptr;
  clang::tok::TokenKind previous_ = clang::tok::unknown;
  /// Of the brackets since the start of a list of attributes. Their names are at 2.
  std::optional<unsigned> depth_;
  bool in_section_ = false;
};

}  // namespace hone::c::front
