#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "hone/formalisms/c/detail/clang/check_pragmas.h"
#include "hone/formalisms/c/detail/clang/graph.h"
#include "hone/formalisms/c/detail/clang/layout.h"
#include "hone/formalisms/c/detail/front_end_module.h"

namespace hone::c::front {

/// No such folder exists. It is where the headers that hone brings are found.
inline constexpr const char* kOwnHeaders = "/<built-in>";

/// Whether `word` is among the words of a list, where one that ends in `*` is a prefix.
bool listed(llvm::StringRef list, llvm::StringRef word);

Failure failure_at(Failure::Kind kind, const clang::SourceManager& sources, clang::SourceLocation location,
                   std::string message);

/// See `ir::External::head`.
std::string head_of(const clang::FunctionDecl& function);

/// The name by which CBMC lets other files use a static function.
std::string exported_name(const clang::FunctionDecl& function);

/// Joins the files by name, and numbers functions and static objects as they come to be used. Throws
/// `Failure`.
class Linker {
 public:
  /// An object of static storage: a variable, a string, or with neither one that hone makes up.
  struct Static {
    ObjectId object;
    const clang::VarDecl* variable;
    const clang::StringLiteral* string;
  };

  /// Compiles hone's models of the standard library, when they are first needed.
  using ReadLibrary = std::function<clang::ASTContext&()>;

  /// Files that are `separate` need not make one program: each sees its own definition of a name.
  Linker(const Task& task, const std::vector<clang::ASTContext*>& files, ReadLibrary read_library,
         bool separate = false);

  const Task& task;
  Layout layout;
  ir::Unit unit;
  /// What is still to be translated.
  std::deque<const clang::FunctionDecl*> called;
  std::deque<Static> statics;
  /// The functions whose address is taken.
  std::vector<const clang::FunctionDecl*> pointed_to;
  /// Functions that run without being called, in the order in which they do.
  std::vector<const clang::FunctionDecl*> constructors;
  std::vector<const clang::FunctionDecl*> destructors;
  /// What `exit` does, once anything calls it.
  std::optional<FunctionId> exit_function;
  /// Only if the program may start a thread. It sets up the thread-local objects.
  std::optional<FunctionId> thread_set_up;
  bool destroys_mutexes = false;
  bool has_kinds_of_mutexes = false;  ///< Other than the normal one.
  bool prefers_writers = false;       ///< Some read-write lock may.
  bool has_exit_handlers = false;
  bool calls_outside = false;
  bool reads_errno = false;
  bool asks_for_end_of_file = false;
  bool has_memory_predicates = false;
  std::map<const clang::ASTContext*, const CheckPragmas*> pragmas;

  ir::Where where(const clang::ASTContext& file, clang::SourceLocation location);
  ir::Where where(const clang::Decl& decl) { return where(decl.getASTContext(), decl.getLocation()); }

  const clang::FunctionDecl& entry() const;
  /// Its definition in any file; failing that, a declaration.
  const clang::FunctionDecl& resolve(const clang::FunctionDecl& function);
  const clang::VarDecl& resolve(const clang::VarDecl& variable);
  bool is_defined(const clang::FunctionDecl& resolved) const;
  bool defines(llvm::StringRef name) const;
  /// Null if the library has no such function.
  const clang::FunctionDecl* library_function(llvm::StringRef name);
  bool is_library(const clang::ASTContext& file) const { return &file == library_; }
  /// Whether it is declared by one of the system's headers.
  static bool is_standard(const clang::NamedDecl& decl);
  /// These three take what `resolve` gave.
  FunctionId id(const clang::FunctionDecl& function);
  FunctionId call(const clang::FunctionDecl& function);
  FunctionId point_to(const clang::FunctionDecl& function);
  /// One that hone makes up.
  FunctionId add_function(std::string name, ir::Where where);
  void note_external(const clang::FunctionDecl& function, bool is_input = false);

  ObjectId object(std::string name, ir::Where where, QualType type, std::optional<FunctionId> function);
  /// Nothing if its size or its identity is not known.
  std::optional<ObjectId> global(const clang::VarDecl& variable);
  ObjectId string(const clang::StringLiteral& literal, ir::Where where);
  ObjectId error_number();
  /// Marks the static objects that code outside can change by calling a function of the program.
  void find_what_callers_change();

  // proof_linking.cc
  bool is_removed(const clang::FunctionDecl& function) const;
  /// What a call from `caller` leads to: the callee, a contract, or a replacement.
  const clang::FunctionDecl& called_for(const clang::FunctionDecl& callee, const clang::FunctionDecl* caller);
  /// The function whose contract has become this one.
  const clang::FunctionDecl& subject_of(const clang::FunctionDecl& contract);
  /// The address of a static object that hone makes up.
  Value ghost(const std::string& name, QualType type);
  /// Where a function leaves the last value of a parameter.
  Value ghost(const clang::ParmVarDecl& parameter);
  /// Whether `is_fresh` or its kin may set it. The caller's pointer then gets that value too.
  bool is_given_value(const clang::ParmVarDecl& parameter);

 private:
  /// A stronger definition replaces a weaker one, and two strong ones clash.
  enum class Strength : std::uint8_t { Declared, Inline, Weak, Tentative, Strong };
  struct Symbol {
    const clang::ValueDecl* decl;
    Strength strength;
  };

  const clang::ValueDecl* in_library(llvm::StringRef name);
  bool is_in_stub(const clang::Decl& decl) const;
  void note_static(const clang::FunctionDecl& function);
  const clang::FunctionDecl* stand_in_for(const clang::FunctionDecl* function);
  /// Null unless it is defined.
  const clang::FunctionDecl* function_named(const std::string& name);
  void require_parts_of_proof();
  void scan(const clang::Decl& decl);
  void note_kinds_of_mutexes(const clang::Stmt* code);
  void scan_function(const clang::FunctionDecl* function);
  void define(const clang::ValueDecl& decl, Strength strength);
  const clang::ValueDecl& symbol(const clang::ValueDecl& decl);

  std::vector<clang::ASTContext*> files_;
  ReadLibrary read_library_;
  clang::ASTContext* library_ = nullptr;
  llvm::StringMap<const clang::ValueDecl*> library_symbols_;
  std::optional<ObjectId> error_number_;
  bool separate_;
  bool has_mutexes_ = false;
  std::map<std::string, Symbol> symbols_;
  std::map<const clang::Decl*, std::uint32_t> ids_;
  std::set<FunctionId> requested_;
  std::map<std::string, std::vector<const clang::FunctionDecl*>>
      statics_;                      // By their names, and by their exported ones.
  std::set<std::string> replacing_;  // Defined in several files.
  std::map<std::string, ObjectId> ghosts_;
  std::map<const clang::ParmVarDecl*, bool> given_values_;
  std::map<std::pair<std::string, const void*>, ObjectId> strings_;
  std::map<std::string, std::uint32_t, std::less<>> file_numbers_;
};

}  // namespace hone::c::front
