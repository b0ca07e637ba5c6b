#include "hone/formalisms/smtlib/detail/literals.h"

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/smtlib/detail/sorts.h"

namespace hone::detail::smtlib {
namespace {

std::optional<Number> natural(std::string_view digits, int base) {
  return digits.find_first_of("-./") == std::string_view::npos ? Number::parse(digits, base) : std::nullopt;
}

std::optional<Float> special_float(std::string_view name, Sort format) {
  if (name == "NaN") return Float::nan(format);
  if (name == "+oo" || name == "-oo") return Float::infinity(format, name[0] == '-');
  if (name == "+zero" || name == "-zero") return Float::zero(format, name[0] == '-');
  return std::nullopt;
}

}  // namespace

Term read_literal(Context& ctx, const Source& source, const SExpr& literal) {
  const std::string_view text = literal.text;
  if (text.starts_with("#b") || text.starts_with("#x")) {
    const unsigned digit_bits = text[1] == 'b' ? 1 : 4;
    const Sort sort = Sort::bit_vector((text.size() - 2) * digit_bits);
    if (const auto value = natural(text.substr(2), text[1] == 'b' ? 2 : 16))
      return ctx.constant(sort, *value);
  } else if (const auto value = natural(text, 10)) {
    return ctx.integer(*value);
  } else if (const auto decimal = Number::parse(text); decimal && text.find('.') != std::string_view::npos) {
    return ctx.real(*decimal);
  }
  throw source.error(literal.offset, "malformed number " + in_quotes(text));
}

Term read_indexed_literal(Context& ctx, const Source& source, const SExpr& literal) {
  if (literal.size == 3 && literal[1].text.starts_with("bv")) {
    if (const auto value = natural(literal[1].text.substr(2), 10))
      return ctx.bit_vector(read_index(source, literal[2]), *value);
  }
  if (literal.size == 4 && literal[1].is_symbol()) {
    const std::uint32_t exponent_bits = read_index(source, literal[2]);
    const Sort format = Sort::floating(exponent_bits, read_index(source, literal[3]));
    if (const auto value = special_float(literal[1].text, format)) return ctx.constant(format, value->bits());
  }
  throw source.error(literal.offset, "expected a constant such as (_ bv5 8) or (_ NaN 8 24)");
}

}  // namespace hone::detail::smtlib
