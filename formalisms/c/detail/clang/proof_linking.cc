// What a proof in CBMC's style changes about linking: stubs, removed bodies, contracts, and names for what is
// static.
#include <llvm/Support/Path.h>

#include "hone/formalisms/c/detail/clang/body.h"
#include "hone/formalisms/c/detail/clang/cbmc_syntax.h"

namespace hone::c::front {

using clang::FunctionDecl;

std::string exported_name(const FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  std::string file =
      llvm::sys::path::filename(sources.getFilename(sources.getExpansionLoc(function.getLocation()))).str();
  std::ranges::replace_if(file, [](char each) { return !llvm::isAlnum(each); }, '_');
  return "__CPROVER_file_local_" + file + "_" + function.getNameAsString();
}

bool Linker::is_in_stub(const clang::Decl& decl) const {
  const auto place =
      static_cast<std::size_t>(std::ranges::find(files_, &decl.getASTContext()) - files_.begin());
  return place < files_.size() && task.files[place].is_stub;
}

bool Linker::is_removed(const FunctionDecl& function) const {
  const std::set<std::string>& removed = task.proof.removed_bodies;
  if (removed.empty() || is_library(function.getASTContext())) return false;
  const std::string name = function.getNameAsString();
  if (function.hasBody() &&
      (is_in_stub(function) || replacing_.contains(name) || name.starts_with("__CPROVER_file_local_")))
    return false;
  // The library's functions come back in CBMC, which adds them later.
  if (!function.hasBody() && is_standard(function)) return false;
  return removed.contains(name) ||
         (!function.hasExternalFormalLinkage() && removed.contains(exported_name(function)));
}

void Linker::note_static(const FunctionDecl& function) {
  for (const std::string& name : {function.getNameAsString(), exported_name(function)})
    statics_[name].push_back(&function);
}

const FunctionDecl* Linker::stand_in_for(const FunctionDecl* function) {
  const std::string name = function->getNameAsString();
  if (is_library(function->getASTContext())) return function;
  if (!function->hasExternalFormalLinkage()) {
    const auto stub = function->hasBody() ? symbols_.find(exported_name(*function)) : symbols_.end();
    const auto* found = stub == symbols_.end() ? nullptr : dyn_cast<FunctionDecl>(stub->second.decl);
    return found != nullptr && found->hasBody() ? found : function;
  }
  const auto own = statics_.find(name);
  if (is_defined(*function) || own == statics_.end()) return function;
  // Proofs have a tool take `static` away from the function that they check.
  const bool is_meant =
      name.starts_with("__CPROVER_file_local_") || (task.proof.is_for_cbmc && own->second.size() == 1);
  return is_meant ? stand_in_for(own->second.front()) : function;
}

const FunctionDecl* Linker::function_named(const std::string& name) {
  const auto found = symbols_.find(name);
  if (found != symbols_.end() && found->second.strength != Strength::Declared)
    return dyn_cast<FunctionDecl>(found->second.decl);
  const auto own = statics_.find(name);
  return own == statics_.end() ? nullptr : own->second.front();
}

const FunctionDecl& Linker::subject_of(const FunctionDecl& contract) {
  for (const clang::Stmt* part : contract.getBody()->children()) {
    if (const auto* use =
            isa<Expr>(part) ? dyn_cast<clang::DeclRefExpr>(cast<Expr>(part)->IgnoreParenImpCasts()) : nullptr)
      return resolve(*cast<FunctionDecl>(use->getDecl()));
  }
  throw Failure{Failure::Kind::Unsupported, "the reserved name " + contract.getNameAsString()};
}

const FunctionDecl& Linker::called_for(const FunctionDecl& callee, const FunctionDecl* caller) {
  const std::string name = callee.getNameAsString();
  const Proof& proof = task.proof;
  const bool is_enforced = proof.enforced.contains(name) && caller != &callee;
  if (is_enforced || proof.replaced.contains(name)) {
    // Two files may each have a static function of that name.
    for (const FunctionDecl* contract : statics_[(is_enforced ? kEnforcer : kReplacer).str() + name]) {
      if (&subject_of(*contract) == &callee) return *contract;
    }
  }
  auto replacement = proof.replaced_calls.find(name);
  if (replacement == proof.replaced_calls.end() && !proof.replaced_calls.empty() && callee.hasBody())
    replacement = proof.replaced_calls.find(exported_name(callee));
  return replacement == proof.replaced_calls.end() ? callee : *function_named(replacement->second);
}

void Linker::require_parts_of_proof() {
  const auto require = [&](const std::string& name, const std::string& otherwise) {
    if (function_named(name) == nullptr)
      throw Failure{Failure::Kind::Input, otherwise, task.files.front().path};
  };
  // A property of the competition has no failure for a broken contract.
  if (task.property &&
      (task.proof.applies_loop_contracts || !task.proof.enforced.empty() || !task.proof.replaced.empty()))
    throw Failure{Failure::Kind::Unsupported, "CBMC's contracts together with a property of SV-COMP"};
  for (const std::set<std::string>* names : {&task.proof.enforced, &task.proof.replaced}) {
    for (const std::string& name : *names)
      require(kEnforcer.str() + name, "the function '" + name + "' has no contract");
  }
  for (const auto& [name, replacement] : task.proof.replaced_calls)
    require(replacement, "the function '" + replacement + "' is not defined");
}

Value Linker::ghost(const std::string& name, QualType type) {
  const auto [place, is_new] = ghosts_.try_emplace(name);
  if (is_new) {
    place->second = object(ir::kGhost + name, {}, type, std::nullopt);
    statics.push_back({place->second, nullptr, nullptr});
  }
  return make(Op::Address, {Type::Kind::Pointer, unit.pointer_bits}, {}, place->second);
}

Value Linker::ghost(const clang::ParmVarDecl& parameter) {
  const FunctionId function = id(*cast<FunctionDecl>(parameter.getDeclContext()));
  return ghost(std::to_string(function) + " " + std::to_string(parameter.getFunctionScopeIndex()),
               parameter.getType().getUnqualifiedType());
}

bool Linker::is_given_value(const clang::ParmVarDecl& parameter) {
  if (!has_memory_predicates || is_library(parameter.getASTContext())) return false;
  const auto [known, is_new] = given_values_.try_emplace(&parameter, false);
  const auto* function = cast<FunctionDecl>(parameter.getDeclContext());
  if (!is_new || function->getName().starts_with(kEnforcer) || function->getName().starts_with(kReplacer))
    return known->second;
  visit_all(function->getBody(), [&, &is_given = known->second](const clang::Stmt& node) {
    const auto* call = dyn_cast<clang::CallExpr>(&node);
    for (unsigned i = 0; call != nullptr && call->getDirectCallee() != nullptr && i < call->getNumArgs();
         ++i) {
      if (variable_in(call->getArg(i)->IgnoreParenCasts()) != &parameter) continue;
      const FunctionDecl& callee = resolve(*call->getDirectCallee());
      is_given = is_given ||
                 listed(i == 0   ? "is_fresh pointer_equals"
                        : i == 1 ? "pointer_in_range_dfcc"
                                 : "-",
                        builtin_called(call)) ||
                 (is_defined(callee) && i < callee.getNumParams() && is_given_value(*callee.getParamDecl(i)));
    }
  });
  return known->second;
}

}  // namespace hone::c::front
