#pragma once

#include <memory>

#include "hone/formalisms/uppaal/detail/code.h"

namespace hone::detail::uppaal {

/// The most cells of one variable, and the most values of one `select`, quantifier or set of processes.
inline constexpr std::int64_t kMaxCount = 65536;

struct Type;
using TypeRef = std::shared_ptr<const Type>;

/// hone keeps no value for a `Double`, which stands for a hybrid clock too.
struct Type {
  enum class Kind : std::uint8_t { Void, Int, Bool, Double, Clock, Channel, Array, Struct };
  struct Field {
    std::string_view name;
    TypeRef type;
  };

  bool is_number() const { return kind == Kind::Int || kind == Kind::Bool; }
  bool is_compound() const { return kind == Kind::Array || kind == Kind::Struct; }

  Kind kind = Kind::Void;
  Range range = {};      ///< Of a number, or of the indices of an array.
  bool bounded = false;  ///< The model states the range, so one may go through its values.
  bool constant = false;
  bool urgent = false;
  bool broadcast = false;
  TypeRef element = {};
  std::vector<Field> fields = {};
  bool only_numbers = is_number() || kind == Kind::Double;
  std::int64_t cells = 1;
  std::size_t columns = 1;  ///< The cells that are left if each array counts as one element.
  int depth = 0;
};

inline TypeRef share(Type type) { return std::make_shared<const Type>(std::move(type)); }
TypeRef range_type(const Range& range);
TypeRef array_type(const Range& indices, const TypeRef& element, const Token& at);
TypeRef struct_type(std::vector<Type::Field> fields, const Token& at);

/// A range without values that is part of the type, or null. Nothing can be of such a type.
const Range* empty_range_in(const Type& type);
bool has_double(const Type& type);
/// Whether they differ at most in the ranges of their numbers and the kinds of their channels.
bool same_shape(const Type& a, const Type& b);
/// "an integer", "a clock" and so on.
std::string describe(const Type& type);

}  // namespace hone::detail::uppaal
