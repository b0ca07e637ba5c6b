#include "hone/formalisms/uppaal/detail/types.h"

#include <algorithm>

namespace hone::detail::uppaal {
namespace {

TypeRef within_limits(Type type, const Token& at) {
  constexpr int deepest = 32;
  if (type.cells > kMaxCount)
    unsupported(at, "an array or a struct of more than " + std::to_string(kMaxCount) + " cells");
  if (type.depth > deepest) unsupported(at, "a type nested more than " + std::to_string(deepest) + " deep");
  return share(std::move(type));
}

}  // namespace

TypeRef range_type(const Range& range) {
  return share({.kind = Type::Kind::Int, .range = range, .bounded = true});
}

TypeRef array_type(const Range& indices, const TypeRef& element, const Token& at) {
  return within_limits({.kind = Type::Kind::Array,
                        .range = indices,
                        .constant = element->constant,
                        .element = element,
                        .only_numbers = element->only_numbers,
                        .cells = indices.count() * element->cells,
                        .columns = element->columns,
                        .depth = element->depth + 1},
                       at);
}

TypeRef struct_type(std::vector<Type::Field> fields, const Token& at) {
  Type result{.kind = Type::Kind::Struct,
              .fields = std::move(fields),
              .only_numbers = true,
              .cells = 0,
              .columns = 0};
  for (const auto& [name, type] : result.fields) {
    result.only_numbers = result.only_numbers && type->only_numbers;
    result.cells += type->cells;
    result.columns += type->columns;
    result.depth = std::max(result.depth, type->depth + 1);
  }
  return within_limits(std::move(result), at);
}

const Range* empty_range_in(const Type& type) {
  if (type.range.count() == 0) return &type.range;
  if (type.kind == Type::Kind::Array) return empty_range_in(*type.element);
  for (const Type::Field& field : type.fields) {
    if (const Range* found = empty_range_in(*field.type)) return found;
  }
  return nullptr;
}

bool has_double(const Type& type) {
  return type.kind == Type::Kind::Double || (type.element && has_double(*type.element)) ||
         std::ranges::any_of(type.fields, [](const Type::Field& field) { return has_double(*field.type); });
}

bool same_shape(const Type& a, const Type& b) {
  if (a.kind != b.kind) return false;
  if (a.kind == Type::Kind::Array) return a.range == b.range && same_shape(*a.element, *b.element);
  return std::ranges::equal(a.fields, b.fields, [](const Type::Field& x, const Type::Field& y) {
    return x.name == y.name && same_shape(*x.type, *y.type);
  });
}

std::string describe(const Type& type) {
  switch (type.kind) {
    case Type::Kind::Int: return "an integer";
    case Type::Kind::Bool: return "a Boolean";
    case Type::Kind::Double: return "a double";
    case Type::Kind::Clock: return "a clock";
    case Type::Kind::Channel: return "a channel";
    case Type::Kind::Array:
      return "an array over " + type.range.to_string() + " where each is " + describe(*type.element);
    case Type::Kind::Struct: return "a struct";
    case Type::Kind::Void: break;
  }
  return "no value";
}

}  // namespace hone::detail::uppaal
