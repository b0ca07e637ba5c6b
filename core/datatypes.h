#pragma once

#include <absl/functional/function_ref.h>

#include "hone/core/context.h"

namespace hone {

/// What `Op::Measure` tells of a value of a recursive datatype. Its nodes are its parts of the same family.
enum class Measure : std::uint8_t {
  Size,   ///< How many nodes have a node below them: the length of a list.
  Sum,    ///< Of the integer fields of the nodes, and the sizes of their fields of other recursive types.
  Depth,  ///< How many such nodes the longest branch has.
};
std::string_view measure_name(Measure measure);

inline Term test_of(Context& ctx, Term term, std::uint32_t constructor) {
  return ctx.sort(term).constructors().size() == 1 ? kTrue : ctx.make(Op::Is, {term}, {constructor});
}
inline Term field_of(Context& ctx, Term term, std::uint32_t constructor, std::uint32_t field) {
  return ctx.make(Op::Field, {term}, {constructor, field});
}
inline Term measure_of(Context& ctx, Term term, Measure measure) {
  return ctx.make(Op::Measure, {term}, {static_cast<std::uint32_t>(measure)});
}

/// A constructor and its fields.
struct Construction {
  std::uint32_t constructor;
  std::vector<Term> fields;
};
/// For an application of a constructor, and for a constant of a datatype.
std::optional<Construction> as_construction(Context& ctx, Term term);

/// The measure of a value with this constructor. `part` gives a measure of a field, or for none the field.
Term measure_from_fields(Context& ctx, Measure measure, Sort sort, std::uint32_t constructor,
                         absl::FunctionRef<Term(std::uint32_t field, std::optional<Measure>)> part);

Number measure_of(Sort sort, const Value& value, Measure measure);

}  // namespace hone
