// Contracts: every function and every initialiser as a program of its own.

#include <deque>

#include <clang/Basic/SourceManager.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

bool is_users(const clang::Decl& decl) {
  return !decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
}

/// The functions that the user's files define. Their globals become objects, whether or not anything uses
/// them.
std::vector<const clang::FunctionDecl*> definitions(Linker& linker, const std::vector<Reading>& files) {
  std::vector<const clang::FunctionDecl*> functions;
  for (const Reading& file : files) {
    for (const clang::Decl* decl : file.tree->getTranslationUnitDecl()->decls()) {
      if (!is_users(*decl)) continue;
      const auto* function = dyn_cast<clang::FunctionDecl>(decl);
      if (function && function->doesThisDeclarationHaveABody()) functions.push_back(function);
      if (const auto* variable = dyn_cast<clang::VarDecl>(decl)) linker.global(*variable);
    }
  }
  return functions;
}

}  // namespace

/// Two structs are the same or lie apart, unless one can be inside the other.
void Body::assume_apart(const Operand& one, const Operand& other) {
  const QualType first = one.type->getPointeeType();
  const QualType second = other.type->getPointeeType();
  if (first.isNull() || second.isNull() || !first->isRecordType() || !second->isRecordType()) return;

  const bool is_same = layout_.id(first) == layout_.id(second);
  if (!is_same && layout_.are_nested(first, second)) return;
  const auto ends_before = [&](const Value& a, QualType type, const Value& b) {
    return make(Op::Precedes, kBool, {offset(a, layout_.size(type).value_or(0)), b});
  };
  const Value meet = is_same ? compare(Op::Equal, one.value, other.value) : negation(truth(one.value));
  assume(either(
      meet, either(ends_before(one.value, first, other.value), ends_before(other.value, second, one.value))));
}

ir::Subject Body::subject_for(const clang::FunctionDecl& checked) {
  ir::Subject subject{checked.getNameAsString(), linker_.call(checked), id(), notes().has_contract(checked)};
  std::vector<Value> operands;
  if (checked.getReturnType()->isRecordType()) operands.push_back(scratch(checked.getReturnType()));
  std::vector<Operand> earlier;
  for (const clang::ParmVarDecl* parameter : checked.parameters()) {
    const ObjectId object = local(*parameter);
    linker_.unit.objects[object].name += "@given";
    // The caller has filled it, even if it is constant.
    linker_.unit.objects[object].shape = layout_.shape(parameter->getType().getUnqualifiedType());
    subject.parameters.push_back({parameter->getNameAsString(), object});
    const Operand value = predicates().at(address(object), parameter->getType(), "");
    if (parameter->getType()->isPointerType()) {
      emit({.kind = Kind::Input,
            .operands = {address(object)},
            .number =
                static_cast<std::int64_t>(layout_.size(parameter->getType()->getPointeeType()).value_or(0)),
            .type = pointer_type()});
    } else if (has_pointer(parameter->getType())) {
      let_point_outside(address(object), "the caller");
    }
    for (const Operand& other : earlier) assume_apart(other, value);
    operands.push_back(earlier.emplace_back(value).value);
  }
  if (checked.isVariadic()) operands.push_back(produce({Kind::Input}, pointer_type()));
  const auto is_struct = [](const Operand& parameter) { return parameter.type->isRecordType(); };
  if (llvm::none_of(earlier, is_struct) && !checked.getReturnType()->isRecordType())
    subject.head = head_of(checked);
  subject.is_static = !checked.hasExternalFormalLinkage();
  assume_contract(checked);
  emit({Kind::Call, std::move(operands), subject.function});
  return subject;
}

void Body::set_up_alone(const Linker::Static& object) {
  const clang::VarDecl* variable = object.variable;
  ir::Static& made = notes().contracts.statics[object.object];
  const bool is_literal = object.string != nullptr;
  const bool is_librarys = variable != nullptr && linker_.is_library(variable->getASTContext());
  // Of the library's variables, only the three streams have linkage.
  made.is_constant = is_literal || (is_librarys && variable->hasExternalFormalLinkage()) ||
                     (variable != nullptr && variable->getType().isConstant(variable->getASTContext()));
  made.is_private = is_literal || is_librarys ||
                    (variable != nullptr && !variable->hasExternalFormalLinkage() &&
                     !variable->getType().isVolatileQualified());
  if (variable && variable->isThisDeclarationADefinition() == clang::VarDecl::DeclarationOnly) return;
  const FunctionId initialiser = add_function([&](Body& body) {
    body.sets_up_statics_ = true;
    body.at = body.initialisers_ = body.node();
    body.set_up(object);
    if (variable && !is_librarys) {
      body.file_ = &variable->getASTContext();
      body.declare_modular(*variable, object.object);
    }
    const NodeId end = std::exchange(body.at, body.declared_);
    body.jump(body.initialisers_, end);
  });
  made.initialiser = initialiser;
  if (variable && !is_librarys && is_users(*variable))
    notes().contracts.subjects.push_back({variable->getNameAsString(), initialiser, initialiser});
}

void translate_contracts(Linker& linker, const std::vector<Reading>& files, const ir::ParsePredicate& parse,
                         Outcome& outcome) {
  Annotations annotations(linker, files, parse);
  Predicates predicates(linker, annotations);
  annotations.contracts.has_constructors = !linker.constructors.empty();
  const Body::Modular modular{annotations, predicates};
  Body top(linker, 0, *files.front().tree, &modular);
  for (const clang::FunctionDecl* function : definitions(linker, files)) {
    Body(linker, 0, function->getASTContext(), &modular).add_function([&](Body& start) {
      start.where = linker.where(*function);
      annotations.contracts.subjects.push_back(start.subject_for(*function));
    });
  }
  std::deque<Body> bodies;
  while (!linker.called.empty() || !linker.statics.empty()) {
    for (; !linker.called.empty(); linker.called.pop_front()) {
      const clang::FunctionDecl& next = *linker.called.front();
      bodies.emplace_back(linker, linker.id(next), next.getASTContext(), &modular).define(next);
    }
    for (; !linker.statics.empty(); linker.statics.pop_front()) top.set_up_alone(linker.statics.front());
    for (Body& body : bodies) body.extend_indirect_calls();
  }
  for (Body& body : bodies) {
    body.close_indirect_calls();
    linker.unit.functions[body.id()] = body.finish();
  }
  outcome.unit = std::move(linker.unit);
  outcome.contracts = std::move(annotations.contracts);
}

}  // namespace hone::c::front
