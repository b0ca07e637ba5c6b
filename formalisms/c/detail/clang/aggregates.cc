// Initialisers, and copies of more than one scalar.

#include <algorithm>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

constexpr Type kRawByte{Type::Kind::Pointer, 8};
/// Copies of up to this many scalars, or of this many aggregates, need no loop.
constexpr std::uint64_t kUnrolledScalars = 32;
constexpr std::uint64_t kUnrolledAggregates = 4;

/// The type of `m` in `&s.m`, or in `s.m` if that is an array; else null.
QualType member_pointed_to(const Expr& pointer) {
  const Expr* inner = pointer.IgnoreParenImpCasts();
  const auto* op = dyn_cast<clang::UnaryOperator>(inner);
  const bool taken = op != nullptr && op->getOpcode() == clang::UO_AddrOf;
  if (taken) inner = op->getSubExpr()->IgnoreParens();
  return isa<clang::MemberExpr>(inner) && (taken || inner->getType()->isArrayType()) ? inner->getType()
                                                                                     : QualType();
}

bool is_multiple(const Value& bytes, std::uint64_t size) {
  if (const auto number = known(bytes)) return number->urem(size) == 0;
  return size == 1 || (bytes->op == Op::Multiply &&
                       (is_multiple(bytes->operands[0], size) || is_multiple(bytes->operands[1], size)));
}

/// What a scalar is when each of its bytes is `byte`.
Value filled(const Value& byte, Type type) {
  if (type.bits == 8 || is_zero(byte)) return convert(byte, type);
  return integer(llvm::APSInt(llvm::APInt::getSplat(type.bits, known(byte)->trunc(8))), type);
}

}  // namespace

Value Body::scratch(QualType type) {
  const ObjectId object = linker_.object("", where, type, id());
  emit({Kind::Declare, {}, object});
  return address(object);
}

void Body::declare(ObjectId object, QualType type, const Expr* initialiser) {
  ir::Instruction instruction{Kind::Declare, {}, object};
  if (!layout_.size(type)) instruction.operands.push_back(size_of(type));
  instruction.zeroed = initialiser != nullptr;
  emit(std::move(instruction));
  if (initialiser) initialise({address(object), type}, initialiser);
}

/// The target is already zero.
void Body::initialise(const Place& target, const Expr* initialiser) {
  if (!initialiser || isa<clang::ImplicitValueInitExpr>(initialiser)) return;
  initialiser = initialiser->IgnoreParens();
  const Level level(*this, *initialiser, expression_depth_, kMaxExpressionDepth);
  const auto* list = dyn_cast<clang::InitListExpr>(initialiser);
  const clang::RecordDecl* record = target.type->getAsRecordDecl();
  if (list && (list->isStringLiteralInit() || (record && list->isTransparent()))) {
    initialise(target, list->getInit(0));
  } else if (list && target.type->isArrayType()) {
    initialise_array(target, *list);
  } else if (list && record) {
    unsigned next = 0;
    for (const clang::FieldDecl* field : record->fields()) {
      const bool skipped =
          record->isUnion() ? field != list->getInitializedFieldInUnion() : field->isUnnamedBitField();
      if (!skipped && next < list->getNumInits())
        initialise(member(target.pointer, *field), list->getInit(next++));
    }
  } else if (const auto* literal = dyn_cast<clang::StringLiteral>(initialiser)) {
    initialise_string(target.pointer, literal->getType(), *literal);
  } else if (target.type->isArrayType()) {
    unsupported("this way to initialise an array", *initialiser);
  } else if (const Value first = value(initialiser); !is_zero(first)) {
    write(target, first);
  }
}

void Body::initialise_array(const Place& target, const clang::InitListExpr& list) {
  const QualType element = target.type->getAsArrayTypeUnsafe()->getElementType();
  std::set<const Expr*> seen;
  for (unsigned i = 0; i < list.getNumInits(); ++i) {
    const Expr* each = list.getInit(i);
    if (!each) continue;
    if (!seen.insert(each).second && each->HasSideEffects(*file_))
      unsupported("a side effect in the initialiser of a range", *each);
    initialise({advance(target.pointer, element, integer(i, size_type())), element}, each);
  }
}

void Body::initialise_string(const Value& pointer, QualType type, const clang::StringLiteral& literal) {
  const Type unit = layout_.held_as(element_of(type));
  const std::uint64_t room = layout_.size(type).value_or(0) / unit.bytes();
  for (unsigned i = 0; i < std::min<std::uint64_t>(literal.getLength(), room); ++i) {
    if (literal.getCodeUnit(i) != 0)
      store(offset(pointer, integer(i, size_type()), unit.bytes()), integer(literal.getCodeUnit(i), unit));
  }
}

Value Body::compound_literal(const clang::CompoundLiteralExpr& node) {
  evaluate_lengths(node.getType());
  const auto owner = is_start() ? std::nullopt : std::optional(id());
  const ObjectId object = linker_.object("", where, node.getType(), owner);
  declare(object, node.getType(), node.getInitializer());
  if (modular_) check_initial({address(object), node.getType()}, "literal", node.getInitializer());
  return address(object);
}

/// A null type is a raw byte.
void Body::each_scalar(std::vector<Value> bases, QualType type, const Value& count, Visit visit) {
  for (Value& base : bases) base = pin(base);
  const auto size = static_cast<std::int64_t>(type.isNull() ? 1 : layout_.size(type).value_or(0));
  const bool small = type.isNull() || layout_.scalar(type);
  repeat(count, small ? kUnrolledScalars : kUnrolledAggregates, [&](const Value& index) {
    std::vector<Value> elements;
    for (const Value& base : bases) elements.push_back(offset(base, index, size));
    each_scalar_of_one(elements, type, visit);
  });
}

void Body::each_scalar_of_one(const std::vector<Value>& bases, QualType type, Visit visit) {
  if (const auto leaf = type.isNull() ? kRawByte : layout_.scalar(type)) {
    visit(bases, *leaf);
    return;
  }
  const auto size = static_cast<std::int64_t>(layout_.size(type).value_or(0));
  if (size == 0) return;
  if (type->isArrayType()) {
    const QualType element = element_of(type);
    each_scalar(bases, element, integer(size / *layout_.size(element), size_type()), visit);
    return;
  }
  std::vector<Value> inner = bases;
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (!record || record->isUnion()) {
    for (Value& base : inner) base = view(viewed(base, type), layout_.char_id());
    each_scalar(inner, {}, integer(size, size_type()), visit);
    return;
  }
  for (const Layout::Part& part : Layout::parts(*record)) {
    std::ranges::transform(bases, inner.begin(),
                           [&](const Value& base) { return offset(base, part.offset); });
    each_scalar_of_one(inner, part.type.isNull() ? QualType(file_->UnsignedCharTy) : part.type, visit);
  }
}

void Body::copy(const Value& target, const Value& source, QualType type, const Value& count) {
  each_scalar({target, source}, type, count, [&](std::span<const Value> pointers, Type leaf) {
    store(pointers[0], load(pointers[1], leaf));
  });
}

void Body::copy(const Value& target, const Value& source, QualType type) {
  copy(target, source, type, integer(1, size_type()));
}

/// Like `pin`, but it saves an aggregate rather than its address.
Value Body::pin_whole(const Value& value, QualType type) {
  if (!type->isRecordType()) return pin(value);
  Value saved = scratch(type);
  copy(saved, value, type);
  return saved;
}

/// How many of the elements that the pointer is typed to reach make up `bytes`; null unless that is a whole
/// number.
Value Body::whole_elements(const Argument& pointer, const Value& bytes) {
  const std::uint64_t size = layout_.size(element_of(pointer.type->getPointeeType())).value_or(0);
  if (size == 0 || !is_multiple(bytes, size)) return nullptr;
  const auto number = known(bytes);
  const Value each = integer(static_cast<std::int64_t>(size), size_type());
  // Bytes that run on past a member cover others, of other types.
  if (const QualType part = member_pointed_to(*pointer.source); !part.isNull()) {
    const auto room = layout_.size(part);
    if (room && (number ? number->ugt(*room) : !part->isArrayType())) return nullptr;
    if (room > size && !number)
      refuse_if(compare(Op::Less, integer(static_cast<std::int64_t>(*room), size_type()), bytes),
                "bytes that run on past a member");
  }
  if (size == 1) return bytes;
  if (!number && !llvm::isPowerOf2_64(size))
    refuse_if(truth(binary(Op::Remainder, bytes, each)), "a size that has wrapped around");
  return binary(Op::Divide, bytes, each);
}

Value Body::as_bytes(const Argument& pointer) {
  return view(viewed(pointer.value, pointer.type->getPointeeType()), layout_.char_id());
}

Value Body::copy_memory(const Call& call, bool may_overlap) {
  Argument target = call.arguments[0];
  const Argument& source = call.arguments[1];
  target.value = pin(target.value);
  const Value bytes = convert(call.arguments[2].value, size_type());
  QualType type = element_of(target.type->getPointeeType());
  const bool agree = layout_.id(type) == layout_.id(source.type->getPointeeType());
  Value count = agree && whole_elements(source, bytes) ? whole_elements(target, bytes) : nullptr;
  const Value to = count ? target.value : as_bytes(target);
  const Value from = count ? source.value : as_bytes(source);
  if (!count) type = {};
  count = pin(count ? count : bytes);
  if (may_overlap) {
    // Pointers into different objects have no order, so the direction cannot be chosen by comparing them.
    const ObjectId buffer = linker_.object("", where, file_->VoidTy, id());
    when(truth(bytes), [&] {
      emit({Kind::Declare, {bytes}, buffer});
      const Value between = type.isNull() ? view(address(buffer), layout_.char_id()) : address(buffer);
      copy(between, from, type, count);
      copy(to, between, type, count);
    });
  } else {
    copy(to, from, type, count);
  }
  return call.used ? viewed(target.value, target.type->getPointeeType()) : nothing();
}

Value Body::set_memory(const Call& call) {
  Argument target = call.arguments[0];
  target.value = pin(target.value);
  const Value byte = pin(convert(call.arguments[1].value, kByte));
  const Value bytes = convert(call.arguments[2].value, size_type());
  const QualType type = element_of(target.type->getPointeeType());
  const bool awkward = !is_zero(byte) && Layout::contains(type, [&](QualType inner) {
    const auto leaf = layout_.scalar(inner);
    return leaf && (!is_integer(*leaf) || *leaf == kBool || (leaf->bits > 8 && !known(byte)));
  });
  const Value count = awkward ? nullptr : whole_elements(target, bytes);
  each_scalar({count ? target.value : as_bytes(target)}, count ? type : QualType(), count ? count : bytes,
              [&](std::span<const Value> pointers, Type leaf) { store(pointers[0], filled(byte, leaf)); });
  return call.used ? viewed(target.value, target.type->getPointeeType()) : nothing();
}

}  // namespace hone::c::front
