#include "hone/formalisms/c/detail/clang/layout.h"

#include <algorithm>

namespace hone::c::front {

std::uint64_t bit_offset(const clang::FieldDecl& field) {
  return field.getASTContext().getFieldOffset(&field);
}

unsigned bit_width(const clang::FieldDecl& field) {
  return field.isBitField() ? field.getBitWidthValue(field.getASTContext()) : 0;
}

std::optional<Type> Layout::scalar(QualType type) const {
  type = type.getCanonicalType();
  if (const auto* atomic = type->getAs<clang::AtomicType>()) return scalar(atomic->getValueType());
  if (const auto* enumeration = type->getAs<clang::EnumType>()) {
    const QualType underlying = enumeration->getDecl()->getIntegerType();
    return underlying.isNull() ? std::nullopt : scalar(underlying);
  }
  if (type->isBooleanType()) return kBool;
  const auto bits = [&] { return static_cast<std::uint32_t>(first_.getTypeSize(type)); };
  if (type->isPointerType() || type->isNullPtrType()) return Type{Type::Kind::Pointer, bits()};
  if (!type->isBuiltinType()) return std::nullopt;
  if (type->isIntegerType())
    return Type{type->isSignedIntegerType() ? Type::Kind::Signed : Type::Kind::Unsigned, bits()};
  if (!type->isRealFloatingType() || type->isIbm128Type() || bits() < 32) return std::nullopt;
  return Type{Type::Kind::Float, llvm::APFloat::getSizeInBits(first_.getFloatTypeSemantics(type))};
}

Type Layout::held_as(QualType type) const { return scalar(type).value_or(*scalar(first_.VoidPtrTy)); }

std::optional<std::uint64_t> Layout::size(QualType type) const {
  if (type->isIncompleteType() || type->isFunctionType() || !type->isConstantSizeType()) return std::nullopt;
  const clang::TagDecl* tag = element_of(type)->getAsTagDecl();
  return (tag ? tag->getASTContext() : first_).getTypeSizeInChars(type).getQuantity();
}

std::vector<Layout::Part> Layout::parts(const clang::RecordDecl& record) const {
  std::vector<Part> parts;
  std::uint64_t done = 0;
  const auto pad_to = [&](std::uint64_t end) {
    while (done < end) {
      unsigned bytes = 4;
      while (done % bytes != 0 || done + bytes > end) bytes /= 2;
      parts.push_back({std::exchange(done, done + bytes), first_.getIntTypeForBitwidth(8 * bytes, 0), true});
    }
  };
  for (const clang::FieldDecl* field : record.fields()) {
    const std::uint64_t start = bit_offset(*field);
    if (field->isUnnamedBitField() || field->getType()->isIncompleteArrayType()) continue;
    pad_to(start / 8);
    if (!field->isBitField()) {
      parts.push_back({start / 8, field->getType()});
      done = start / 8 + size(field->getType()).value_or(0);
    }
    for (; field->isBitField() && 8 * done < start + bit_width(*field); ++done)
      parts.push_back({done, first_.UnsignedCharTy});
  }
  pad_to(size(QualType(record.getTypeForDecl(), 0)).value_or(0));
  return parts;
}

std::shared_ptr<const ir::Shape> Layout::shape(QualType type) {
  type = type.getCanonicalType();
  if (const auto found = shapes_.find(type.getAsOpaquePtr()); found != shapes_.end()) return found->second;
  ir::Shape made{.size = size(type).value_or(0), .scalar = scalar(type), .is_const = type.isConstQualified()};
  if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe())
    made.element = shape(array->getElementType());
  made.has_const = made.is_const || (made.element && made.element->has_const);
  if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
    for (const clang::FieldDecl* field : record->fields()) {
      if (field->isBitField()) continue;
      made.members.push_back({field->getNameAsString(), bit_offset(*field) / 8, shape(field->getType())});
      made.has_const = made.has_const || (!record->isUnion() && made.members.back().shape->has_const);
    }
  }
  return shapes_[type.getAsOpaquePtr()] = std::make_shared<const ir::Shape>(std::move(made));
}

bool Layout::are_nested(QualType one, QualType other) {
  const auto holds = [&](QualType outer, QualType inner) {
    return contains(outer, [&](QualType part) { return id(part) == id(inner); });
  };
  return holds(one, other) || holds(other, one);
}

bool Layout::contains(QualType type, llvm::function_ref<bool(QualType)> test) {
  type = element_of(type);
  if (test(type)) return true;
  const clang::RecordDecl* record = type->getAsRecordDecl();
  return record != nullptr &&
         llvm::any_of(record->fields(), [&](const auto* f) { return contains(f->getType(), test); });
}

std::string Layout::key(QualType type, bool with_members) {
  type = element_of(type.getCanonicalType());
  if (type->isPointerType()) return "*" + key(type->getPointeeType(), false);
  if (type->isFunctionType()) return "()";
  if (const auto leaf = scalar(type))
    return std::to_string(static_cast<int>(leaf->kind)) + ":" + std::to_string(leaf->bits);
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (!record) return type.getAsString();
  const clang::NamedDecl* alias = record->getTypedefNameForAnonDecl();
  std::string text = (record->isUnion() ? "union " : "struct ") + (alias ? alias : record)->getNameAsString();
  if (!with_members) return text;
  // Two scopes or files can give one tag to different types.
  for (const clang::FieldDecl* field : record->fields()) {
    text += " " + std::to_string(bit_offset(*field)) + "," + std::to_string(bit_width(*field)) + "," +
            std::to_string(id(field->getType()));
  }
  return text + " " + std::to_string(size(type).value_or(0));
}

std::int64_t Layout::id(QualType type) {
  const clang::Type* canonical = type.getCanonicalType().getTypePtr();
  if (const auto found = known_ids_.find(canonical); found != known_ids_.end()) return found->second;
  const std::string text = key(type, true);
  return known_ids_[canonical] = ids_.emplace(text, ids_.size()).first->second;
}

bool has_pointer(QualType type) {
  return Layout::contains(type, [](QualType inner) { return inner->isPointerType(); });
}

bool has_volatile(QualType type) {
  if (type.getCanonicalType().isVolatileQualified()) return true;
  const clang::RecordDecl* record = element_of(type)->getAsRecordDecl();
  return record != nullptr &&
         llvm::any_of(record->fields(), [](const auto* field) { return has_volatile(field->getType()); });
}

Value constant_value(const clang::Expr& node, const clang::ASTContext& file, const Layout& layout) {
  clang::Expr::EvalResult result;
  const auto type = layout.scalar(node.getType());
  if (!type || !node.EvaluateAsRValue(result, file) || result.HasSideEffects || result.HasUndefinedBehavior)
    return nullptr;
  if (result.Val.isInt()) return integer(result.Val.getInt(), *type);
  if (result.Val.isLValue() && result.Val.isNullPointer()) return integer(0, *type);
  return result.Val.isFloat() ? floating(result.Val.getFloat(), *type) : nullptr;
}

}  // namespace hone::c::front
