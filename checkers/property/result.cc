#include "hone/checkers/property/result.h"

#include <array>

namespace hone::property {

std::string_view name(Kind kind) {
  // clang-format off
  constexpr auto names = std::to_array<std::string_view>({
      "permutation", "subset", "length preserving", "length equals", "distinct output", "output predicate",
      "non-empty preserving", "concatenation preserving", "chunk maximum length", "non-negative", "range bound",
      "idempotent", "involution", "round trip", "total", "no crash", "terminates"});
  // clang-format on
  static_assert(names.size() == static_cast<std::size_t>(Kind::Terminates) + 1);
  return names.at(static_cast<std::size_t>(kind));
}

std::string detail::abridged(const std::string& text) {
  constexpr std::size_t limit = 400;
  if (text.size() <= limit) return text;
  return text.substr(0, limit) + "... (" + std::to_string(text.size() - limit) + " more characters)";
}

}  // namespace hone::property
