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

std::vector<Layout::Part> Layout::parts(const clang::RecordDecl& record) {
  std::vector<Part> parts;
  for (const clang::FieldDecl* field : record.fields()) {
    const std::uint64_t start = bit_offset(*field);
    if (!field->isBitField()) {
      if (!field->getType()->isIncompleteArrayType())
        parts.push_back({field->getNameAsString(), start / 8, field->getType()});
    } else if (!field->isUnnamedBitField()) {
      for (std::uint64_t byte = start / 8; 8 * byte < start + bit_width(*field); ++byte) {
        const bool shared = !parts.empty() && parts.back().type.isNull() && parts.back().offset == byte;
        if (!shared) parts.push_back({field->getNameAsString(), byte, {}});
      }
    }
  }
  return parts;
}

bool Layout::collect(QualType type, const std::string& path, std::uint64_t start,
                     std::vector<ir::Object::Leaf>& leaves) const {
  constexpr std::size_t most = 64;
  if (const auto leaf = type.isNull() ? kByte : scalar(type)) {
    leaves.push_back({path, start, *leaf});
    return leaves.size() <= most;
  }
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (!record || record->isUnion() || record->hasFlexibleArrayMember()) return false;
  return std::ranges::all_of(parts(*record), [&](const Part& part) {
    return collect(part.type, part.name.empty() ? path : path + "." + part.name, start + part.offset, leaves);
  });
}

std::vector<ir::Object::Leaf> Layout::leaves(QualType type) const {
  std::vector<ir::Object::Leaf> leaves;
  if (!collect(type, "", 0, leaves)) leaves.clear();
  return leaves;
}

bool Layout::contains(QualType type, llvm::function_ref<bool(QualType)> test) {
  type = element_of(type);
  if (test(type)) return true;
  const clang::RecordDecl* record = type->getAsRecordDecl();
  return record != nullptr &&
         llvm::any_of(record->fields(), [&](const auto* f) { return contains(f->getType(), test); });
}

bool Layout::has_padding(QualType type) const {
  return contains(type, [&](QualType inner) {
    if (const auto leaf = scalar(inner)) return leaf->bytes() != size(inner);
    const clang::RecordDecl* record = inner->getAsRecordDecl();
    if (!record || record->isUnion()) return false;
    std::uint64_t bytes = 0;
    for (const Part& part : parts(*record)) bytes += part.type.isNull() ? 1 : size(part.type).value_or(0);
    return bytes != size(inner);
  });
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
