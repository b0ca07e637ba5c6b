#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "hone/core/detail/layout.h"
#include "hone/core/print.h"

namespace hone {
namespace {

std::string binary(const Number& number, std::size_t width) {
  const std::string digits = number.to_string(2);
  return "#b" + std::string(width - digits.size(), '0') + digits;
}

std::string numeral(const Number& number, bool real) {
  if (number < 0) return "(- " + numeral(-number, real) + ")";
  if (number.is_integer()) return number.to_string() + (real ? ".0" : "");
  return "(/ " + numeral(number.numerator(), true) + " " + numeral(number.denominator(), true) + ")";
}

std::string array_literal(Sort sort, const Value& array) {
  std::string text;
  for (std::size_t i = 0; i < array.entries().size(); ++i) text += "(store ";
  absl::StrAppend(&text, "((as const ", smtlib_sort(sort), ") ", to_smtlib(sort.element(), array.fill()),
                  ")");
  for (const auto& [index, element] : array.entries()) {
    absl::StrAppend(&text, " ", to_smtlib(sort.index(), index), " ", to_smtlib(sort.element(), element), ")");
  }
  return text;
}

/// Its name alone could be that of a variable, or of a constructor of another sort.
std::string constructor_symbol(Sort sort, std::uint32_t constructor) {
  return "(as " + declared_symbol(sort.constructors()[constructor].name) + " " + smtlib_sort(sort) + ")";
}

std::string construction_literal(Sort sort, const Value& value) {
  std::string text = constructor_symbol(sort, value.constructor());
  for (std::size_t i = 0; i < value.fields().size(); ++i)
    absl::StrAppend(&text, " ",
                    to_smtlib(sort.constructors()[value.constructor()].selectors[i].sort, value.fields()[i]));
  return value.fields().empty() ? text : "(" + text + ")";
}

// The names that we make up hold a bare `%`, so they never clash with a user's.
std::string bound_name(Term bound) { return absl::StrCat("%b", bound.id()); }

std::string head(const Context& ctx, Term term) {
  if (ctx.op(term) == Op::ConstArray) return "(as const " + smtlib_sort(ctx.sort(term)) + ")";
  const OperatorInfo& row = info(ctx.op(term));
  const Indices indices = ctx.indices(term);
  const Sort operand = ctx.sort(ctx.argument(term, 0));
  switch (ctx.op(term)) {
    case Op::Construct: return constructor_symbol(ctx.sort(term), indices.first);
    case Op::Field:
      return declared_symbol(operand.constructors()[indices.first].selectors[indices.second].name);
    case Op::Is: return "(_ is " + declared_symbol(operand.constructors()[indices.first].name) + ")";
    case Op::Measure: return measure_symbol(operand, static_cast<Measure>(indices.first));
    default: break;
  }
  std::string text(row.name);
  if (row.index_count == 1) text = absl::StrCat("(_ ", text, " ", indices.first, ")");
  if (row.index_count == 2) text = absl::StrCat("(_ ", text, " ", indices.first, " ", indices.second, ")");
  return row.rounds ? text + " " + std::string(rounding_name(indices.rounding)) : text;
}

detail::Layout layout(const Context& ctx, Term term) {
  const auto arguments = ctx.arguments(term);
  if (ctx.is_constant(term)) return {to_smtlib(ctx.sort(term), ctx.value(term))};
  if (ctx.is_variable(term)) return {smtlib_symbol(ctx.name(term))};
  if (ctx.op(term) == Op::Bound) return {bound_name(term)};
  std::string opening = "(" + head(ctx, term);
  if (ctx.is_quantifier(term)) {
    opening += " (";
    for (const Term bound : arguments.first(arguments.size() - 1)) {
      absl::StrAppend(&opening, "(", bound_name(bound), " ", smtlib_sort(ctx.sort(bound)), ")");
    }
    return {opening + ") " + to_smtlib(ctx, arguments.back()) + ")"};
  }
  detail::Layout pieces{opening};
  for (const Term argument : arguments) pieces.insert(pieces.end(), {" ", argument});
  pieces.emplace_back(")");
  return pieces;
}

}  // namespace

std::string smtlib_symbol(std::string_view name) {
  static constexpr auto kReserved = std::to_array<std::string_view>(
      {"_", "!", "as", "let", "exists", "forall", "match", "par", "true", "false"});
  const std::string text =
      absl::StrReplaceAll(std::string(name), {{"%", "%25"}, {"|", "%7C"}, {"\\", "%5C"}});
  const bool plain = std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("~!@$%^&*_-+=<>.?/").find(c) != std::string_view::npos;
  });
  const bool bare =
      plain && !text.empty() && !absl::ascii_isdigit(text[0]) && std::ranges::count(kReserved, name) == 0;
  return bare ? text : "|" + text + "|";
}

std::string declared_symbol(const std::string& name) {
  constexpr auto commands =
      std::to_array<std::string_view>({"assert", "echo", "exit", "pop", "push", "reset"});
  const bool reserved = std::ranges::count(commands, name) > 0 || name.find('-') != std::string::npos;
  return !reserved && smtlib_symbol(name) == name ? name : "|" + name + "|";
}

std::string measure_symbol(Sort sort, Measure measure) {
  return "|%" + std::string(measure_name(measure)) + " " + sort.to_string() + "|";
}

std::string smtlib_sort(Sort sort) {
  if (sort.is_datatype()) {
    std::string text = declared_symbol(sort.name());
    for (const Sort argument : sort.arguments()) absl::StrAppend(&text, " ", smtlib_sort(argument));
    return sort.arguments().empty() ? text : "(" + text + ")";
  }
  if (sort.is_array()) return "(Array " + smtlib_sort(sort.index()) + " " + smtlib_sort(sort.element()) + ")";
  return sort.is_enum() ? smtlib_symbol(sort.enum_name()) : sort.to_string();
}

std::string to_smtlib(Sort sort, const Value& value) {
  const Number& number = value.number();
  switch (sort.kind()) {
    case Sort::Kind::Bool: return value.is_true() ? "true" : "false";
    case Sort::Kind::Int:
    case Sort::Kind::Real: return numeral(number, sort.is_real());
    case Sort::Kind::BitVector: return binary(number, sort.width());
    case Sort::Kind::Float: {
      const Float parts(sort, number);
      return absl::StrCat("(fp ", parts.is_negative() ? "#b1 " : "#b0 ",
                          binary(parts.biased_exponent(), sort.exponent_bits()), " ",
                          binary(parts.fraction(), sort.significand_bits() - 1), ")");
    }
    case Sort::Kind::Enum:
      return "(as " + smtlib_symbol(sort.literals()[number.to_int64().value_or(0)]) + " " +
             smtlib_sort(sort) + ")";
    case Sort::Kind::Datatype: return construction_literal(sort, value);
    case Sort::Kind::Array: break;
  }
  return array_literal(sort, value);
}

std::string to_smtlib(const Context& ctx, Term term) {
  const detail::SharedText shared =
      detail::print_shared(ctx, term, "%s", [&](Term next) { return layout(ctx, next); });
  std::string text;
  for (const auto& [name, definition] : shared.definitions)
    absl::StrAppend(&text, "(let ((", name, " ", definition, ")) ");
  return text + shared.body + std::string(shared.definitions.size(), ')');
}

}  // namespace hone
