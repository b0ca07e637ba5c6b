#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "hone/formalisms/c/lowered.h"

/// Values and formulas of a lowered program, written as C.
namespace hone::c::detail {

std::string type_name(ir::Type type);

/// A constant of the type, from the value of a variable that holds one. Floats are exact, in hexadecimal.
std::string literal(ir::Type type, Sort sort, const Value& value);

/// The same for people to read: a float has the fewest decimal digits that give it back.
std::string short_literal(ir::Type type, Sort sort, const Value& value);

/// Such as `.rows[2].first`: the scalar at an offset that is as large as `like`, and its type. Nothing if
/// there is none.
std::optional<std::pair<std::string, ir::Type>> path_to(const ir::Shape* shape, std::int64_t offset,
                                                        ir::Type like);

struct WrittenFormula {
  std::string text;
  bool whole = true;  ///< Otherwise it is weaker, for lack of a way to say some part in C.
};

/// `in_scope` says which objects may be named. The expression has no overflow where the formula has none.
WrittenFormula to_c(Context& ctx, const Lowered& lowered, Term formula,
                    const std::function<bool(const Lowered::Object&)>& in_scope);

/// What a proof claims at locations of the program, whether it is for that or for its clauses.
std::map<LocationId, Term> claims_of(const Lowered& lowered, const Form& form, const Evidence& proof);

/// Such as `list.c:12`.
std::string line_name(const ir::Unit& unit, ir::Where where);

/// Without its indentation. Empty if there is no such line.
std::string_view source_line(const ir::Unit& unit, ir::Where where, bool trimmed = true);

}  // namespace hone::c::detail
