// Operators, and the order of their side effects.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

using clang::Stmt;

namespace {

/// Whether evaluating an expression may leave a change of some lvalue pending.
bool changes_at_once(const Expr* node, llvm::function_ref<bool(const Expr*)> is_it) {
  node = node->IgnoreParenCasts();
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(node))
    return (unary->isIncrementDecrementOp() && is_it(unary->getSubExpr())) ||
           changes_at_once(unary->getSubExpr(), is_it);
  const auto* binary = dyn_cast<clang::BinaryOperator>(node);
  if (binary && binary->isAssignmentOp() && is_it(binary->getLHS())) return true;
  if (binary && (binary->isCommaOp() || binary->isLogicalOp()))
    return changes_at_once(binary->getRHS(), is_it);
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(node))
    return changes_at_once(choice->getTrueExpr(), is_it) || changes_at_once(choice->getFalseExpr(), is_it);
  return isa<clang::BinaryOperator, clang::ArraySubscriptExpr, clang::MemberExpr>(node) &&
         llvm::any_of(node->children(),
                      [&](const Stmt* child) { return changes_at_once(cast<Expr>(child), is_it); });
}

}  // namespace

Value Body::condition(const Expr* node) {
  const Expr* pointer = pointer_in_integer(node);
  return truth(value(pointer ? pointer : node));
}

Value Body::evaluate(const Expr* node, bool used) {
  node = node->IgnoreParens();
  const Level level(*this, *node, expression_depth_, kMaxExpressionDepth);
  const QualType type = node->getType();
  if (!layout_.scalar(type) && !type->isVoidType() && !type->isRecordType() && !type->isArrayType() &&
      !type->isFunctionType()) {
    return unsupported("the type " + type.getAsString(), *node);
  }
  if (node->isGLValue() || type->isFunctionType()) return place(node, false).pointer;
  return dispatch(*node, used && !type->isVoidType());
}

Value Body::dispatch(const Expr& node, bool used) {
  switch (node.getStmtClass()) {
    case Stmt::IntegerLiteralClass:
    case Stmt::CharacterLiteralClass:
    case Stmt::FloatingLiteralClass:
    case Stmt::CXXBoolLiteralExprClass:
    case Stmt::DeclRefExprClass:
    case Stmt::SourceLocExprClass:
    case Stmt::TypeTraitExprClass: {
      const Value result = folded(node);
      return result ? result : unsupported("a location that is not constant", node);
    }
    case Stmt::OffsetOfExprClass: return offset_of_member(cast<clang::OffsetOfExpr>(node));
    case Stmt::CXXNullPtrLiteralExprClass:
    case Stmt::ImplicitValueInitExprClass: return integer(0, layout_.held_as(node.getType()));
    case Stmt::InitListExprClass: {
      const auto& list = cast<clang::InitListExpr>(node);
      return list.getNumInits() == 0 ? integer(0, layout_.held_as(node.getType())) : value(list.getInit(0));
    }
    case Stmt::ConstantExprClass: return evaluate(cast<clang::ConstantExpr>(node).getSubExpr(), used);
    case Stmt::UnaryExprOrTypeTraitExprClass:
      return size_or_alignment(cast<clang::UnaryExprOrTypeTraitExpr>(node));
    case Stmt::ImplicitCastExprClass:
    case Stmt::CStyleCastExprClass: return conversion(cast<clang::CastExpr>(node), used);
    case Stmt::UnaryOperatorClass: return unary_operator(cast<clang::UnaryOperator>(node), used);
    case Stmt::BinaryOperatorClass:
    case Stmt::CompoundAssignOperatorClass: return binary_operator(cast<clang::BinaryOperator>(node), used);
    case Stmt::ConditionalOperatorClass:
    case Stmt::BinaryConditionalOperatorClass:
      return conditional(cast<clang::AbstractConditionalOperator>(node), used);
    case Stmt::OpaqueValueExprClass:
      if (const auto found = evaluated_.find(&node); found != evaluated_.end()) return found->second;
      break;
    case Stmt::MemberExprClass: return read(place(&node));  // Of a struct that is itself a value.
    case Stmt::CallExprClass: {
      const ir::Where outer = std::exchange(where, locate(node.getBeginLoc()));
      Value result = call_predicate(cast<clang::CallExpr>(node),
                                    [&] { return call(cast<clang::CallExpr>(node), used); });
      where = outer;
      return result;
    }
    case Stmt::StmtExprClass: return statement_expression(cast<clang::StmtExpr>(node), used);
    case Stmt::VAArgExprClass: return next_argument(cast<clang::VAArgExpr>(node));
    case Stmt::AddrLabelExprClass: return unsupported("the address of a label", node);
    case Stmt::AtomicExprClass: return atomic_operation(cast<clang::AtomicExpr>(node));
    default: break;
  }
  return unsupported(std::string("an expression of the kind ") + node.getStmtClassName(), node);
}

/// Clang's value for it, or null. Clang folds some undefined behaviour away, so this is not for operators.
Value Body::folded(const Expr& node) { return constant_value(node, *file_, layout_); }

/// gcc lets its subscripts be any expressions.
Value Body::offset_of_member(const clang::OffsetOfExpr& node) {
  if (Value result = folded(node)) return result;
  Value bytes = integer(0, size_type());
  QualType type = node.getTypeSourceInfo()->getType();
  for (unsigned i = 0; i < node.getNumComponents(); ++i) {
    const clang::OffsetOfNode& part = node.getComponent(i);
    if (part.getKind() == clang::OffsetOfNode::Field) {
      type = part.getField()->getType();
      bytes = binary(Op::Add, bytes,
                     integer(static_cast<std::int64_t>(bit_offset(*part.getField()) / 8), size_type()));
    } else if (const Expr* index = node.getIndexExpr(part.getArrayExprIndex());
               index->HasSideEffects(*file_)) {
      return unsupported("a side effect in offsetof", node);
    } else {
      type = type->getAsArrayTypeUnsafe()->getElementType();
      const Value count = convert(value(index), size_type());
      bytes = binary(Op::Add, bytes, binary(Op::Multiply, count, size_of(type)));
    }
  }
  return bytes;
}

Value Body::size_or_alignment(const clang::UnaryExprOrTypeTraitExpr& node) {
  const QualType type = node.getTypeOfArgument();
  if (node.getKind() != clang::UETT_SizeOf || !type->isVariableArrayType()) {
    const Value result = folded(node);
    return result ? result : unsupported("this property of a type", node);
  }
  if (node.isArgumentType()) {
    evaluate_lengths(type);
  } else {
    effect(node.getArgumentExpr());
  }
  return size_of(type);
}

Value Body::unary_operator(const clang::UnaryOperator& node, bool used) {
  const Expr* operand = node.getSubExpr();
  switch (node.getOpcode()) {
    case clang::UO_AddrOf: return address_of(*operand);
    case clang::UO_Deref:  // Of a `void*`.
    case clang::UO_Plus: return value(operand);
    case clang::UO_Minus: {
      const Value number = value(operand);
      const bool wraps =
          is_integer(number->type) && (file_->getLangOpts().isSignedOverflowDefined() || disabled != 0 ||
                                       is_checked(ir::Fault::UnsignedOverflow));
      return wraps ? overflowing(Op::Subtract, integer(0, number->type), number) : unary(Op::Negate, number);
    }
    case clang::UO_Not: return unary(Op::Complement, value(operand));
    case clang::UO_LNot: return convert(negation(condition(operand)), layout_.held_as(node.getType()));
    default:
      return node.isIncrementDecrementOp() ? increment(node, used) : unsupported("complex numbers", node);
  }
}

std::pair<Value, Value> Body::operands(const Expr* left, const Expr* right) {
  const std::array pieces{detached([&] { return value(left); }), detached([&] { return value(right); })};
  const std::vector<Value> values = attach_unordered(pieces);
  return {values[0], values[1]};
}

/// The operator, with the faults that are looked for on demand.
Value Body::demanding(Op op, const Value& left, const Value& right) const {
  ir::Faults faults = is_float(left->type) ? ir::set_of(ir::Fault::FloatOverflow, ir::Fault::NotANumber) : 0;
  if (left->type.kind == Type::Kind::Unsigned && op <= Op::Multiply)
    faults = ir::set_of(ir::Fault::UnsignedOverflow);
  const Type wide{Type::Kind::Signed, (2 * left->type.bits) + 1};
  const bool is_exact =
      known(left) && known(right) &&
      known(binary(op, left, right)) == known(binary(op, convert(left, wide), convert(right, wide)));
  return (faults & demanded_) == 0 || is_exact
             ? binary(op, left, right)
             : make(op, left->type, {left, right}, static_cast<std::int64_t>(faults & demanded_));
}

/// Whether an enumeration is signed is the compiler's choice, so CBMC's check passes over what follows from
/// it.
void Body::note_enum_conversions(const clang::Stmt& node) {
  const auto is_enum = [](const clang::Stmt* part) {
    const auto* operand = llvm::dyn_cast_or_null<Expr>(part);
    return operand != nullptr && (operand->getType()->isEnumeralType() ||
                                  operand->IgnoreParenImpCasts()->getType()->isEnumeralType());
  };
  if (isa<clang::ImplicitCastExpr>(node) && is_enum(&node)) enum_conversions_.insert(&node);
  const auto* choice = dyn_cast<clang::ConditionalOperator>(&node);
  if (choice == nullptr && !isa<clang::BinaryOperator>(node)) return;
  const auto operands = llvm::drop_begin(node.children(), choice != nullptr ? 1 : 0);
  if (llvm::any_of(operands, is_enum)) enum_conversions_.insert(operands.begin(), operands.end());
}

/// A conversion that the program asks for.
Value Body::narrowed(const Value& value, Type type) {
  Value result = convert(value, type);
  const ir::Fault fault = is_float(type) ? ir::Fault::FloatOverflow : ir::Fault::Conversion;
  const bool may_change = is_float(type) ? is_float(value->type) && type.bits < value->type.bits
                                         : is_integer(type) && !is_pointer(value->type) && type != kBool &&
                                               value->type != type && value->type != kBool &&
                                               (!known(value) || known(value) != known(result));
  return may_change && is_checked(fault)
             ? make(Op::Convert, type, {value}, static_cast<std::int64_t>(ir::set_of(fault)))
             : result;
}

/// With `-fwrapv`, or where a pragma disables the check, signed integers wrap around too.
Value Body::overflowing(Op op, const Value& left, const Value& right) {
  const bool wraps =
      file_->getLangOpts().isSignedOverflowDefined() || (disabled & ir::set_of(ir::Fault::Overflow)) != 0;
  if (left->type.kind != Type::Kind::Signed || !wraps)
    return demanded_ == 0 || op == Op::ShiftLeft ? binary(op, left, right) : demanding(op, left, right);
  const Type wrapping{Type::Kind::Unsigned, left->type.bits};
  return convert(binary(op, convert(left, wrapping), op == Op::ShiftLeft ? right : convert(right, wrapping)),
                 left->type);
}

Value Body::binary_operator(const clang::BinaryOperator& node, bool used) {
  if (node.isAssignmentOp()) return assignment(node, used);
  if (node.isLogicalOp()) return logical(node, used);
  if (node.isCommaOp()) {
    if (const auto earlier = evaluated_.find(&node);
        earlier != evaluated_.end() && listed("old loop_entry", builtin_called(node.getLHS())))
      return earlier->second;
    effect(node.getLHS());
    return evaluate(node.getRHS(), used);
  }
  Value result = on_pointers_in_integers(node);
  if (!result) {
    const auto [left, right] = operands(node.getLHS(), node.getRHS());
    result = arithmetic(node.getOpcode(), {left, node.getLHS()->getType(), node.getLHS()},
                        {right, node.getRHS()->getType(), node.getRHS()});
  }
  return convert(result, layout_.held_as(node.getType()));
}

Value Body::inside(const Value& pointer) {
  return is_checked(ir::Fault::PointerOverflow) ? make(Op::Inside, pointer->type, {pointer}) : pointer;
}

Value Body::arithmetic(clang::BinaryOperatorKind op, const Argument& left, const Argument& right) {
  const Value& a = left.value;
  const Value& b = right.value;
  const bool on_left = left.type->isPointerType();
  const bool on_right = right.type->isPointerType();
  switch (op) {
    case clang::BO_Add:
      if (on_left) return inside(advance(a, left.type->getPointeeType(), b));
      return on_right ? inside(advance(b, right.type->getPointeeType(), a)) : overflowing(Op::Add, a, b);
    case clang::BO_Sub:
      if (on_right) return distance(a, b, right.type->getPointeeType());
      // As in `container_of`, which need not go on to name the struct.
      if (on_left && left.type->getPointeeType()->isCharType() &&
          (isa<clang::CStyleCastExpr>(left.source->IgnoreParens()) ||
           isa<clang::OffsetOfExpr>(right.source->IgnoreParenCasts())))
        return inside(advance(marked(Op::Cast, a, -1), left.type->getPointeeType(), b, true));
      return on_left ? inside(advance(a, left.type->getPointeeType(), b, true))
                     : overflowing(Op::Subtract, a, b);
    case clang::BO_Mul: return overflowing(Op::Multiply, a, b);
    case clang::BO_Div: return is_float(a->type) ? demanding(Op::Divide, a, b) : binary(Op::Divide, a, b);
    case clang::BO_Rem: return binary(Op::Remainder, a, b);
    case clang::BO_Shl: return overflowing(Op::ShiftLeft, a, b);
    case clang::BO_Shr: return binary(Op::ShiftRight, a, b);
    case clang::BO_And: return binary(Op::BitAnd, a, b);
    case clang::BO_Or: return binary(Op::BitOr, a, b);
    case clang::BO_Xor: return binary(Op::BitXor, a, b);
    case clang::BO_EQ: return compare(Op::Equal, a, b);
    case clang::BO_NE: return negation(compare(Op::Equal, a, b));
    case clang::BO_LT: return compare(Op::Less, a, b);
    case clang::BO_GT: return compare(Op::Less, b, a);
    case clang::BO_LE: return compare(Op::LessEqual, a, b);
    case clang::BO_GE: return compare(Op::LessEqual, b, a);
    default: return unsupported("the operator " + clang::BinaryOperator::getOpcodeStr(op).str());
  }
}

Value Body::logical(const clang::BinaryOperator& node, bool used) {
  const bool is_and = node.getOpcode() == clang::BO_LAnd;
  const Type type = layout_.held_as(node.getType());
  if (only_fails(node.getRHS()->IgnoreParens())) note_assertion();
  const Value left = condition(node.getLHS());
  if (known(left) && is_zero(left) == is_and) return convert(left, type);
  const Piece right = detached([&] {
    if (used) return condition(node.getRHS());
    effect(node.getRHS());
    return integer(0, kBool);
  });
  if (right.empty()) return convert(is_and ? both(left, right.value) : either(left, right.value), type);
  const Piece decided = detached([&] { return integer(is_and ? 0 : 1, kBool); });
  return convert(is_and ? select(left, right, decided, used) : select(left, decided, right, used), type);
}

Value Body::conditional(const clang::AbstractConditionalOperator& node, bool used) {
  if (const auto* shortened = dyn_cast<clang::BinaryConditionalOperator>(&node))
    evaluated_[shortened->getOpaqueValue()] = pin(value(shortened->getCommon()));
  if (only_fails(node.getTrueExpr()) || only_fails(node.getFalseExpr())) note_assertion();
  const Value test = condition(node.getCond());
  if (known(test)) return evaluate(is_zero(test) ? node.getFalseExpr() : node.getTrueExpr(), used);
  const auto side = [&](const Expr* operand) {
    return detached([&] {
      // The conversion matters only to the made-up value of something unsupported.
      if (!used) effect(operand);
      Value result = used ? convert(value(operand), layout_.held_as(node.getType())) : nothing();
      if (used && node.getType()->isRecordType()) result = pin_whole(result, node.getType());
      if (modular_ && used && node.getType()->isPointerType()) hand_over(result, *operand, node.getType());
      return result;
    });
  };
  const Piece then = side(node.getTrueExpr());
  const Piece otherwise = side(node.getFalseExpr());
  return select(test, then, otherwise, used);
}

std::pair<Body::Place, Value> Body::sides_of(const clang::BinaryOperator& assignment) {
  const Expr* right = assignment.getRHS();
  Place target;
  std::array pieces{detached([&] { return value(right); }),
                    detached([&] { return (target = place(assignment.getLHS())).pointer; })};
  // A compiler may work out the place first, and the right side may never come to an end.
  if (pieces[1].empty() && !pieces[0].empty() && target.pointer->op != Op::Address && !is_competition() &&
      !modular_)
    emit({.kind = ir::Instruction::Kind::Evaluate,
          .operands = {target.pointer},
          .number = ir::Instruction::kOnlyLooksAhead});
  if (pieces[1].empty() && is_stable(target.pointer)) return {target, attach(pieces[0])};
  // As with gcc, the right side comes first unless it is just a call.
  const bool is_call = !assignment.isCompoundAssignmentOp() && isa<clang::CallExpr>(right->IgnoreParens());
  const std::size_t left = is_call && !pieces[1].empty() ? 0 : 1;
  if (left == 0) std::swap(pieces[0], pieces[1]);
  const std::vector<Value> values =
      attach_unordered(pieces, [&](std::size_t i, const Value& each, bool must_last) {
        if (!must_last) return each;
        if (i == left && modular_ && target.record) target.record = pin(target.record);
        return i == left ? pin(each) : pin_whole(each, right->getType());
      });
  target.pointer = values[left];
  return {target, values[1 - left]};
}

Value Body::assignment(const clang::BinaryOperator& node, bool used) {
  const auto* compound = dyn_cast<clang::CompoundAssignOperator>(&node);
  const Expr* right = node.getRHS();
  const auto structure = [&](const Expr* lvalue) {
    llvm::FoldingSetNodeID parts;
    lvalue->IgnoreParens()->Profile(parts, *file_, true);
    return parts;
  };
  if (changes_at_once(right, [&](const Expr* other) { return structure(other) == structure(node.getLHS()); }))
    return unsupported("changing a variable twice without a sequence point", node);
  auto [target, source] = sides_of(node);
  if (target.type->isAtomicType() && layout_.scalar(target.type)) {
    if (compound)
      return update_atomic(target, clang::BinaryOperator::getOpForCompoundAssignment(node.getOpcode()),
                           {source, right->getType(), right})
          .second;
    source = pin(source);
    atomic_store(pin(for_writing(target).pointer), source, ir::Order::Sequential);
    return source;
  }
  if (compound) {
    target.pointer = pin_if_shared(target.pointer);
    const QualType wide = compound->getComputationLHSType();
    if (!layout_.scalar(wide)) return unsupported("the type " + wide.getAsString(), node);
    const auto op = clang::BinaryOperator::getOpForCompoundAssignment(node.getOpcode());
    const Value old = narrowed(read(target), layout_.held_as(wide));
    if (!wide->isPointerType() && !node.isShiftAssignOp()) source = convert(source, old->type);
    source = narrowed(arithmetic(op, {old, wide, node.getLHS()}, {source, right->getType(), right}),
                      layout_.held_as(target.type));
  }
  if (target.width > 0 && is_checked(ir::Fault::Conversion) && !target.type->isEnumeralType() &&
      source->type != kBool)
    source = convert(narrowed(source, {source->type.kind, static_cast<std::uint32_t>(target.width)}),
                     source->type);
  if (target.type->isRecordType()) require_same_or_apart(target, source);
  if (modular_) return assign_modular(target, source, used, *node.getLHS(), compound ? nullptr : right);
  std::vector<Piece> pieces;
  changes_at_once(right, [&](const Expr* other) {
    if (!target.is_named && isa<clang::DeclRefExpr>(other->IgnoreParens()))
      pieces.push_back(detached([&] { return read(place(other)); }));
    return false;
  });
  if (pieces.empty() || is_competition()) return assign(target, source, used);
  // As in `*p = i++`, the store must not be to a variable that the right side has just changed.
  pieces.push_back(detached([&, &to = target, &stored = source] { return assign(to, stored, used); }));
  return attach_unordered(pieces).back();
}

Value Body::increment(const clang::UnaryOperator& node, bool used) {
  Place target = place(node.getSubExpr());
  target.pointer = pin_if_shared(target.pointer);
  const bool gives_old = used && node.isPostfix();
  if (target.type->isAtomicType()) {
    const auto [before, after] = update_atomic(target, node.isIncrementOp() ? clang::BO_Add : clang::BO_Sub,
                                               {integer(1, kInt), file_->IntTy, nullptr});
    return gives_old ? before : after;
  }
  Value old = gives_old ? pin(read(target)) : read(target);
  Value next;
  if (target.type->isPointerType()) {
    next = inside(advance(old, target.type->getPointeeType(), integer(1, kInt), node.isDecrementOp()));
  } else {
    const bool narrow =
        is_integer(old->type) && (target.width > 0 ? target.width : old->type.bits) < kInt.bits;
    const Type wide = narrow ? kInt : old->type;
    next = overflowing(node.isIncrementOp() ? Op::Add : Op::Subtract, convert(old, wide),
                       convert(integer(1, kInt), wide));
  }
  next = narrowed(next, old->type);
  const bool gives_new = used && !gives_old;
  Value result = modular_ ? assign_modular(target, next, gives_new, *node.getSubExpr(), nullptr)
                          : assign(target, next, gives_new);
  return gives_old ? old : result;
}

Value Body::assign(Place target, Value value, bool used) {
  target = for_writing(target);
  const bool is_volatile = target.type.isVolatileQualified();
  // The store may change what the address is computed from.
  if (used && (is_volatile || linker_.thread_set_up || !is_stable(target.pointer))) {
    if (target.width == 0 && layout_.scalar(target.type)) {
      value = pin(value);
      store(is_volatile && !is_competition() ? marked(Op::Volatile, target.pointer) : target.pointer, value);
      return value;
    }
    target.pointer = pin(target.pointer);
  }
  write(target, value);
  return used ? read(target) : nothing();
}

}  // namespace hone::c::front
