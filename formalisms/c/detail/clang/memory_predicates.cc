// `is_fresh` and its kin. Where a contract is assumed they give a pointer its value, and elsewhere they test
// it.
#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

Value Body::any_truth() { return produce({.kind = Kind::Input, .text = "system"}, kBool); }

/// The address of the pointer that an argument reads, or null.
Value Body::variable_behind(const Argument& argument) {
  const Expr* source = argument.source->IgnoreParenCasts();
  return source->isLValue() && source->getType()->isPointerType() && !source->HasSideEffects(*file_)
             ? place(source).pointer
             : nullptr;
}

Value Body::memory_predicate(llvm::StringRef name, const Call& call) {
  const bool is_fresh = name == "is_fresh" && takes(call, "pi");
  const bool is_range = name.starts_with("pointer_in_range") && takes(call, "ppp");
  if (!is_fresh && !is_range && (name != "pointer_equals" || !takes(call, "pp"))) return nullptr;
  std::vector<Value> given;
  for (const Argument& argument : call.arguments) given.push_back(pin(argument.value));
  const auto is_in_order = [](const Value& a, const Value& b) {
    return both(same_object(a, b), compare(Op::LessEqual, offset_in_object(a), offset_in_object(b)));
  };
  const Piece test = detached([&] {
    if (is_range) return both(is_in_order(given[0], given[1]), is_in_order(given[1], given[2]));
    if (!is_fresh) return both(is_in_order(given[0], given[1]), is_in_order(given[1], given[0]));
    const Piece no = detached([] { return integer(0, kBool); });
    const Value may_be_fresh =
        either(negation(load(linker_.ghost("ensuring", file_->BoolTy), kBool)), is_new(given[0]));
    return select(both(is_accessible(given[0], convert(given[1], size_type())), may_be_fresh),
                  detached([&] { return call_library("__hone_note_fresh", {given[0]}, name); }), no, true);
  });
  if (name == "pointer_in_range") return attach(test);

  // Where a contract can hold without it, it may also be false.
  const Piece make_true = detached([&] {
    const Value holds =
        pin(either(negation(load(linker_.ghost("optional", file_->BoolTy), kBool)), any_truth()));
    when(holds, [&] {
      const Value variable = variable_behind(call.arguments[is_range ? 1 : 0]);
      if (!variable) {
        unsupported("__CPROVER_" + name.str() + " of what is no variable");
      } else if (is_range) {
        const Value inside = pin(offset(given[0],
                                        produce({.kind = Kind::Input, .text = "system"},
                                                {Type::Kind::Unsigned, std::min(size_type().bits - 1, 56U)}),
                                        1));
        assume(both(is_in_order(given[0], inside), is_in_order(inside, given[2])));
        store(variable, inside);
      } else {
        store(variable, is_fresh ? allocate_surely(given[1], integer(0, kBool)) : given[1]);
      }
    });
    return holds;
  });
  return select(load(linker_.ghost("assuming", file_->BoolTy), kBool), make_true, test, true);
}

void Body::note_required(const Expr& formula) {
  for (std::vector open{&formula}; !open.empty();) {
    const Expr* next = open.back()->IgnoreParenImpCasts();
    open.pop_back();
    required_.insert(next);
    const auto* binary = dyn_cast<clang::BinaryOperator>(next);
    const bool needs_both =
        binary != nullptr && (binary->getOpcode() == clang::BO_LAnd || binary->getOpcode() == clang::BO_And);
    if (needs_both) open.push_back(binary->getLHS());
    if (needs_both || (binary != nullptr && binary->getOpcode() == clang::BO_LOr))
      open.push_back(binary->getRHS());
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(next))
      open.insert(open.end(), {choice->getTrueExpr(), choice->getFalseExpr()});
  }
}

Value Body::call_predicate(const clang::CallExpr& call, llvm::function_ref<Value()> draw) {
  if (!linker_.has_memory_predicates || !has_fixed_orders || required_.contains(&call)) return draw();
  const Value is_optional = linker_.ghost("optional", file_->BoolTy);
  const Value was_optional = pin(load(is_optional, kBool));
  store(is_optional, integer(1, kBool));
  Value result = draw();
  store(is_optional, was_optional);
  return result;
}

void Body::hand_back_pointers() {
  for (const clang::ParmVarDecl* parameter : definition_->parameters()) {
    if (parameter->getType()->isPointerType() && linker_.is_given_value(*parameter))
      store(linker_.ghost(*parameter), load(address(locals_.at(parameter)), pointer_type()));
  }
}

void Body::take_back_pointers(const clang::FunctionDecl& callee, const Call& call) {
  for (const clang::ParmVarDecl* parameter : callee.parameters()) {
    if (!parameter->getType()->isPointerType() || !linker_.is_given_value(*parameter)) continue;
    when(load(linker_.ghost("assuming", file_->BoolTy), kBool), [&] {
      const Value variable = variable_behind(call.arguments.at(parameter->getFunctionScopeIndex()));
      if (variable) store(variable, load(linker_.ghost(*parameter), pointer_type()));
      if (!variable)
        unsupported("giving " + callee.getNameAsString() + " a pointer that is no variable, in a contract");
    });
  }
}

}  // namespace hone::c::front
