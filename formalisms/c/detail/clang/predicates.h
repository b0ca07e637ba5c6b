#pragma once

#include <functional>
#include <map>
#include <set>

#include "hone/formalisms/c/detail/clang/annotations.h"

namespace hone::c::front {

/// What a name or a part of a predicate stands for. An aggregate is its address.
struct Operand {
  Value value = nullptr;
  QualType type = {};  ///< Null for a number that the predicate computes.
  ir::Phrase phrase = {};
  std::size_t size = 1;                      ///< In operations.
  const clang::VarDecl* variable = nullptr;  ///< If it is a local.
  bool is_behind_pointer = false;
  Value recurses = nullptr;  ///< Of an argument of an alias or a macro; see `Meaning`.
};

/// Where a predicate is said.
struct Surroundings {
  Operand self;  ///< `_`. It has no value for a function without a result.
  /// The parameters or the variables that the refinement can see.
  std::function<std::optional<Operand>(const Refinement&, const std::string&)> names = nullptr;
  Value record = nullptr;   ///< For a field: the address of its struct,
  std::string prefix = {};  ///< and what comes before the name of a field there, such as `list->`.
};

/// What a predicate reads, besides the value that it is said of.
struct Footprint {
  bool follows_pointers() const { return !pointees.empty() || !fields_behind_pointers.empty(); }

  std::set<const clang::Decl*> variables = {};
  std::set<const clang::Decl*> siblings = {};  ///< Of the field that it is on.
  std::set<const clang::Decl*> fields = {};    ///< After a `.`.
  std::set<const clang::Decl*> fields_behind_pointers = {};
  std::set<Type> pointees = {};
  bool has_extent = false;
  bool has_parts = false;  ///< It has a `.`, a `->`, a `*` or a subscript.
};

/// What may be taken for granted of a predicate.
struct Assumption {
  Value condition;
  std::string unexpanded = {};  ///< A recursive alias that makes the condition weaker than the predicate.
};

/// An alias is not expanded within itself. Where the evaluation comes to such an invocation, the predicate
/// does not count as met, but it may be.
struct Meaning {
  Value holds;
  Value recurses;  ///< Whether the evaluation comes to one.
  Assumption assumed;
  ir::Claim claim;
  /// What the refinements of the fields and globals that it reads say.
  std::vector<Assumption> facts = {};
  /// The values of the names that the surroundings gave.
  std::vector<Operand> names = {};
  Footprint footprint = {};
};

/// Gives predicates their meaning. Throws `Failure` on an unknown name, a wrong arity or a wrong type.
class Predicates {
 public:
  /// Checks all aliases, and the refinements of all but local variables.
  Predicates(Linker& linker, Annotations& annotations);

  Meaning meaning(const Refinement& refinement, const Surroundings& where, bool with_facts = true);
  /// Whether each write that can break it is checked, so that it can be assumed of whatever is read.
  bool is_stable(const Refinement& refinement) const { return stable_.contains(refinement.predicate); }
  /// The stable refinements of other fields or globals that read this one.
  Refinements depending_on(const clang::ValueDecl& decl) const;
  /// The refinements of globals, fields and typedefs that are not stable.
  const Refinements& unstable() const { return unstable_; }
  /// Empty for that of a local, a parameter or a result.
  const Footprint& footprint(const Refinement& refinement) { return footprints_[refinement.predicate]; }
  /// The value at an address.
  Operand at(const Value& pointer, QualType type, const std::string& text,
             const clang::FieldDecl* field = nullptr) const;

 private:
  class Translation;

  void check_alias(std::uint32_t id);
  void check_name(std::uint32_t id, const ir::Predicate::Node& node);
  void check(const Refinement& refinement);
  void classify(const Refinement& refinement, const Footprint& found, bool is_on_array);

  Linker& linker_;
  Annotations& annotations_;
  std::set<std::uint32_t> stable_;
  std::map<const clang::Decl*, Refinements> dependants_;
  Refinements unstable_;
  std::map<std::uint32_t, Footprint> footprints_;
};

/// The message for a call with too few or too many arguments.
std::string wrong_arity(const ir::Predicate::Node& call, std::size_t wanted);

/// The function that a refinement of a parameter or a result belongs to, or null.
const clang::FunctionDecl* function_of(const Refinement& refinement);
/// The parameters that a refinement can name.
llvm::ArrayRef<clang::ParmVarDecl*> parameters_of(const Refinement& refinement);

}  // namespace hone::c::front
