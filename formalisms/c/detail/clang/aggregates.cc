// Initialisers, and copies of more than one scalar.

#include <algorithm>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

/// Copies of up to this many scalars, or of this many aggregates, need no loop.
constexpr std::uint64_t kUnrolledScalars = 32;
constexpr std::uint64_t kUnrolledAggregates = 4;

/// Compilers clear all of an object for `{0}` and `{}`.
bool is_all_zero(const clang::InitListExpr& list) {
  const clang::InitListExpr* written = list.getSyntacticForm() ? list.getSyntacticForm() : &list;
  return written->getNumInits() == 0 || written->isIdiomaticZeroInitializer(clang::LangOptions());
}

}  // namespace

Value Body::scratch(QualType type) {
  const ObjectId object = unnamed(type);
  end_with_expression(object);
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
  if (const auto* list = dyn_cast<clang::InitListExpr>(initialiser->IgnoreParens());
      list && is_all_zero(*list))
    return;
  std::vector<Piece> pieces;
  initialise_part(target, initialiser, pieces);
  const auto has_effects = [](const Piece& piece) { return piece.value->op != Op::Constant; };
  if (!is_start() && std::ranges::any_of(pieces, has_effects)) {
    attach_unordered(pieces);
  } else {
    for (const Piece& piece : pieces) attach(piece);
  }
}

Value Body::initialise_leaf(const Place& target, const Expr* initialiser) {
  const auto* literal = dyn_cast<clang::StringLiteral>(initialiser);
  const Value first = literal ? nullptr
                      : target.type->isArrayType()
                          ? unsupported("this way to initialise an array", *initialiser)
                          : value(initialiser);
  const std::size_t before = function.edges.size();
  if (literal)
    initialise_string(target.pointer, target.type->isIncompleteArrayType() ? literal->getType() : target.type,
                      *literal);
  if (first && !is_zero(first))
    write({target.pointer, target.type.getUnqualifiedType(), target.shift, target.width}, first);
  for (ir::Function::Edge& edge : std::span(function.edges).subspan(before))
    edge.instruction.initialises = true;
  return initialiser->HasSideEffects(*file_) ? target.pointer : nothing();
}

/// The value of a piece is a constant unless its initialiser has side effects.
void Body::initialise_part(const Place& target, const Expr* initialiser, std::vector<Piece>& pieces) {
  if (!initialiser || isa<clang::ImplicitValueInitExpr>(initialiser)) return;
  initialiser = initialiser->IgnoreParens();
  const Level level(*this, *initialiser, expression_depth_, kMaxExpressionDepth);
  const auto* list = dyn_cast<clang::InitListExpr>(initialiser);
  const clang::RecordDecl* record = target.type->getAsRecordDecl();
  if (list && (list->isStringLiteralInit() || (record && list->isTransparent()))) {
    initialise_part(target, list->getInit(0), pieces);
  } else if (list && target.type->isArrayType()) {
    initialise_array(target, *list, pieces);
  } else if (list && record) {
    initialise_record(target, *list, pieces);
  } else {
    pieces.push_back(detached([&] { return initialise_leaf(target, initialiser); }));
  }
}

void Body::initialise_record(const Place& target, const clang::InitListExpr& list,
                             std::vector<Piece>& pieces) {
  const clang::RecordDecl* record = target.type->getAsRecordDecl();
  unsigned next = 0;
  for (const clang::FieldDecl* field : record->fields()) {
    const bool skipped =
        record->isUnion() ? field != list.getInitializedFieldInUnion() : field->isUnnamedBitField();
    if (!skipped && next < list.getNumInits())
      initialise_part(member(target.pointer, *field), list.getInit(next++), pieces);
  }
  if (is_start() || is_competition() || is_all_zero(list)) return;
  if (const clang::FieldDecl* field = record->isUnion() ? list.getInitializedFieldInUnion() : nullptr) {
    const std::uint64_t used = layout_.size(field->getType()).value_or(0);
    pieces.push_back(detached([&] {
      each_scalar(
          {offset(target.pointer, used)}, {},
          integer(static_cast<std::int64_t>(layout_.size(target.type).value_or(used) - used), size_type()),
          [&](std::span<const Value> byte, Type type) {
            emit({.kind = Kind::Input,
                  .operands = {byte[0]},
                  .type = type,
                  .text = "padding",
                  .initialises = true});
          });
      return nothing();
    }));
  }
  if (record->isUnion()) return;
  pieces.push_back(detached([&] {
    forget_padding(target.pointer, *record);
    return nothing();
  }));
}

void Body::forget_padding(const Value& pointer, const clang::RecordDecl& record) {
  for (const Layout::Part& part :
       is_competition() || record.isUnion() ? std::vector<Layout::Part>() : layout_.parts(record)) {
    if (part.is_padding)
      emit({.kind = Kind::Input,
            .operands = {offset(pointer, part.offset)},
            .type = layout_.held_as(part.type),
            .text = "padding",
            .initialises = true});
  }
}

void Body::initialise_array(const Place& target, const clang::InitListExpr& list,
                            std::vector<Piece>& pieces) {
  const QualType element = target.type->getAsArrayTypeUnsafe()->getElementType();
  std::set<const Expr*> seen;
  for (unsigned i = 0; i < list.getNumInits(); ++i) {
    const Expr* each = list.getInit(i);
    if (!each) continue;
    if (!seen.insert(each).second && each->HasSideEffects(*file_))
      unsupported("a side effect in the initialiser of a range", *each);
    initialise_part({advance(target.pointer, element, integer(i, size_type())), element}, each, pieces);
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
  const ObjectId object =
      is_start() ? linker_.object("", where, node.getType(), std::nullopt) : unnamed(node.getType());
  // In a loop it may be made from what it held the last time.
  if (!is_start() && is_evaluated_again_ && !node.getInitializer()->isEvaluatable(*file_)) {
    const ObjectId next = unnamed(node.getType());
    declare(next, node.getType(), node.getInitializer());
    emit({Kind::Declare, {}, object});
    copy_each(address(object), address(next), node.getType(), integer(1, size_type()));
  } else {
    declare(object, node.getType(), node.getInitializer());
  }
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
    for (const Value& base : bases)
      elements.push_back(known(index) ? offset(base, known(index)->getZExtValue() * size)
                                      : offset(base, index, size));
    each_scalar_of_one(elements, type, visit);
  });
}

void Body::each_scalar_of_one(const std::vector<Value>& bases, QualType type, Visit visit) {
  // A long double has padding of its own.
  if (const auto leaf = type.isNull() ? kByte : layout_.scalar(type);
      leaf && (type.isNull() || leaf->bytes() == layout_.size(type))) {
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
    const auto leaf = layout_.scalar(type);
    if (leaf) visit(bases, *leaf);
    const std::int64_t done = leaf ? leaf->bytes() : 0;
    for (Value& base : inner) base = offset(base, done);
    each_scalar(inner, {}, integer(size - done, size_type()), visit);
    return;
  }
  for (const Layout::Part& part : layout_.parts(*record)) {
    std::ranges::transform(bases, inner.begin(),
                           [&](const Value& base) { return offset(base, part.offset); });
    each_scalar_of_one(inner, part.type, visit);
  }
}

/// The type only says in which pieces the bytes are moved. All of them are, and have been found valid.
void Body::copy_each(const Value& target, const Value& source, QualType type, const Value& count) {
  each_scalar({target, source}, type, count, [&](std::span<const Value> pointers, Type leaf) {
    emit({.kind = Kind::Store,
          .operands = {pointers[0], load(pointers[1], leaf)},
          .copies = true,
          .is_checked = true});
  });
}

void Body::copy(const Value& target, const Value& source, QualType type) {
  const Value bytes = integer(static_cast<std::int64_t>(layout_.size(type).value_or(0)), size_type());
  const std::array pointers{pin(target), pin(source)};
  for (const Value& pointer : llvm::reverse(pointers)) require_span(pointer, bytes, false, true);
  copy_each(pointers[0], pointers[1], type, integer(1, size_type()));
}

void Body::copy_volatile(const Value& target, const Value& source, QualType type, bool reads) {
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record != nullptr && !record->isUnion() && !type.isVolatileQualified() &&
      llvm::none_of(record->fields(), [](const auto* field) { return field->isBitField(); })) {
    const std::array pointers{pin(target), pin(source)};
    for (const Layout::Part& part : layout_.parts(*record)) {
      const Value to = offset(pointers[0], part.offset);
      const Value from = offset(pointers[1], part.offset);
      has_volatile(part.type) ? copy_volatile(to, from, part.type, reads) : copy(to, from, part.type);
    }
    return;
  }
  each_scalar({target, source}, type, integer(1, size_type()),
              [&](std::span<const Value> pointers, Type leaf) {
                emit({.kind = Kind::Store,
                      .operands = {reads ? pointers[0] : marked(Op::Volatile, pointers[0]),
                                   load(reads ? marked(Op::Volatile, pointers[1]) : pointers[1], leaf)},
                      .copies = true});
              });
}

/// Like `pin`, but it saves an aggregate rather than its address.
Value Body::pin_whole(const Value& value, QualType type) {
  if (!type->isRecordType()) return pin(value);
  Value saved = scratch(type);
  copy(saved, value, type);
  return saved;
}

}  // namespace hone::c::front
