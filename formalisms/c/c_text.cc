#include "hone/formalisms/c/c_text.h"

#include <filesystem>

#include <absl/strings/str_cat.h>

#include "hone/core/print.h"
#include "hone/formalisms/c/arithmetic.h"

namespace hone::c::detail {
namespace {

using TypeKind = ir::Type::Kind;

std::string float_literal(Sort sort, const Number& bits) {
  const Number hidden_bit = Number::power_of_two(sort.significand_bits() - 1);
  const Number exponents = Number::power_of_two(sort.exponent_bits());
  const Number fraction = bits.mod(hidden_bit);
  const Number exponent = bits.div(hidden_bit).mod(exponents);
  const char* const sign = bits >= hidden_bit * exponents ? "-" : "";
  if (exponent == exponents - 1) return fraction == 0 ? absl::StrCat("(", sign, "1.0 / 0.0)") : "(0.0 / 0.0)";
  const Number scale = std::max<Number>(exponent, 1) - ((exponents / 2) - 1) - (sort.significand_bits() - 1);
  const Number digits = exponent == 0 ? fraction : fraction + hidden_bit;
  return absl::StrCat(sign, "0x", digits.to_string(16), "p", scale.to_string(), sort.width() > 64 ? "L" : "");
}

}  // namespace

std::string type_name(ir::Type type) {
  if (type == ir::kBool) return "_Bool";
  if (type.kind == TypeKind::Pointer) return "void*";
  if (type.kind == TypeKind::Float)
    return type.bits > 64 ? "long double" : (type.bits == 64 ? "double" : "float");
  const std::map<std::uint32_t, const char*> names{
      {8, "char"}, {16, "short"}, {32, "int"}, {64, "long long"}};
  const char* const name = names.contains(type.bits) ? names.at(type.bits) : "__int128";
  return absl::StrCat(type.kind == TypeKind::Unsigned ? "unsigned " : (type.bits == 8 ? "signed " : ""),
                      name);
}

std::string literal(ir::Type type, Sort sort, const Value& value) {
  Number number = value.number();
  if (sort.is_float()) return float_literal(sort, number);
  if (sort.is_bit_vector() && number > Arithmetic::greatest(type))
    number -= Number::power_of_two(sort.width());
  const Number word = Number::power_of_two(64);
  if (number.abs() * 2 < word) return number.to_string();
  if (number > 0 && number < word) return number.to_string() + "u";
  if (number * 2 == -word) return "(" + (number + 1).to_string() + " - 1)";
  return absl::StrCat("((__int128)((unsigned __int128)", number.div(word).mod(word).to_string(), "u << 64 | ",
                      number.mod(word).to_string(), "u))");
}

std::string short_literal(ir::Type type, Sort sort, const Value& value) {
  return type.kind == TypeKind::Float ? to_text(sort, value) : literal(type, sort, value);
}

std::optional<std::pair<std::string, ir::Type>> path_to(const ir::Shape* shape, std::int64_t offset,
                                                        ir::Type like) {
  if (shape == nullptr || offset < 0) return std::nullopt;
  if (shape->scalar)
    return offset == 0 && shape->scalar->bytes() == like.bytes()
               ? std::optional(std::pair(std::string(), *shape->scalar))
               : std::nullopt;
  std::optional<std::pair<std::string, ir::Type>> found;
  if (const auto each = static_cast<std::int64_t>(shape->element ? shape->element->size : 0); each > 0) {
    if (shape->size > 0 && std::cmp_greater_equal(offset, shape->size)) return std::nullopt;
    found = path_to(shape->element.get(), offset % each, like);
    if (found) found->first.insert(0, absl::StrCat("[", offset / each, "]"));
  }
  for (const auto& [name, start, inner] : shape->members) {
    auto within = path_to(inner.get(), offset - static_cast<std::int64_t>(start), like);
    // Of the members of a union, the one of that very type.
    if (within && (!found || (within->second == like && found->second != like)))
      found = {(name.empty() ? "" : "." + name) + within->first, within->second};
  }
  return found;
}

std::map<LocationId, Term> claims_of(const Lowered& lowered, const Form& form, const Evidence& proof) {
  if (const auto* invariant = std::get_if<Program::Invariant>(&proof)) {
    std::map<LocationId, Term> claims = invariant->at;
    // A proof by bounds claims nothing at its loops.
    for (const Program::Loop& loop :
         invariant->unwinding ? std::span(lowered.program.loops) : std::span<const Program::Loop>())
      claims.emplace(loop.head, kTrue);
    return claims;
  }
  std::map<std::string_view, LocationId> wanted;
  for (const Lowered::Loop& loop : lowered.loops)
    wanted.emplace(lowered.program.locations[loop.head].name, loop.head);
  for (const auto& [location, instance, checkpoint] : lowered.checkpoints) {
    if (checkpoint->is_label) wanted.emplace(lowered.program.locations[location].name, location);
  }
  for (const Lowered::Procedure& procedure : lowered.procedures)
    wanted.emplace(lowered.program.locations[procedure.exit].name, procedure.exit);
  std::map<LocationId, Term> claims;
  const std::vector<HornSystem::Predicate>& predicates = std::get<HornSystem>(form).predicates;
  for (std::size_t id = 0; id < predicates.size(); ++id) {
    const std::string_view name = predicates[id].name;
    if (const auto found = wanted.find(name.substr(name.rfind('@') + 1)); found != wanted.end())
      claims.emplace(found->second, std::get<HornSystem::Invariant>(proof).definitions.at(id));
  }
  return claims;
}

std::string line_name(const ir::Unit& unit, ir::Where where) {
  return absl::StrCat(std::filesystem::path(unit.files.at(where.file).path).filename().string(), ":",
                      where.line);
}

std::string_view source_line(const ir::Unit& unit, ir::Where where, bool trimmed) {
  if (where.line == 0) return {};
  std::string_view rest = unit.files.at(where.file).text;
  for (std::uint32_t line = 1; line < where.line && !rest.empty(); ++line)
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  rest = rest.substr(0, rest.find('\n'));
  if (trimmed) rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  return rest.substr(0, rest.find_last_not_of(" \t\r") + 1);
}

}  // namespace hone::c::detail
