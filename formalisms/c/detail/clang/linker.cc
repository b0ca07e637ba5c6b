#include "hone/formalisms/c/detail/clang/linker.h"

#include <algorithm>

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using clang::FunctionDecl;
using clang::VarDecl;

std::string link_name(const clang::ValueDecl& decl) {
  const auto* label = decl.getMostRecentDecl()->getAttr<clang::AsmLabelAttr>();
  return label ? label->getLabel().str() : decl.getNameAsString();
}

const VarDecl* definition_of(const VarDecl& variable) {
  if (const VarDecl* definition = variable.getDefinition()) return definition;
  for (const VarDecl* other : variable.redecls()) {
    if (const VarDecl* tentative = other->getActingDefinition()) return tentative;
  }
  return nullptr;
}

/// A spelling that needs no header.
std::string plain_spelling(QualType type) {
  type = type.getCanonicalType().getUnqualifiedType();
  if (type->isPointerType()) return "void *";
  if (const auto* enumeration = type->getAs<clang::EnumType>(); enumeration && !type->isIncompleteType())
    return plain_spelling(enumeration->getDecl()->getIntegerType());
  if (type->isBooleanType()) return "_Bool ";
  return type->isBuiltinType() ? type.getAsString() + " " : "";
}

/// Adds what some code may change by name, and the functions that it names.
void find_changes(const clang::Stmt* node, bool is_read, std::vector<const clang::ValueDecl*>& found) {
  if (node == nullptr) return;
  const auto* conversion = llvm::dyn_cast<clang::ImplicitCastExpr>(node);
  if (conversion && conversion->getCastKind() == clang::CK_LValueToRValue) {
    is_read = !has_pointer(conversion->getType());
  } else if (const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(node)) {
    if (!is_read || llvm::isa<FunctionDecl>(use->getDecl())) found.push_back(use->getDecl());
  } else if (!conversion &&
             !llvm::isa<clang::ParenExpr, clang::MemberExpr, clang::ArraySubscriptExpr>(node)) {
    is_read = false;
  }
  for (const clang::Stmt* child : node->children()) find_changes(child, is_read, found);
}

}  // namespace

bool listed(llvm::StringRef list, llvm::StringRef word) {
  while (!list.empty()) {
    auto [each, rest] = list.split(' ');
    if (each.consume_back("*") ? word.starts_with(each) : word == each) return true;
    list = rest;
  }
  return false;
}

std::string head_of(const FunctionDecl& function) {
  std::string parameters;
  bool plain = function.hasPrototype();
  for (unsigned i = 0; i < function.getNumParams(); ++i) {
    const std::string type = plain_spelling(function.getParamDecl(i)->getType());
    plain = plain && !type.empty();
    parameters += (i > 0 ? ", " : "") + type + "p" + std::to_string(i);
  }
  if (function.isVariadic() && !parameters.empty()) parameters += ", ...";
  if (!plain || parameters.empty()) parameters = "void";
  if (!plain && function.getName() == "__VERIFIER_assume") parameters = "int p0";
  const std::string result = plain_spelling(function.getReturnType());
  return (result.empty() ? "void " : result) + function.getNameAsString() + "(" + parameters + ")";
}

Failure failure_at(Failure::Kind kind, const clang::SourceManager& sources, clang::SourceLocation location,
                   std::string message) {
  if (location.isInvalid()) return {kind, std::move(message)};
  const clang::SourceLocation place = sources.getFileLoc(location);
  const auto [file, position] = sources.getDecomposedLoc(place);
  const unsigned column = sources.getColumnNumber(file, position);
  const llvm::StringRef rest = sources.getBufferData(file).substr(position + 1 - column);
  return {kind,
          std::move(message),
          sources.getBufferName(place).str(),
          sources.getLineNumber(file, position),
          column,
          rest.substr(0, rest.find_first_of("\r\n")).str()};
}

Linker::Linker(const Task& task, const std::vector<clang::ASTContext*>& files, ReadLibrary read_library,
               bool separate)
    : task(task),
      layout(*files.front()),
      files_(files),
      read_library_(std::move(read_library)),
      separate_(separate) {
  const clang::TargetInfo& target = files.front()->getTargetInfo();
  if (target.isBigEndian()) throw Failure{Failure::Kind::Unsupported, "a big-endian target"};
  unit.pointer_bits = layout.held_as(files.front()->VoidPtrTy).bits;
  if (target.getIntWidth() != kInt.bits || unit.pointer_bits < kInt.bits)
    throw Failure{Failure::Kind::Unsupported, "the 16-bit target " + target.getTriple().str()};
  for (std::size_t i = 1; i < files.size(); ++i) {
    if (files[i]->getTargetInfo().getTriple().getArch() != target.getTriple().getArch())
      throw Failure{Failure::Kind::Input, "the files are compiled for different targets", task.files[i].path};
  }
  unit.heap_alignment = target.getSuitableAlign() / 8;
  unit.functions.emplace_back();
  for (const clang::ASTContext* file : files) {
    has_mutexes_ = has_mutexes_ || file->Idents.find("pthread_mutex_t") != file->Idents.end();
    for (const char* name :
         {"__CPROVER_is_fresh", "__CPROVER_pointer_equals", "__CPROVER_pointer_in_range_dfcc"})
      has_memory_predicates = has_memory_predicates || file->Idents.find(name) != file->Idents.end();
  }
  for (const Task::File& file : task.files) {
    file_numbers_.emplace(file.path, unit.files.size());
    unit.files.push_back({file.path, *file.text});
  }
  for (const clang::ASTContext* file : files) {
    for (const clang::Decl* decl : file->getTranslationUnitDecl()->decls()) scan(*decl);
  }
  std::ranges::stable_sort(constructors, {}, [](const FunctionDecl* each) {
    return each->getMostRecentDecl()->getAttr<clang::ConstructorAttr>()->getPriority();
  });
  std::ranges::stable_sort(destructors, {}, [](const FunctionDecl* each) {
    return each->getMostRecentDecl()->getAttr<clang::DestructorAttr>()->getPriority();
  });
  std::ranges::reverse(destructors);
  require_parts_of_proof();
}

/// As in `PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP`.
void Linker::note_kinds_of_mutexes(const clang::Stmt* code) {
  if (!has_mutexes_) return;
  visit_all(code, [&](const clang::Stmt& node) {
    const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(&node);
    if (use == nullptr || use->getDecl()->getIdentifier() == nullptr) return;
    has_kinds_of_mutexes |=
        listed("PTHREAD_MUTEX_RECURSIVE* PTHREAD_MUTEX_ERRORCHECK*", use->getDecl()->getName());
    prefers_writers |= use->getDecl()->getName() == "PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP";
  });
}

void Linker::scan_function(const FunctionDecl* function) {
  asks_for_end_of_file = asks_for_end_of_file || (function->isUsed() && function->getName() == "feof");
  if (function->isUsed() && !separate_ && !thread_set_up &&
      listed("pthread_create thrd_create", function->getName()))
    thread_set_up = add_function("thread set-up", {});
  has_kinds_of_mutexes =
      has_kinds_of_mutexes ||
      (function->isUsed() && listed("pthread_mutexattr_settype mtx_init", function->getName()));
  destroys_mutexes = destroys_mutexes ||
                     (function->isUsed() && listed("pthread_mutex_destroy mtx_destroy", function->getName()));
  reads_errno = reads_errno || (function->isUsed() && function->getName() == "__errno_location");
  if (!function->doesThisDeclarationHaveABody() || function->isInlineBuiltinDeclaration()) return;
  note_kinds_of_mutexes(function->getBody());
  const FunctionDecl* last = function->getMostRecentDecl();
  if (last->hasAttr<clang::ConstructorAttr>()) constructors.push_back(function);
  if (last->hasAttr<clang::DestructorAttr>()) destructors.push_back(function);
  if (!function->hasExternalFormalLinkage()) {
    note_static(*function);
    return;
  }
  const bool only_inline = function->isInlined() && !function->isInlineDefinitionExternallyVisible();
  define(*function, only_inline ? Strength::Inline : function->isWeak() ? Strength::Weak : Strength::Strong);
}

void Linker::scan(const clang::Decl& decl) {
  if (const auto* variable = llvm::dyn_cast<VarDecl>(&decl); variable != nullptr && variable->hasInit())
    note_kinds_of_mutexes(variable->getInit());

  if (const auto* function = llvm::dyn_cast<FunctionDecl>(&decl)) {
    scan_function(function);
  } else if (const auto* variable = llvm::dyn_cast<VarDecl>(&decl)) {
    if (!variable->hasExternalFormalLinkage() || definition_of(*variable) != variable) return;
    define(*variable, variable->isWeak()    ? Strength::Weak
                      : variable->hasInit() ? Strength::Strong
                                            : Strength::Tentative);
  } else if (const auto* code = llvm::dyn_cast<clang::FileScopeAsmDecl>(&decl);
             code != nullptr && !code->getAsmString()->getString().trim().empty()) {
    throw failure_at(Failure::Kind::Unsupported, decl.getASTContext().getSourceManager(), decl.getLocation(),
                     "assembly outside a function");
  }
}

void Linker::define(const clang::ValueDecl& decl, Strength strength) {
  const auto [place, added] = symbols_.try_emplace(link_name(decl), Symbol{&decl, strength});
  Symbol& old = place->second;
  if (added || (separate_ && old.strength >= strength)) return;
  if (old.decl->getKind() == decl.getKind() && std::min(old.strength, strength) != Strength::Tentative) {
    // As with `goto-cc`, the first of two wins.
    const bool is_stub = is_in_stub(decl);
    if (is_stub != is_in_stub(*old.decl) ||
        (task.proof.is_for_cbmc && old.strength == Strength::Strong && strength == Strength::Strong)) {
      replacing_.insert(place->first);
      if (is_stub && !is_in_stub(*old.decl)) old = {&decl, strength};
      return;
    }
  }
  if (old.decl->getKind() != decl.getKind() ||
      (old.strength == Strength::Strong && strength == Strength::Strong)) {
    const ir::Where first = where(*old.decl);
    throw failure_at(Failure::Kind::Input, decl.getASTContext().getSourceManager(), decl.getLocation(),
                     "'" + decl.getNameAsString() + "' is already defined at " + unit.files[first.file].path +
                         ":" + std::to_string(first.line));
  }
  const bool larger = strength == Strength::Tentative && old.strength == strength &&
                      layout.size(decl.getType()) > layout.size(old.decl->getType());
  if (strength > old.strength || larger) old = {&decl, strength};
}

const clang::ValueDecl& Linker::symbol(const clang::ValueDecl& decl) {
  const clang::ValueDecl& found =
      *symbols_.try_emplace(link_name(decl), Symbol{&decl, Strength::Declared}).first->second.decl;
  const clang::ValueDecl* chosen = found.getKind() == decl.getKind() ? &found : &decl;
  if (chosen == &found || separate_) return *chosen;
  throw failure_at(Failure::Kind::Input, decl.getASTContext().getSourceManager(), decl.getLocation(),
                   "'" + decl.getNameAsString() + "' is a function in one file and a variable in another");
}

ir::Where Linker::where(const clang::ASTContext& file, clang::SourceLocation location) {
  if (location.isInvalid() || is_library(file)) return {};
  const clang::SourceManager& sources = file.getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(location);
  const auto [buffer, position] = sources.getDecomposedLoc(place);
  const std::string_view path = sources.getBufferName(place);
  auto found = file_numbers_.find(path);
  if (found == file_numbers_.end()) {
    found = file_numbers_.emplace(path, unit.files.size()).first;
    unit.files.push_back({std::string(path), sources.getBufferData(buffer).str()});
  }
  return {found->second, sources.getLineNumber(buffer, position), sources.getColumnNumber(buffer, position)};
}

const FunctionDecl& Linker::entry() const {
  const auto found = symbols_.find(task.entry);
  if (found != symbols_.end() && llvm::isa<FunctionDecl>(found->second.decl))
    return *llvm::cast<FunctionDecl>(found->second.decl);
  std::vector<const FunctionDecl*> candidates;
  for (const clang::ASTContext* file : files_) {
    for (const clang::Decl* decl : file->getTranslationUnitDecl()->decls()) {
      const auto* function = llvm::dyn_cast<FunctionDecl>(decl);
      if (function && function->doesThisDeclarationHaveABody() && function->getName() == task.entry)
        candidates.push_back(function);
    }
  }
  if (candidates.size() == 1) return *candidates.front();
  throw Failure{Failure::Kind::Input,
                "the entry function '" + task.entry +
                    (candidates.empty() ? "' is not defined" : "' is static in several files"),
                task.files.front().path};
}

const FunctionDecl& Linker::resolve(const FunctionDecl& function) {
  const FunctionDecl* own = function.getDefinition();
  const FunctionDecl& best = own ? *own : *function.getMostRecentDecl();
  const bool is_own = !function.hasExternalFormalLinkage() || (separate_ && own != nullptr) ||
                      is_library(function.getASTContext());
  return *stand_in_for(is_own ? &best : &llvm::cast<FunctionDecl>(symbol(best)));
}

const VarDecl& Linker::resolve(const VarDecl& variable) {
  const VarDecl* own = definition_of(variable);
  const VarDecl& best = own ? *own : *variable.getMostRecentDecl();
  const bool is_own = !variable.hasExternalFormalLinkage() || (separate_ && own != nullptr) ||
                      is_library(variable.getASTContext());
  return is_own ? best : llvm::cast<VarDecl>(symbol(best));
}

const clang::ValueDecl* Linker::in_library(llvm::StringRef name) {
  if (library_ == nullptr) {
    library_ = &read_library_();
    for (const clang::Decl* decl : library_->getTranslationUnitDecl()->decls()) {
      const auto* function = llvm::dyn_cast<FunctionDecl>(decl);
      const auto* variable = llvm::dyn_cast<VarDecl>(decl);
      if ((function && function->doesThisDeclarationHaveABody()) || (variable && variable->hasInit())) {
        const auto* defined = llvm::cast<clang::ValueDecl>(decl);
        if (defined->hasExternalFormalLinkage()) library_symbols_[defined->getName()] = defined;
      }
    }
  }
  return library_symbols_.lookup(name);
}

const FunctionDecl* Linker::library_function(llvm::StringRef name) {
  return llvm::dyn_cast_or_null<FunctionDecl>(in_library(name));
}

bool Linker::defines(llvm::StringRef name) const {
  const auto found = symbols_.find(name.str());
  return found != symbols_.end() && found->second.strength != Strength::Declared;
}

bool Linker::is_standard(const clang::NamedDecl& decl) {
  if (decl.getIdentifier()->getBuiltinID() != 0) return true;
  const clang::SourceManager& sources = decl.getASTContext().getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(decl.getCanonicalDecl()->getLocation());
  if (place.isInvalid() || !sources.isInSystemHeader(place)) return false;
  const llvm::StringRef path = sources.getPresumedLoc(place).getFilename();
  return path.contains("/usr/include/") || path.contains(kOwnHeaders);
}

bool Linker::is_defined(const FunctionDecl& resolved) const {
  if (!resolved.doesThisDeclarationHaveABody()) return false;
  return !resolved.hasExternalFormalLinkage() || is_library(resolved.getASTContext()) ||
         (separate_ && !resolved.isInlineBuiltinDeclaration()) ||
         symbols_.at(link_name(resolved)).strength != Strength::Declared;
}

FunctionId Linker::add_function(std::string name, ir::Where where) {
  unit.functions.push_back({.name = std::move(name), .where = where});
  return unit.functions.size() - 1;
}

FunctionId Linker::id(const FunctionDecl& function) {
  const auto [place, added] = ids_.try_emplace(&function);
  if (!added) return place->second;
  place->second = add_function(function.getNameAsString(), where(function));
  unit.functions.back().is_library = is_library(function.getASTContext());
  return place->second;
}

FunctionId Linker::call(const FunctionDecl& function) {
  if (requested_.insert(id(function)).second) called.push_back(&function);
  return id(function);
}

FunctionId Linker::point_to(const FunctionDecl& function) {
  if (!llvm::is_contained(pointed_to, &function)) pointed_to.push_back(&function);
  return id(function);
}

void Linker::note_external(const FunctionDecl& function, bool is_input) {
  const std::string name = function.getNameAsString();
  if (std::ranges::find(unit.externals, name, &ir::External::name) == unit.externals.end())
    unit.externals.push_back({name, layout.scalar(function.getReturnType()), head_of(function), is_input});
}

ObjectId Linker::object(std::string name, ir::Where where, QualType type,
                        std::optional<FunctionId> function) {
  const QualType element = element_of(type);
  const clang::TagDecl* tag = element->getAsTagDecl();
  const clang::ASTContext& file = tag ? tag->getASTContext() : *files_.front();
  unit.objects.push_back({std::move(name), where, function, layout.size(type), layout.shape(type),
                          element->isIncompleteType() ? 1 : file.getTypeAlign(element) / 8});
  unit.objects.back().has_volatile = has_volatile(type);
  return unit.objects.size() - 1;
}

std::optional<ObjectId> Linker::global(const VarDecl& variable) {
  const VarDecl* last = variable.getMostRecentDecl();
  const VarDecl* chosen = &resolve(variable);
  if (definition_of(*chosen) == nullptr &&
      llvm::is_contained({"stdin", "stdout", "stderr"}, chosen->getName()))
    chosen = llvm::cast<VarDecl>(in_library(chosen->getName()));
  if (const auto found = ids_.find(chosen); found != ids_.end()) return found->second;
  const bool elusive = chosen->hasAttr<clang::AliasAttr>() || last->hasAttr<clang::AliasAttr>() ||
                       (chosen->isWeak() && definition_of(*chosen) == nullptr);
  // Any function of the system might write it.
  const bool is_systems = definition_of(*chosen) == nullptr && is_standard(*chosen) &&
                          !chosen->getType().isConstant(chosen->getASTContext()) && !task.property;
  if (elusive || is_systems || !layout.size(chosen->getType())) return std::nullopt;
  const ObjectId made = object(chosen->getNameAsString(), where(*chosen), chosen->getType(), std::nullopt);
  unit.objects[made].file_scope = !chosen->isStaticLocal();
  unit.objects[made].is_defined_elsewhere = definition_of(*chosen) == nullptr;
  unit.objects[made].is_thread_local = thread_set_up && chosen->getTLSKind() != VarDecl::TLS_None;
  unit.objects[made].alignment = chosen->getASTContext().getDeclAlign(chosen).getQuantity();
  if (chosen->hasExternalFormalLinkage() && !is_library(chosen->getASTContext()))
    unit.objects[made].linkage = ir::Object::Linkage::ByName;
  if (const clang::ASTContext& file = chosen->getASTContext();
      chosen->hasInit() && chosen->hasFlexibleArrayInit(file))
    *unit.objects[made].size += chosen->getFlexibleArrayInitChars(file).getQuantity();
  statics.push_back({made, chosen, nullptr});
  return ids_[chosen] = made;
}

ObjectId Linker::string(const clang::StringLiteral& literal, ir::Where where) {
  std::string spelling;
  llvm::raw_string_ostream stream(spelling);
  literal.outputString(stream);
  // In SV-COMP, literals that are spelled alike are one.
  const auto [place, added] =
      strings_.try_emplace({spelling, task.property ? nullptr : &literal}, unit.objects.size());
  if (!added) return place->second;
  statics.push_back({object(spelling, where, literal.getType(), std::nullopt), nullptr, &literal});
  unit.objects.back().is_literal = true;
  return place->second;
}

ObjectId Linker::error_number() {
  if (error_number_) return *error_number_;
  error_number_ = object("errno", {}, files_.front()->IntTy, std::nullopt);
  unit.objects.back().linkage = ir::Object::Linkage::ByName;
  unit.objects.back().is_thread_local = thread_set_up.has_value();
  statics.push_back({*error_number_, nullptr, nullptr});
  return *error_number_;
}

void Linker::find_what_callers_change() {
  std::vector<const clang::ValueDecl*> open;
  for (const auto& [name, symbol] : symbols_) {
    if (name != task.entry && name != "main" && llvm::isa<FunctionDecl>(symbol.decl))
      open.push_back(symbol.decl);
  }
  std::set<const clang::Decl*> seen;
  while (!open.empty()) {
    const clang::ValueDecl* decl = open.back();
    open.pop_back();
    if (!seen.insert(decl->getCanonicalDecl()).second) continue;
    if (const auto* function = llvm::dyn_cast<FunctionDecl>(decl))
      find_changes(function->getBody(), false, open);
    const auto* variable = llvm::dyn_cast<VarDecl>(decl);
    if (variable == nullptr || variable->hasLocalStorage()) continue;
    find_changes(resolve(*variable).getInit(), false, open);
    const auto found = ids_.find(&resolve(*variable));
    if (found != ids_.end() && !variable->hasExternalFormalLinkage() &&
        !variable->getType().isConstant(variable->getASTContext()))
      unit.objects[found->second].linkage = ir::Object::Linkage::ThroughFunctions;
  }
}

}  // namespace hone::c::front
