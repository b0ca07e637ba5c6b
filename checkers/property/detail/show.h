#pragma once

#include <sstream>
#include <string>

#include "hone/checkers/property/detail/shapes.h"

/// Values as text, close enough to C++ to be pasted into a test.
namespace hone::property::detail {

/// The shortest text that reads back as the same number.
std::string show_float(float value);
std::string show_float(double value);
std::string show_float(long double value);

std::string show_text(const std::u32string& units, char quote);

/// Inside a handler: the exception's message, or else that it has none.
std::string show_exception();

template <Character C>
char32_t code_unit(C character) {
  return static_cast<std::make_unsigned_t<C>>(character);
}

template <class T>
std::string show(const T& value);

template <class T>
std::string show_parts(const T& value) {
  std::string text = "{";
  [[maybe_unused]] const auto add = [&](const auto& part) {
    text += (text.size() == 1 ? "" : ", ") + show(part);
  };
  if constexpr (Tuple<T>) {
    std::apply([&](const auto&... parts) { (add(parts), ...); }, value);
  } else {
    for (const Element<T>& item : value) add(item);
  }
  return text + "}";
}

template <class T>
std::string show(const T& value) {
  if constexpr (std::same_as<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (Character<T>) {
    return show_text({code_unit(value)}, '\'');
  } else if constexpr (Integer<T>) {
    return std::to_string(value);
  } else if constexpr (std::floating_point<T>) {
    return show_float(value);
  } else if constexpr (Text<T>) {
    std::u32string units;
    for (const auto character : value) units.push_back(code_unit(character));
    return show_text(units, '"');
  } else if constexpr (Optional<T>) {
    return value ? show(*value) : "std::nullopt";
  } else if constexpr (Variant<T>) {
    return std::visit([](const auto& alternative) { return show(alternative); }, value);
  } else if constexpr (std::is_pointer_v<T>) {
    // A stream would read on through a pointer to characters, and an address differs between runs.
    return value == nullptr ? "nullptr" : "<pointer>";
  } else if constexpr (requires(std::ostream& out) { out << value; }) {
    std::ostringstream out;
    out << value;
    return out.str();
  } else if constexpr (Collection<T> || Tuple<T>) {
    return show_parts(value);
  } else if constexpr (std::is_enum_v<T>) {
    return std::to_string(+static_cast<std::underlying_type_t<T>>(value));
  } else {
    return std::is_empty_v<T> ? "{}" : "<no operator<<>";
  }
}

/// A printer or a lazy range that throws must not cost the report.
template <class T>
std::string show_guarded(const T& value) {
  try {
    return show(value);
  } catch (...) {
    return "<printing threw " + show_exception() + ">";
  }
}

}  // namespace hone::property::detail
