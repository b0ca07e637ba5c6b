// Calls: direct, through pointers, and of functions that have no body.

#include <algorithm>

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

/// Contracts say nothing of texts, so for them these give any result.
bool converts_text(llvm::StringRef name) {
  name.consume_front("__isoc99_");
  return name.starts_with("ato") || (name.starts_with("strto") && !name.starts_with("strtok")) ||
         llvm::is_contained({"sscanf", "sprintf", "snprintf"}, name);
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
    if (!defined && name.starts_with("__builtin_") && !name.contains("object_size") &&
        !name.contains("expect")) {
      const bool evaluates = name != "__builtin_constant_p" && name != "__builtin_classify_type";
      const Value result = evaluates && node.HasSideEffects(*file_) ? nullptr : folded(node);
      if (result) return result;
    }
    const bool only_effects =
        is_error_function(linker_.task, callee) || (!defined && ignores_arguments(name));
    return invoke(callee, arguments(node, used, only_effects, nullptr));
  }
  Value callee = value(node.getCallee());
  Call call = arguments(node, used, false, &callee);
  if (modular_) check_by_type(call);
  const Type type = layout_.held_as(node.getType());
  const Value result = used ? temporary(type) : nullptr;
  const NodeId after = this->node();
  indirect_calls_.push_back({std::move(call), callee, result, at, after, where});
  at = after;
  return used ? load(result, type) : nothing();
}

/// Evaluates them from right to left, as gcc does on x86.
Body::Call Body::arguments(const clang::CallExpr& node, bool used, bool only_effects, Value* callee) {
  Call call{&node, std::vector<Argument>(node.getNumArgs()), used};
  std::vector<Piece> pieces;
  for (const Expr* argument : node.arguments()) {
    pieces.push_back(detached([&] {
      if (!only_effects) return value(as_typed(argument));
      effect(argument);
      return nothing();
    }));
  }
  const std::size_t last_effect = std::ranges::find_if_not(pieces, &Piece::empty) - pieces.begin();
  if (callee && last_effect < pieces.size()) *callee = pin(*callee);
  for (std::size_t i = pieces.size(); i-- > 0;) {
    const Expr* source = as_typed(node.getArg(i));
    const Value result = attach(pieces[i]);
    const bool at_risk = i > last_effect && !only_effects;
    call.arguments[i] = {at_risk ? pin_whole(result, source->getType()) : result, source->getType(), source};
  }
  return call;
}

/// Whether the arguments and the result can be passed. Through a pointer they must match `exactly`.
bool Body::accepts(const FunctionDecl& callee, const Call& call, bool exactly) const {
  const auto alike = [&](QualType a, QualType b, bool same_size) {
    const auto x = layout_.scalar(a);
    const auto y = layout_.scalar(b);
    if (!x || !y) return a->isRecordType() && b->isRecordType() && layout_.id(a) == layout_.id(b);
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
  return modular_ ? invoke_modular(callee, call) : invoke_plainly(callee, call);
}

Value Body::invoke_plainly(const FunctionDecl& callee, const Call& call) {
  const std::string name = callee.getNameAsString();
  const bool defined = linker_.is_defined(callee);
  if (is_error_function(linker_.task, callee)) {
    if (!defined) linker_.note_external(callee);
    stop(Kind::Fail, name + "()");
    return nothing();
  }
  if (defined) return call_defined(callee, call);
  if (callee.hasDefiningAttr()) return unsupported("the aliased function " + name);
  if (const Value result = model(callee, call))
    return call.used ? convert(result, layout_.held_as(call.source->getType())) : result;
  if (name.starts_with("pthread_") || name.starts_with("thrd_")) return unsupported("threads (" + name + ")");
  if (needs_model(callee) && !(modular_ && converts_text(name))) return unsupported("the function " + name);
  return call_external(callee, call);
}

Value Body::call_defined(const FunctionDecl& callee, const Call& call) {
  if (!accepts(callee, call, false))
    return unsupported("a call that does not fit the definition of " + callee.getNameAsString());
  const QualType type = callee.getReturnType();
  ir::Instruction instruction{Kind::Call, {}, linker_.call(callee)};
  Value result = nothing();
  if (type->isRecordType()) instruction.operands.push_back(result = scratch(type));
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    if (i < callee.getNumParams()) {
      instruction.operands.push_back(
          converted(argument.value, argument.type, callee.getParamDecl(i)->getType()));
    } else {
      discard(argument.value);
    }
  }
  if (const auto scalar = layout_.scalar(type); scalar && call.used)
    return converted(produce(std::move(instruction), *scalar), type, call.source->getType());
  emit(std::move(instruction));
  return result;
}

Value Body::call_external(const FunctionDecl& callee, const Call& call) {
  const std::string name = callee.getNameAsString();
  std::vector<Value> written;
  std::vector<Value> known;
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const auto& [value, type, source] = call.arguments[i];
    if (is_zero(value) || isa<clang::StringLiteral>(source->IgnoreParenImpCasts())) continue;
    if (Layout::contains(type, [](QualType inner) { return inner->isFunctionPointerType(); }))
      return unsupported("a function pointer given to " + name + ", which has no body");
    if (has_pointer(type)) {
      known.push_back(pin_whole(value, type));
      if (!is_read_only(callee, i)) written.push_back(known.back());
    } else if (const Expr* inner = pointer_in_integer(source)) {
      if (!is_zero(value) && !inner->getType()->getPointeeType().isConstQualified())
        return unsupported("a pointer given as an integer to " + name + ", which has no body");
    } else {
      discard(value);
    }
  }
  if (callee.isNoReturn()) {
    stop(Kind::Exit);
    return nothing();
  }
  linker_.note_external(callee);
  const auto clobber = [&](const Value& pointer) {
    ir::Instruction instruction{.kind = Kind::Clobber, .operands = {pointer}, .text = name};
    llvm::append_range(instruction.operands, known);
    emit(std::move(instruction));
  };
  for (const Value& pointer : written) clobber(pointer);
  const QualType type = call.source->getType();
  // A pointer that comes back may be to any object whose address is kept somewhere.
  if (type->isPointerType()) {
    for (const Value& pointer : known) store(temporary(pointer_type()), pointer);
  }
  Value result = any_result(callee, type);
  // Pointers that were merely indeterminate could not be followed.
  if (type->isRecordType() && has_pointer(type)) clobber(result);
  return result;
}

Value Body::any_result(const FunctionDecl& callee, QualType type) {
  if (type->isRecordType()) return scratch(type);
  const auto scalar = layout_.scalar(callee.getReturnType());
  if (!scalar)
    return type->isVoidType() ? nothing() : unsupported("the result of " + callee.getNameAsString());
  const Value result = produce({.kind = Kind::Input, .text = callee.getNameAsString()}, *scalar);
  return type->isVoidType() ? nothing() : converted(result, callee.getReturnType(), type);
}

void Body::extend_indirect_calls() {
  for (IndirectCall& site : indirect_calls_) {
    while (site.tried < linker_.pointed_to.size()) {
      const FunctionDecl& candidate = *linker_.pointed_to[site.tried++];
      if (!accepts(candidate, site.call, true)) continue;
      at = std::exchange(site.untested, node());
      where = site.where;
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
    when(negation(truth(site.callee)), [&] { discard(load(integer(0, pointer_type()), kByte)); });
    unsupported("a call through a pointer to no known function of its type");
  }
}

}  // namespace hone::c::front
