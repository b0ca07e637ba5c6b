#include "hone/checkers/property/detail/show.h"

#include <array>
#include <charconv>
#include <cmath>
#include <exception>

namespace hone::property::detail {
namespace {

template <class T, class... Base>
std::string digits_of(T value, Base... base) {
  std::array<char, 64> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, base...).ptr};
}

template <class T>
std::string float_text(T value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  const std::string text = digits_of(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string padded(char32_t unit, int base, std::size_t width) {
  const std::string digits = digits_of(std::uint32_t{unit}, base);
  return std::string(width - digits.size(), '0') + digits;
}

std::string escaped(char32_t unit, char quote) {
  if (unit == U'\n') return "\\n";
  if (unit == U'\t') return "\\t";
  if (unit == U'\\' || unit == code_unit(quote)) return {'\\', static_cast<char>(unit)};
  if (U' ' <= unit && unit <= U'~') return {static_cast<char>(unit)};
  // Unlike \x, these have a fixed width, so they cannot swallow the next character.
  return unit <= 0xff ? "\\" + padded(unit, 8, 3) : "\\U" + padded(unit, 16, 8);
}

}  // namespace

std::string show_float(float value) { return float_text(value); }
std::string show_float(double value) { return float_text(value); }
std::string show_float(long double value) { return float_text(value); }

std::string show_text(const std::u32string& units, char quote) {
  std::string text{quote};
  for (const char32_t unit : units) text += escaped(unit, quote);
  return text + quote;
}

std::string show_exception() {
  try {
    throw;
  } catch (const std::exception& error) {
    return '"' + std::string(error.what()) + '"';
  } catch (...) {
    return "something that is no std::exception";
  }
}

}  // namespace hone::property::detail
