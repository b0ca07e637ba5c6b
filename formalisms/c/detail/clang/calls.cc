// Calls, direct and through pointers.

#include <algorithm>

#include <clang/AST/Attr.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using clang::FunctionDecl;

/// Without the conversions that make it a `void*` or a `char*`.
const Expr* as_typed(const Expr* node) {
  while (const auto* step = dyn_cast<clang::CastExpr>(node->IgnoreParens())) {
    const QualType type = step->getType();
    const bool untyped =
        type->isVoidPointerType() || (type->isPointerType() && type->getPointeeType()->isCharType());
    const bool retypes = step->getCastKind() == clang::CK_BitCast || step->getCastKind() == clang::CK_NoOp;
    if (!untyped || !retypes || !step->getSubExpr()->getType()->isPointerType()) break;
    node = step->getSubExpr();
  }
  return node;
}

bool is_error_function(const Task& task, const FunctionDecl& function) {
  return llvm::is_contained(task.error_functions, function.getName());
}

}  // namespace

bool Body::is_read_only(const FunctionDecl& callee, unsigned index) {
  if (index >= callee.getNumParams()) return false;
  const QualType type = callee.getParamDecl(index)->getType();
  return type->isPointerType() && type->getPointeeType().isConstant(callee.getASTContext());
}

Value Body::call(const clang::CallExpr& node, bool used) {
  if (const FunctionDecl* named = node.getDirectCallee()) {
    const FunctionDecl& callee = linker_.resolve(*named);
    const bool defined = linker_.is_defined(callee);
    const llvm::StringRef name = callee.getName();
    if (!defined && name.starts_with("__builtin_") &&
        !listed("__builtin_expect* __builtin_assume* __builtin_va_*", name) &&
        !name.contains("object_size")) {
      const bool evaluates = name != "__builtin_constant_p" && name != "__builtin_classify_type";
      const Value result = evaluates && node.HasSideEffects(*file_) ? nullptr : folded(node);
      if (result) return result;
    }
    if (const Value result =
            defined || builtin_called(&node).empty() ? nullptr : cbmc_statement(builtin_called(&node), node))
      return convert(result, layout_.held_as(node.getType()));
    const bool only_effects =
        is_error_function(linker_.task, callee) || (!defined && ignores_arguments(name));
    return invoke(callee, arguments(node, used, only_effects, nullptr));
  }
  Value callee;
  Call call = arguments(node, used, false, &callee);
  callee = pin_if_shared(callee);
  if (modular_) check_by_type(call);
  const Type type = layout_.held_as(node.getType());
  const Value result = used ? temporary(type) : nullptr;
  const NodeId after = this->node();
  indirect_calls_.push_back({std::move(call), callee, result, at, after, where, depth});
  at = after;
  return used ? load(result, type) : nothing();
}

/// Evaluates them from right to left, as gcc does on x86.
Body::Call Body::arguments(const clang::CallExpr& node, bool used, bool only_effects, Value* callee) {
  Call call{&node, std::vector<Argument>(node.getNumArgs()), used};
  std::vector<Piece> pieces;
  for (const Expr* argument : llvm::reverse(node.arguments())) {
    pieces.push_back(detached([&] {
      if (!only_effects) return value(as_typed(argument));
      effect(argument);
      return nothing();
    }));
  }
  if (callee) pieces.push_back(detached([&] { return *callee = value(node.getCallee()); }));
  const auto source_of = [&](std::size_t i) { return as_typed(node.getArg(node.getNumArgs() - 1 - i)); };
  const std::vector<Value> values =
      attach_unordered(pieces, [&](std::size_t i, const Value& each, bool must_last) {
        if (i == node.getNumArgs() || only_effects) return each;
        // The callee copies a struct only once all arguments have been evaluated.
        const bool is_struct =
            source_of(i)->getType()->isRecordType() && source_of(i)->isPRValue() && pieces.size() > 1;
        return is_struct ? pin_whole(each, source_of(i)->getType()) : must_last ? pin(each) : each;
      });
  for (std::size_t i = 0; i < node.getNumArgs(); ++i) {
    const std::size_t place = node.getNumArgs() - 1 - i;
    call.arguments[place] = {values[i], source_of(i)->getType(), source_of(i), node.getArg(place)->getType()};
    const QualType given = call.arguments[place].passed_as->getPointeeType();
    const QualType own = source_of(i)->getType()->getPointeeType();
    if (!own.isNull() && own.isConstQualified() && !given.isConstQualified()) function.drops_const = true;
  }
  return call;
}

/// Whether the arguments and the result can be passed. Through a pointer they must match `exactly`.
bool Body::accepts(const FunctionDecl& callee, const Call& call, bool exactly) const {
  const auto alike = [&](QualType a, QualType b, bool same_size) {
    const auto x = layout_.scalar(a);
    const auto y = layout_.scalar(b);
    if (!x || !y) {
      // The library has its own names for `div_t` and `va_list`.
      const bool is_model = linker_.is_library(callee.getASTContext());
      return a->isRecordType() && b->isRecordType() &&
             (is_model ? layout_.size(a) == layout_.size(b) : layout_.id(a) == layout_.id(b));
    }
    if (is_float(*x) != is_float(*y) || (exactly && is_pointer(*x) != is_pointer(*y))) return false;
    return !same_size || x->bits == y->bits;
  };
  const std::size_t count = callee.getNumParams();
  const bool open = callee.isVariadic() || (!callee.hasPrototype() && !callee.hasBody());
  if (call.arguments.size() < count || (exactly && !open && call.arguments.size() > count)) return false;
  for (std::size_t i = 0; i < count; ++i) {
    if (!alike(call.arguments[i].type, callee.getParamDecl(i)->getType(),
               exactly && callee.hasWrittenPrototype()))
      return false;
  }
  return !call.used || alike(call.source->getType(), callee.getReturnType(), exactly);
}

Value Body::invoke(const FunctionDecl& callee, const Call& call) {
  return modular_ ? invoke_modular(callee, call)
                  : invoke_plainly(linker_.called_for(callee, definition_), call);
}

Value Body::call_in_section(const FunctionDecl& callee, Call call) {
  // The arguments are read before the section.
  for (Argument& argument : call.arguments) argument.value = pin(argument.value);
  mark_section("__VERIFIER_atomic_begin");
  Value result = call_defined(callee, call);
  mark_section("__VERIFIER_atomic_end");
  return result;
}

namespace {

/// By `asm("name")`, to what may be another function.
bool is_renamed(const FunctionDecl& callee, bool is_competition) {
  const auto* label = callee.getAttr<clang::AsmLabelAttr>();
  return !is_competition && label != nullptr && label->getLabel() != callee.getNameAsString() &&
         !label->getLabel().starts_with("__") && !Linker::is_standard(callee);
}

}  // namespace

Value Body::invoke_plainly(const FunctionDecl& callee, const Call& call) {
  const std::string name = callee.getNameAsString();
  const bool defined = linker_.is_defined(callee);
  if (is_error_function(linker_.task, callee)) {
    if (!defined) linker_.note_external(callee);
    note_assertion();
    stop(Kind::Fail, name + "()");
    return nothing();
  }
  if (mark_section(name)) return nothing();
  require_nonnull(callee, call);
  if (linker_.is_removed(callee) || (!defined && name.starts_with("nondet_"))) {
    for (const Argument& argument : call.arguments) discard(argument.value);
    linker_.note_external(callee, true);
    return finish_external(callee, call);
  }
  if (defined) {
    const bool is_atomic = linker_.thread_set_up && name.starts_with("__VERIFIER_atomic_");
    Value result = is_atomic ? call_in_section(callee, call) : call_defined(callee, call);
    if (call.arguments.size() >= callee.getNumParams()) take_back_pointers(callee, call);
    return result;
  }
  if (callee.hasDefiningAttr() || is_renamed(callee, is_competition()))
    return unsupported("the aliased function " + name);
  if (const Value result = model(callee, call))
    return call.used ? convert(result, layout_.held_as(call.source->getType())) : result;
  if (name.starts_with("pthread_") || name.starts_with("thrd_") || needs_model(callee) ||
      (linker_.thread_set_up && listed("flockfile ftrylockfile", name)))
    return unsupported("the function " + name);
  return Linker::is_standard(callee) && !is_competition() ? call_standard(callee, call)
                                                          : call_external(callee, call);
}

void Body::require_nonnull(const FunctionDecl& callee, const Call& call) {
  for (unsigned i = 0; i < call.arguments.size() && !is_competition(); ++i) {
    const bool is_demanded =
        (i < callee.getNumParams() && callee.getParamDecl(i)->hasAttr<clang::NonNullAttr>()) ||
        llvm::any_of(callee.specific_attrs<clang::NonNullAttr>(),
                     [&](const auto* each) { return each->isNonNull(i); });
    if (is_demanded && is_pointer(call.arguments[i].value->type) && call.arguments[i].type->isPointerType() &&
        !modular_)
      defined_if(truth(call.arguments[i].value), ir::Fault::Library,
                 "null given to " + callee.getNameAsString());
  }
}

Value Body::call_function(const FunctionDecl& callee, std::vector<Value> operands, llvm::StringRef as) {
  for (unsigned i = 0; i < callee.getNumParams(); ++i)
    operands.at(i) = convert(operands.at(i), layout_.held_as(callee.getParamDecl(i)->getType()));
  ir::Instruction instruction{
      .kind = Kind::Call, .operands = std::move(operands), .number = linker_.call(callee), .text = as.str()};
  if (const auto scalar = layout_.scalar(callee.getReturnType()))
    return produce(std::move(instruction), *scalar);
  emit(std::move(instruction));
  return nothing();
}

Value Body::call_defined(const FunctionDecl& callee, const Call& call) {
  if (!accepts(callee, call, false))
    return unsupported("a call that does not fit the definition of " + callee.getNameAsString());
  const QualType type = callee.getReturnType();
  ir::Instruction instruction{
      .kind = Kind::Call, .number = linker_.call(callee), .text = callee.getNameAsString()};
  Value result = nothing();
  if (type->isRecordType()) instruction.operands.push_back(result = scratch(type));
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    if (i < callee.getNumParams()) {
      instruction.operands.push_back(
          converted(argument.value, argument.type, callee.getParamDecl(i)->getType()));
    } else if (!callee.isVariadic()) {
      discard(argument.value);
    }
  }
  if (callee.isVariadic())
    instruction.operands.push_back(pack(std::span(call.arguments).subspan(callee.getNumParams())));
  if (const auto scalar = layout_.scalar(type); scalar && call.used)
    return converted(produce(std::move(instruction), *scalar), type, call.source->getType());
  emit(std::move(instruction));
  return result;
}

void Body::extend_indirect_calls() {
  for (IndirectCall& site : indirect_calls_) {
    while (site.tried < linker_.pointed_to.size()) {
      const FunctionDecl& candidate = *linker_.pointed_to[site.tried++];
      if (!accepts(candidate, site.call, true)) continue;
      at = std::exchange(site.untested, node());
      where = site.where;
      depth = site.depth;
      const Value pointer = make(Op::Function, pointer_type(), {}, linker_.id(candidate));
      branch(compare(Op::Equal, site.callee, pointer), node(), site.untested);
      const Value result = invoke(candidate, site.call);
      if (site.result) move(site.result, result);
      enter(site.after);
    }
  }
}

void Body::close_indirect_calls() {
  for (const IndirectCall& site : indirect_calls_) {
    at = site.untested;
    where = site.where;
    // Calling null is a dereference of it, which no execution gets past.
    // Under a contract, it matters where that null has come from.
    const Value null = modular_ != nullptr ? site.callee : integer(0, pointer_type());
    when(negation(truth(site.callee)), [&] { discard(load(null, kByte)); });
    unsupported("a call through a pointer to no known function of its type");
  }
}

}  // namespace hone::c::front
