#include "hone/formalisms/sysml/spelling.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "hone/formalisms/detail/one_line.h"
#include "hone/formalisms/sysml/detail/grammar.h"

namespace hone::sysml::detail {
namespace {

Number power_of_ten(int exponent) {
  const std::string digits = "1" + std::string(static_cast<std::size_t>(std::abs(exponent)), '0');
  const Number power = Number::parse(digits).value_or(1);
  return exponent < 0 ? 1 / power : power;
}

/// How often `factor` divides `number`, which is left without it.
int strip(Number& number, int factor) {
  int count = 0;
  for (; number.mod(factor) == 0; ++count) number = number.div(factor);
  return count;
}

}  // namespace

std::string_view declared_name(const Element& element) {
  if (!element.name.empty()) return element.name;
  if (!element.short_name.empty() || element.redefines.empty()) return element.short_name;
  return element.redefines[0].segments.back();
}

std::string_view name_of(const Element& element) {
  const std::string_view declared = declared_name(element);
  if (!declared.empty() || element.references.empty() || element.role == Element::Role::Satisfy)
    return declared;
  return element.references[0].segments.back();
}

std::string as_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return absl::ascii_isalnum(c) || c == '_'; };
  if (!name.empty() && !absl::ascii_isdigit(static_cast<unsigned char>(name[0])) &&
      std::ranges::all_of(name, is_plain) &&
      !parsing::grammar(parsing::Language::SysML).lexicon().fixed.contains(name))
    return std::string(name);
  return "'" + absl::StrReplaceAll(std::string(name), {{"\\", "\\\\"}, {"'", "\\'"}, {"\n", "\\n"}}) + "'";
}

std::string qualified_name(const Element& element) {
  if (element.owner == nullptr) return element.span.source->name();
  const std::string own =
      name_of(element).empty() ? absl::StrCat("@", element.span.position().line) : as_name(name_of(element));
  return element.owner->owner == nullptr ? own : qualified_name(*element.owner) + "::" + own;
}

std::vector<std::string> segments_of(std::string_view name) {
  std::vector<std::string> segments(1);
  bool in_quotes = false;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '\'') {
      in_quotes = !in_quotes;
    } else if (in_quotes && name[i] == '\\' && i + 1 < name.size()) {
      segments.back() += name[++i] == 'n' ? '\n' : name[i];
    } else if (!in_quotes && (name[i] == '.' || name.substr(i).starts_with("::"))) {
      if (name[i] == ':') ++i;
      segments.emplace_back();
    } else {
      segments.back() += name[i];
    }
  }
  return segments;
}

std::string place(const Span& span) {
  const Position at = span.position();
  return absl::StrCat(span.source->name(), ":", at.line, ":", at.column);
}

std::string text_of(const Span& span) { return hone::detail::on_one_line(span.text()); }

std::optional<Number> number_from(std::string_view literal) {
  constexpr int largest_exponent = 5000;
  const std::size_t mark = std::min(literal.find_first_of("eE"), literal.size());
  int exponent = 0;
  if (mark < literal.size() && (!absl::SimpleAtoi(std::string(literal.substr(mark + 1)), &exponent) ||
                                exponent > largest_exponent || exponent < -largest_exponent))
    return std::nullopt;
  std::string digits(literal.substr(0, mark));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    exponent -= static_cast<int>(digits.size() - point - 1);
    digits.erase(point, 1);
  }
  if (digits.starts_with('+')) digits.erase(0, 1);
  const std::optional<Number> whole = Number::parse(digits);
  return whole ? std::optional(*whole * power_of_ten(exponent)) : std::nullopt;
}

std::string decimal(const Number& number) {
  Number rest = number.denominator();
  const int twos = strip(rest, 2);
  const int places = std::max(twos, strip(rest, 5));
  if (rest != 1 || places == 0) return number.to_string();
  std::string digits = (number.abs() * power_of_ten(places)).to_string();
  const auto after_point = static_cast<std::size_t>(places);
  digits.insert(0, after_point + 1 - std::min(digits.size(), after_point + 1), '0');
  digits.insert(digits.size() - after_point, ".");
  return number.sign() < 0 ? "-" + digits : digits;
}

}  // namespace hone::sysml::detail
