#pragma once

#include <functional>
#include <map>
#include <vector>

#include <clang/Lex/Preprocessor.h>

#include "hone/formalisms/c/detail/clang/linker.h"
#include "hone/formalisms/c/detail/ir_contracts.h"

namespace hone::c::front {

/// One file, as Clang has read it.
struct Reading {
  clang::ASTContext* tree;
  clang::Preprocessor* macros;
  /// Reads it again with more text at its end, whatever errors that has.
  std::function<clang::ASTContext&(const std::string&)> again_with;
};

/// One `HONE_REFINE`.
struct Refinement {
  std::uint32_t predicate;
  const clang::NamedDecl* on;
  llvm::ArrayRef<clang::ParmVarDecl*> prototype =
      {};  ///< For a parameter in the type of a function pointer: all of them.
};
using Refinements = std::vector<Refinement>;

/// Finds and parses the contracts of all files, and knows the names that they can use. Throws `Failure`.
class Annotations {
 public:
  Annotations(Linker& linker, const std::vector<Reading>& files, ir::ParsePredicate parse);

  ir::Contracts contracts;
  /// Every one, in the order of the text.
  Refinements all;

  static Refinements joined(Refinements first, const Refinements& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }
  /// Of its typedefs.
  Refinements of(QualType type) const;
  /// Of a variable or a field, without those of its type.
  Refinements of(const clang::ValueDecl& decl) const;
  /// These take what `Linker::resolve` gave, and join what all declarations and their types say.
  Refinements of_result(const clang::FunctionDecl& function) const;
  Refinements of_parameter(const clang::FunctionDecl& function, unsigned index) const;
  /// Of a parameter in the type of what is called.
  Refinements of_parameter(const clang::Expr& callee, unsigned index) const;
  bool has_contract(const clang::FunctionDecl& function) const;
  /// Whether the type, or a field or an element of it at any depth, is refined.
  bool is_refined_within(QualType type) const;

  /// An enumerator, a global or a typedef; or null.
  const clang::NamedDecl* lookup(std::uint32_t predicate, const std::string& name) const;
  /// A macro as it is defined where the predicate stands: its value if it is a constant, or else its text,
  /// parsed as an alias. Neither if there is no such macro.
  struct Macro {
    Value value = nullptr;
    std::optional<ir::Predicate> text = {};
    bool takes_arguments = false;
  };
  Macro macro(std::uint32_t predicate, const std::string& name);
  const clang::ASTContext& tree_of(std::uint32_t predicate) const;
  /// Where the range starts. Its end goes to `contracts`, unless another range has started there.
  ir::Where locate(const clang::ASTContext& tree, clang::SourceRange range);
  /// Bad input, at a byte of a predicate.
  Failure fault(std::uint32_t predicate, std::uint32_t at, const std::string& message) const;

 private:
  struct File {
    Reading reading;
    std::map<std::string, const clang::NamedDecl*> names = {};
    std::optional<std::map<std::string, Value>> constants = {};
  };

  void scan(const clang::DeclContext& context, std::uint32_t file);
  void scan(const clang::NamedDecl& decl, std::uint32_t file,
            llvm::ArrayRef<clang::ParmVarDecl*> prototype = {});
  std::uint32_t add_predicate(const clang::Attr& attribute, const clang::Expr* text, bool is_alias,
                              std::uint32_t file);
  void add_alias(std::uint32_t predicate);
  Refinements written_on(const clang::Decl& decl) const;
  Refinements without_repeats(Refinements refinements) const;
  const std::map<std::string, Value>& constants_of(std::uint32_t file);

  Linker& linker_;
  ir::ParsePredicate parse_;
  std::vector<File> files_;
  std::vector<const clang::StringLiteral*> literals_;  // For each predicate.
  std::map<const clang::Decl*, Refinements> written_;
  std::map<const clang::Decl*, std::vector<const clang::ValueDecl*>>
      declarations_;  // Of what links, by its definition.
};

}  // namespace hone::c::front
