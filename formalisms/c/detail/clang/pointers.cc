// Lvalues, casts and the arithmetic of pointers.

#include <clang/AST/Attr.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using clang::Stmt;

/// Whether it is a last member of at most one element, which programs use as an array of any length.
bool is_open_ended(const Expr& array, std::uint64_t length) {
  const auto* access = dyn_cast<clang::MemberExpr>(array.IgnoreParens());
  if (access == nullptr || length > 1) return false;
  if (length == 0) return true;
  for (; access != nullptr; access = dyn_cast<clang::MemberExpr>(access->getBase()->IgnoreParens())) {
    const auto* field = cast<clang::FieldDecl>(access->getMemberDecl());
    const clang::RecordDecl* record = field->getParent();
    if (record->isUnion()) return true;
    if (field->getFieldIndex() + 1 < std::distance(record->field_begin(), record->field_end())) return false;
    // The next element of an array follows at once.
    const auto* element = dyn_cast<clang::ArraySubscriptExpr>(access->getBase()->IgnoreParens());
    if (element != nullptr && element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
      return false;
  }
  return true;
}

/// Whether a pointer to a member can be told how far it reaches. One that ends its struct may run on.
bool has_fixed_end(const clang::FieldDecl& field) {
  const clang::RecordDecl* record = field.getParent();
  if (record->isUnion() || field.getType()->isIncompleteArrayType()) return false;
  const clang::RecordDecl* inner = field.getType()->getAsRecordDecl();
  if (inner && !inner->field_empty()) {
    const clang::FieldDecl* last = nullptr;
    for (const clang::FieldDecl* each : inner->fields()) last = each;
    return inner->isUnion() || has_fixed_end(*last);
  }
  const auto* array = field.getASTContext().getAsConstantArrayType(field.getType());
  return array == nullptr || array->getZExtSize() > 1 ||
         (array->getZExtSize() == 1 &&
          field.getFieldIndex() + 1 < std::distance(record->field_begin(), record->field_end()));
}

bool drops_const(const clang::CastExpr& node) {
  const QualType from = node.getSubExpr()->getType()->getPointeeType();
  const QualType to = node.getType()->getPointeeType();
  // The number may be a constant pointer that has been cast.
  if (node.getCastKind() == clang::CK_IntegralToPointer)
    return !isa<clang::IntegerLiteral>(node.getSubExpr()->IgnoreParenCasts());
  return !from.isNull() && from.isConstQualified() && node.getSubExpr()->isPRValue() &&
         !node.getType()->isVoidType() && node.getCastKind() != clang::CK_PointerToBoolean &&
         (to.isNull() || !to.isConstQualified());
}

}  // namespace

Body::Place Body::place(const Expr* node, bool accessed) {
  node = node->IgnoreParens();
  const Level level(*this, *node, expression_depth_, kMaxExpressionDepth);
  const QualType type = node->getType();
  switch (node->getStmtClass()) {
    case Stmt::DeclRefExprClass: {
      const auto& use = *cast<clang::DeclRefExpr>(node);
      return {.pointer = variable(use),
              .type = type,
              .decl = dyn_cast<clang::VarDecl>(use.getDecl()),
              .is_named = true};
    }
    case Stmt::ArraySubscriptExprClass: return element(*cast<clang::ArraySubscriptExpr>(node), accessed);
    case Stmt::CompoundLiteralExprClass:
      return {compound_literal(*cast<clang::CompoundLiteralExpr>(node)), type};
    case Stmt::StringLiteralClass:
      return {address(linker_.string(*cast<clang::StringLiteral>(node), where)), type};
    case Stmt::PredefinedExprClass: return place(cast<clang::PredefinedExpr>(node)->getFunctionName());
    case Stmt::ConstantExprClass: return place(cast<clang::ConstantExpr>(node)->getSubExpr(), accessed);
    case Stmt::MemberExprClass: {
      const auto* access = cast<clang::MemberExpr>(node);
      const Expr* base = access->getBase();
      Place whole = base->isGLValue()
                        ? place(base, accessed || (isa<clang::ArraySubscriptExpr>(base) && !is_competition()))
                        : Place{value(base), base->getType()};
      if (access->isArrow()) {
        whole.type = base->getType()->getPointeeType();
        whole.pointer = aligned(whole.pointer, whole.type, accessed);
        if (const auto size = layout_.size(whole.type); size && !is_competition())
          whole.pointer = marked(Op::Whole, whole.pointer, static_cast<std::int64_t>(*size));
      }
      Place field = member(whole.pointer, *cast<clang::FieldDecl>(access->getMemberDecl()));
      field.is_named = whole.is_named;
      if (type.isVolatileQualified()) field.type.addVolatile();
      // The members of a union reach as far as it does.
      if (cast<clang::FieldDecl>(access->getMemberDecl())->getParent()->isUnion())
        field.member_bytes = whole.member_bytes;
      if (modular_) {
        field.prefix = prefix_of(*access);
        field.whole = std::make_shared<const Place>(std::move(whole));
      }
      return field;
    }
    case Stmt::UnaryOperatorClass:
      if (const auto* op = cast<clang::UnaryOperator>(node); op->getOpcode() == clang::UO_Deref)
        return {aligned(value(op->getSubExpr()), type, accessed), type};
      return {unsupported("complex numbers", *node), type};
    default:
      return {unsupported(std::string("an lvalue of the kind ") + node->getStmtClassName(), *node), type};
  }
}

Value Body::variable(const clang::DeclRefExpr& node) {
  const std::string name = node.getDecl()->getNameAsString();
  if (const auto* named = dyn_cast<clang::FunctionDecl>(node.getDecl())) {
    const clang::FunctionDecl& target = linker_.resolve(*named);
    if (!linker_.is_defined(target) && (target.isWeak() || target.hasDefiningAttr()))
      return unsupported("the address of the weak or aliased function " + name, node);
    return make(Op::Function, pointer_type(), {}, linker_.point_to(target));
  }
  const auto* named = dyn_cast<clang::VarDecl>(node.getDecl());
  if (named && !named->hasLocalStorage()) {
    const auto object = linker_.global(*named);
    return object ? address(*object)
                  : unsupported("the variable " + name + ", whose definition is unknown", node);
  }
  const auto found = locals_.find(named);
  if (found == locals_.end()) return unsupported("this use of " + name, node);
  if (const auto* parameter = dyn_cast<clang::ParmVarDecl>(named);
      parameter && definition_->isMain() && parameter->getFunctionScopeIndex() > 1)
    return unsupported("the environment that main is given", node);
  mentioned_.insert(named);
  return address(found->second);
}

Value Body::within_bounds(const Value& index, const Expr& array, bool accessed) {
  const Type wide{Type::Kind::Unsigned, 64};
  const auto* fixed = file_->getAsConstantArrayType(array.getType());
  const auto* variable = file_->getAsVariableArrayType(array.getType());
  Value length;
  if (fixed != nullptr && !is_open_ended(array, fixed->getZExtSize())) {
    if (accessed) return bounded(index, fixed->getZExtSize());
    length = integer(fixed->getSExtSize(), wide);
  } else if (variable != nullptr && evaluated_.contains(variable->getSizeExpr())) {
    length = convert(evaluated_.at(variable->getSizeExpr()), wide);
  }
  if (length && !is_competition() && !is_start())
    defined_if(compare(accessed ? Op::Less : Op::LessEqual, convert(index, wide), length), ir::Fault::Index);
  return index;
}

Body::Place Body::element(const clang::ArraySubscriptExpr& node, bool accessed) {
  const Expr* base = node.getBase()->IgnoreParens();
  if (!base->getType()->isPointerType()) return {unsupported("vectors", node), node.getType()};
  const auto* decay = dyn_cast<clang::ImplicitCastExpr>(base);
  const Expr* array =
      decay && decay->getCastKind() == clang::CK_ArrayToPointerDecay ? decay->getSubExpr() : nullptr;
  if (const Value entry = character_table(node)) return {entry, node.getType()};
  Place result;
  const std::array pieces{
      detached([&] { return (result = array ? place(array, accessed) : Place{value(base)}).pointer; }),
      detached([&] { return value(node.getIdx()); })};
  const std::vector<Value> values = attach_unordered(pieces);
  Value pointer = values[0];
  const Value index = array ? within_bounds(values[1], *array, accessed) : values[1];
  if (modular_ != nullptr && array != nullptr) result.whole = std::make_shared<const Place>(result);
  if (const std::int64_t bytes = std::exchange(result.member_bytes, 0); bytes > 0 && !accessed)
    pointer = marked(Op::Member, pointer, bytes);
  result.pointer =
      aligned(advance(pointer, node.getType(), index), node.getType(), accessed && array == nullptr);
  if (!accessed && array == nullptr) result.pointer = inside(result.pointer);
  result.type = node.getType();
  return result;
}

Value Body::aligned(const Value& pointer, QualType target, bool accessed) {
  if (!accessed || is_competition() || target->isIncompleteType() || target->isFunctionType()) return pointer;
  const std::int64_t alignment = file_->getTypeAlignInChars(target).getQuantity();
  return alignment > 1 ? marked(Op::Aligned, pointer, alignment) : pointer;
}

Value Body::address_of(const Expr& node) {
  const Place target = place(&node, false);
  if (modular_) watch_address(target, node);
  return target.member_bytes > 0 && !is_competition()
             ? marked(Op::Member, target.pointer, target.member_bytes)
             : target.pointer;
}

Body::Place Body::member(const Value& record, const clang::FieldDecl& field) {
  const std::uint64_t start = bit_offset(field);
  const Value pointer = field.getParent()->isUnion() ? marked(Op::Cast, record) : offset(record, start / 8);
  Place result{pointer, field.getType(), static_cast<unsigned>(start % 8), bit_width(field), &field, record};
  if (has_fixed_end(field))
    result.member_bytes = static_cast<std::int64_t>(layout_.size(field.getType()).value_or(0));
  return result;
}

Value Body::byte_of(const Place& place, unsigned index) {
  const Value pointer = offset(place.pointer, index);
  return place.type.isVolatileQualified() && !is_competition() ? marked(Op::Volatile, pointer) : pointer;
}

Body::Place Body::for_writing(Place target) {
  const std::uint64_t bytes = target.width > 0 ? 1 : layout_.size(target.type).value_or(0);
  if (!target.is_named)
    target.pointer = make(Op::Writable, pointer_type(),
                          {target.pointer, integer(static_cast<std::int64_t>(bytes), size_type())});
  return target;
}

Value Body::read(const Place& source) {
  if (modular_) trust(source);
  if (modular_ && is_in_union(source) && source.type->isRecordType())
    check_parts(source, source.prefix + source.decl->getNameAsString());
  const bool is_volatile = !is_competition() && has_volatile(source.type);
  const auto type = layout_.scalar(source.type);
  if (!type && is_volatile) {
    Value saved = scratch(source.type.getUnqualifiedType());
    copy_volatile(saved, source.pointer, source.type, true);
    return saved;
  }
  if (const auto size = type || source.pointer->base().op == Op::Address || !source.type->isRecordType()
                            ? std::nullopt
                            : layout_.size(source.type))
    return make(Op::Span, pointer_type(),
                {source.pointer, integer(static_cast<std::int64_t>(*size), size_type())});
  if (!type) return source.pointer;
  if (source.type->isAtomicType()) return atomic_load(pin(source.pointer), *type, ir::Order::Sequential);
  Place held = source;
  if (source.width > 0) held.pointer = pin_if_shared(source.pointer);
  const auto byte_at = [&](unsigned index) { return load(byte_of(held, index), kByte); };
  const Value result = source.width > 0 ? load_bits(byte_at, source.shift, source.width, *type)
                                        : load(byte_of(source, 0), *type);
  return is_volatile ? pin(result) : result;
}

/// Adjacent bit-fields are one location of memory, so a write to one may write all back. These are the
/// distances of the other bytes.
std::vector<std::int64_t> Body::neighbouring_bytes(const Place& target, unsigned own_bytes) {
  const auto* own = llvm::dyn_cast_or_null<clang::FieldDecl>(target.decl);
  if (own == nullptr || own->getParent()->isUnion()) return {};
  const auto first = static_cast<std::int64_t>(bit_offset(*own) / 8);
  std::set<std::int64_t> distances;
  for (const clang::FieldDecl* field : own->getParent()->fields()) {
    if (bit_width(*field) == 0 && field->getFieldIndex() > own->getFieldIndex()) break;
    if (bit_width(*field) == 0) distances.clear();
    for (unsigned bit = 0; bit < bit_width(*field); ++bit)
      distances.insert(static_cast<std::int64_t>((bit_offset(*field) + bit) / 8) - first);
  }
  std::erase_if(distances, [&](std::int64_t distance) { return distance >= 0 && distance < own_bytes; });
  return {distances.begin(), distances.end()};
}

void Body::write(const Place& target, const Value& value) {
  if (!layout_.scalar(target.type)) {
    if (has_volatile(target.type) && !is_competition()) {
      copy_volatile(target.pointer, value, target.type, false);
    } else {
      copy(target.pointer, value, target.type);
    }
  } else if (target.width == 0) {
    move(byte_of(target, 0), value);
  } else {
    const unsigned bytes = (target.shift + target.width + 7) / 8;
    Place held = target;
    if (bytes > 1 || has_threads) held.pointer = pin(target.pointer);
    const Value bits = bytes > 1 ? pin(value) : value;
    const auto byte_at = [&](unsigned index) { return load(byte_of(held, index), kByte); };
    std::vector<std::pair<Value, Value>> kept;
    for (const std::int64_t distance :
         has_threads ? neighbouring_bytes(target, bytes) : std::vector<std::int64_t>()) {
      const Value neighbour = advance(held.pointer, file_->CharTy, integer(distance, kInt), false);
      kept.emplace_back(neighbour, pin(load(neighbour, kByte)));
    }
    for (unsigned i = 0; i < bytes; ++i)
      store(byte_of(held, i), byte_with_bits(byte_at, target.shift, target.width, i, bits));
    for (const auto& [neighbour, byte] : kept) store(neighbour, byte);
  }
}

Value Body::loaded_by(const clang::CastExpr& node, bool used) {
  const Expr* operand = node.getSubExpr();
  // Static objects are initialised in no particular order, so one must not read another.
  if (is_start() && !isa<clang::CompoundLiteralExpr>(operand->IgnoreParens())) {
    const Value result = folded(node);
    return result ? result : unsupported("a static initialiser that reads an object", node);
  }
  if (!used && isa<clang::DeclRefExpr>(operand->IgnoreParens())) return nothing();
  return read(place(operand));
}

void Body::drop(const Expr& operand) {
  // A volatile read takes place though its value is dropped, and so it can race.
  if (linker_.thread_set_up && operand.IgnoreParenImpCasts()->getType().isVolatileQualified() &&
      layout_.scalar(operand.getType())) {
    pin(value(&operand));
  } else {
    effect(&operand);
  }
}

Value Body::conversion(const clang::CastExpr& node, bool used) {
  const Expr* operand = node.getSubExpr();
  if (isa<clang::CStyleCastExpr>(node)) evaluate_lengths(node.getType());
  function.drops_const = function.drops_const || drops_const(node);
  if (modular_ != nullptr && node.getCastKind() == clang::CK_PointerToIntegral &&
      operand->getType()->isPointerType()) {
    const Value pointer = pin(value(operand));
    hand_over(pointer, *operand, file_->VoidPtrTy);
    return converted(pointer, operand->getType(), node.getType());
  }

  switch (node.getCastKind()) {
    case clang::CK_LValueToRValue: return loaded_by(node, used);
    case clang::CK_ArrayToPointerDecay:
      if (!used && isa<clang::StringLiteral, clang::PredefinedExpr>(operand->IgnoreParens()))
        return nothing();
      return address_of(*operand);
    case clang::CK_FunctionToPointerDecay: return value(operand);
    case clang::CK_AtomicToNonAtomic:
    case clang::CK_NonAtomicToAtomic:
      return layout_.scalar(node.getType()) ? value(operand) : unsupported("an atomic struct", node);
    case clang::CK_NoOp:
      return modular_ && used ? cast_modular(node, value(operand)) : evaluate(operand, used);
    case clang::CK_ToVoid: drop(*operand); return nothing();
    case clang::CK_NullToPointer: return integer(0, pointer_type());
    case clang::CK_IntegralToBoolean: return condition(operand);
    case clang::CK_IntegralToPointer: return integer_as_pointer(node);
    case clang::CK_IntegralCast:
    case clang::CK_FloatingToIntegral:
    case clang::CK_FloatingCast:
      return enum_conversions_.contains(&node) ? convert(value(operand), layout_.held_as(node.getType()))
                                               : narrowed(value(operand), layout_.held_as(node.getType()));
    case clang::CK_BitCast:
      if (!used) return evaluate(operand, false);
      if (modular_) return cast_modular(node, converted(value(operand), operand->getType(), node.getType()));
      [[fallthrough]];
    case clang::CK_PointerToIntegral:
    case clang::CK_PointerToBoolean:
    case clang::CK_IntegralToFloating:
    case clang::CK_FloatingToBoolean: return converted(value(operand), operand->getType(), node.getType());
    default:
      return unsupported(
          "a conversion from " + operand->getType().getAsString() + " to " + node.getType().getAsString(),
          node);
  }
}

Value Body::recast(const Value& pointer, QualType from, QualType to) {
  if (to->isVoidType() || to->isFunctionType() || layout_.id(from) == layout_.id(to)) return pointer;
  const clang::RecordDecl* record = to->getAsRecordDecl();
  const auto size = static_cast<std::int64_t>(layout_.size(to).value_or(0));
  const std::int64_t container = record == nullptr ? 0 : size;
  // What it came with says nothing about a larger type, as if it had been moved.
  const bool grows = std::cmp_less(layout_.size(from).value_or(size), size) && !is_zero(pointer);
  return marked(Op::Cast, grows ? make(Op::Offset, pointer->type, {pointer, integer(0, kInt)}, 1) : pointer,
                container);
}

Value Body::converted(const Value& value, QualType from, QualType to) {
  Value result = convert(value, layout_.held_as(to));
  return to->isPointerType() && from->isPointerType()
             ? recast(result, from->getPointeeType(), to->getPointeeType())
             : result;
}

Value Body::advance(const Value& pointer, QualType target, const Value& count, bool backwards) {
  const std::int64_t sign = backwards ? -1 : 1;
  if (target->isVoidType()) return offset(pointer, count, sign);
  if (const auto size = layout_.size(target))
    return offset(pointer, count, sign * static_cast<std::int64_t>(*size));
  const Type wide{Type::Kind::Signed, 64};
  return offset(pointer, binary(Op::Multiply, convert(count, wide), convert(size_of(target), wide)), sign);
}

Value Body::distance(const Value& left, const Value& right, QualType target) {
  const Type type{Type::Kind::Signed, pointer_type().bits};
  const auto size = target->isVoidType() ? 1 : layout_.size(target);
  if (size == 0) return unsupported("the distance between objects without a size");
  const Value steps = make(Op::Distance, type, {left, right}, static_cast<std::int64_t>(size.value_or(1)));
  return size ? steps : binary(Op::Divide, steps, convert(size_of(target), type));
}

/// The `p` of `(unsigned long)p`, or null.
const Expr* Body::pointer_in_integer(const Expr* node) const {
  while (const auto* step = dyn_cast<clang::CastExpr>(node->IgnoreParens())) {
    const auto type = layout_.scalar(step->getType());
    if (!type || !is_integer(*type) || type->bits != pointer_type().bits) break;
    node = step->getSubExpr();
    if (step->getCastKind() == clang::CK_PointerToIntegral) return node;
    if (step->getCastKind() != clang::CK_IntegralCast && step->getCastKind() != clang::CK_NoOp) break;
  }
  return nullptr;
}

/// CIL writes `(T*)((unsigned long)p + n)` for the address of a member.
Value Body::integer_as_pointer(const clang::CastExpr& node) {
  const Expr* operand = node.getSubExpr()->IgnoreParens();
  if (const Expr* pointer = pointer_in_integer(operand))
    return marked(Op::Cast, converted(value(pointer), pointer->getType(), node.getType()), -1);
  if (const auto* sum = dyn_cast<clang::BinaryOperator>(operand); sum && sum->isAdditiveOp()) {
    const bool adds = sum->getOpcode() == clang::BO_Add;
    const Expr* left = pointer_in_integer(sum->getLHS());
    const Expr* right = adds ? pointer_in_integer(sum->getRHS()) : nullptr;
    // Any other number may lead to another object.
    const bool stays = linker_.task.property == Property::UnreachCall ||
                       (left ? sum->getRHS() : sum->getLHS())->isEvaluatable(*file_);
    if ((left || right) && stays) {
      auto [base, bytes] = left ? operands(left, sum->getRHS()) : operands(sum->getLHS(), right);
      if (!left) std::swap(base, bytes);
      bytes = convert(bytes, {Type::Kind::Signed, pointer_type().bits});
      return marked(Op::Cast, offset(base, bytes, adds ? 1 : -1), -1);
    }
  }
  return converted(value(operand), operand->getType(), node.getType());
}

/// CIL compares and subtracts pointers as integers. Null for any other operation.
Value Body::on_pointers_in_integers(const clang::BinaryOperator& node) {
  if (!is_competition() || (!node.isComparisonOp() && node.getOpcode() != clang::BO_Sub)) return nullptr;
  const Expr* left = pointer_in_integer(node.getLHS());
  const Expr* right = pointer_in_integer(node.getRHS());
  if (left && right) {
    const auto [a, b] = operands(left, right);
    // Null belongs to no object, so only equality means the same on pointers.
    const Type type = layout_.held_as(node.getLHS()->getType());
    const Value x = convert(a, type);
    const Value y = convert(b, type);
    if (!node.isEqualityOp() && (known(x) || known(y)))
      return arithmetic(node.getOpcode(), {x, node.getLHS()->getType(), left},
                        {y, node.getRHS()->getType(), right});
    return arithmetic(node.getOpcode(), {a, file_->VoidPtrTy, left}, {b, file_->VoidPtrTy, right});
  }
  if (!node.isEqualityOp() || (!left && !right)) return nullptr;
  const auto other = (left ? node.getRHS() : node.getLHS())->getIntegerConstantExpr(*file_);
  if (!other || !other->isZero()) return nullptr;
  const Value points = truth(value(left ? left : right));
  return node.getOpcode() == clang::BO_NE ? points : negation(points);
}

Value Body::array_length(const Expr& length, QualType element) {
  Value count = pin(value(&length));
  const Type wide{Type::Kind::Signed, std::max(count->type.bits, 64U) + 1};
  const std::int64_t each = std::max<std::int64_t>(layout_.size(element).value_or(1), 1);
  defined_if(both(compare(Op::Less, integer(0, count->type), count),
                  compare(Op::LessEqual, convert(count, wide),
                          integer(ir::largest_object(pointer_type().bits) / each, wide))),
             ir::Fault::ArraySize);
  return count;
}

/// Evaluates the lengths of the variable-length arrays in a type, where the program first writes them.
void Body::evaluate_lengths(QualType type) {
  bool has_effects = false;
  unsigned count = 0;
  while (type->isVariablyModifiedType()) {
    if (const auto* of = type->getAs<clang::TypeOfExprType>();
        of != nullptr && of->getUnderlyingExpr()->HasSideEffects(*file_))
      unsupported("a side effect in typeof", *of->getUnderlyingExpr());
    if (const auto* callee = type->getAs<clang::FunctionType>()) {
      type = callee->getReturnType();
      continue;
    }
    const clang::ArrayType* array = type->getAsArrayTypeUnsafe();
    const auto* variable = llvm::dyn_cast_or_null<clang::VariableArrayType>(array);
    if (const Expr* length = variable ? variable->getSizeExpr() : nullptr;
        length && !evaluated_.contains(length)) {
      has_effects = has_effects || length->HasSideEffects(*file_);
      if (++count > 1 && has_effects)
        unsupported("the order of the lengths of an array, with side effects", *length);
      evaluated_[length] = array_length(*length, array->getElementType());
    }
    if (!array && !type->isPointerType()) return;
    type = array ? array->getElementType() : type->getPointeeType();
  }
}

Value Body::size_of(QualType type) {
  if (const auto size = layout_.size(type)) return integer(llvm::APSInt::getUnsigned(*size), size_type());
  const clang::ArrayType* array = type->getAsArrayTypeUnsafe();
  Value length;
  if (const auto* fixed = llvm::dyn_cast_or_null<clang::ConstantArrayType>(array)) {
    length = integer(fixed->getSExtSize(), size_type());
  } else if (const auto* variable = llvm::dyn_cast_or_null<clang::VariableArrayType>(array)) {
    if (const auto found = evaluated_.find(variable->getSizeExpr()); found != evaluated_.end())
      length = found->second;
  }
  if (!length) return unsupported("the size of " + type.getAsString());
  // Signed, so that a size which does not fit is undefined rather than small.
  const Type exact{Type::Kind::Signed, pointer_type().bits};
  const Value each = convert(size_of(array->getElementType()), exact);
  return convert(binary(Op::Multiply, convert(length, exact), each), size_type());
}

}  // namespace hone::c::front
