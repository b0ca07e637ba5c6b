#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include "hone/formalisms/c/detail/clang/values.h"

namespace hone::c::front {

using clang::QualType;

/// Sizes, scalars and identities of the types of all files.
class Layout {
 public:
  explicit Layout(const clang::ASTContext& first) : first_(first) {}

  /// Nothing for `void`, aggregates and functions, and for types that hone cannot model.
  std::optional<Type> scalar(QualType type) const;
  /// How a value of the type is held: all but scalars by their address.
  Type held_as(QualType type) const;
  /// Nothing if it is incomplete or variable.
  std::optional<std::uint64_t> size(QualType type) const;
  std::shared_ptr<const ir::Shape> shape(QualType type);
  /// What a struct holds directly, such that each of its bytes is in one. Bit-fields and padding are unsigned
  /// integers.
  struct Part {
    std::uint64_t offset;
    QualType type;
    bool is_padding = false;
  };
  std::vector<Part> parts(const clang::RecordDecl& record) const;
  /// Whether it is, or holds at any depth, a type that passes the test.
  static bool contains(QualType type, llvm::function_ref<bool(QualType)> test);
  /// Whether one is the other, or a part of it.
  bool are_nested(QualType one, QualType other);

  /// An array is its element, and arithmetic types that are held alike are one.
  std::int64_t id(QualType type);

 private:
  std::string key(QualType type, bool with_members);

  const clang::ASTContext& first_;
  std::map<std::string, std::int64_t> ids_;
  std::map<const clang::Type*, std::int64_t> known_ids_;
  std::map<void*, std::shared_ptr<const ir::Shape>> shapes_;
};

/// Without any array around it.
inline QualType element_of(QualType type) { return {type->getBaseElementTypeUnsafe(), 0}; }
std::uint64_t bit_offset(const clang::FieldDecl& field);
unsigned bit_width(const clang::FieldDecl& field);
bool has_pointer(QualType type);
bool has_volatile(QualType type);
/// Clang's value for a number or a null pointer; otherwise null.
Value constant_value(const clang::Expr& node, const clang::ASTContext& file, const Layout& layout);

}  // namespace hone::c::front
