#pragma once

#include <functional>

#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Token.h>

#include "hone/formalisms/c/task.h"

/// The parts of CBMC's dialect that are not C. They are rewritten, token by token, into C that Clang parses:
///
///     a ==> b                           !(a) || b
///     __CPROVER_forall { T k; p }       __CPROVER_forall(({ T k; p; }))
///     s == t, of structs                __CPROVER_equal(s, t)
///     __CPROVER_old(e)                  (__CPROVER_old(), (e))
///     while (c) CLAUSES body            while (c) if (({ CLAUSES; __CPROVER_loop_contract(); })); else body
///     R f(P) CLAUSES;                   R f(P); static R __CPROVER_enforce_f(P) { R result; f; CLAUSES; }
///
/// A target `t` of `assigns` becomes `__CPROVER_assigns(&(t))`. A contract that the task does not use is
/// dropped.
namespace hone::c::front {

inline constexpr llvm::StringRef kEnforcer = "__CPROVER_enforce_";
inline constexpr llvm::StringRef kReplacer = "__CPROVER_replace_";

/// The declarations that C cannot make implicitly, and the macros that CBMC defines.
std::string cbmc_preface(const Proof& proof);

/// Whether a file with this token has to be rewritten.
bool is_cbmc_syntax(const clang::Token& previous, const clang::Token& token);

/// What CBMC takes and C does not, as the errors of earlier compilations of the file have shown.
struct Repairs {
  using Places = std::set<clang::SourceLocation::UIntTy>;

  std::set<std::string> declared_late;  ///< Functions that are called before their prototypes.
  Places overruled;                     ///< The names in prototypes that a later one contradicts.
  Places struct_comparisons;

  bool operator==(const Repairs&) const = default;
};

struct Rewriting {
  const Proof* proof;
  Repairs repairs = {};
};

class ParseAction : public clang::SyntaxOnlyAction {
 public:
  std::optional<Rewriting> rewriting;
  /// Called when the tokens start to go to the parser.
  std::function<void()> on_parse;

 protected:
  void ExecuteAction() override;
};

}  // namespace hone::c::front
