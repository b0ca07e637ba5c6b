#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

/// The few values of a type or a range at which programs tend to go wrong. This header needs no library.
namespace hone::witness {

enum class ValueClass : std::uint8_t {
  // clang-format off
  Min, NearMin, NearMax, Max, Nominal,
  False, True, Zero, One, MinusOne, SignBit,
  NegativeZero, Subnormal, NegativeSubnormal, SmallestNormal, Infinity, NegativeInfinity, NaN,
  Nul, Space, Newline, Digit, Letter, Quote, Backslash, Delete, NonAscii,
  Empty, Blank, OneCharacter, EmbeddedNul, Long,
  Constant, BelowConstant, AboveConstant, Literal,
  // clang-format on
};

/// Such as `NEAR_MAX`.
constexpr std::string_view name(ValueClass value_class) {
  // clang-format off
  constexpr auto names = std::to_array<std::string_view>({
      "MIN", "NEAR_MIN", "NEAR_MAX", "MAX", "NOMINAL",
      "FALSE", "TRUE", "ZERO", "ONE", "MINUS_ONE", "SIGN_BIT",
      "NEGATIVE_ZERO", "SUBNORMAL", "NEGATIVE_SUBNORMAL", "SMALLEST_NORMAL", "INFINITY", "NEGATIVE_INFINITY", "NAN",
      "NUL", "SPACE", "NEWLINE", "DIGIT", "LETTER", "QUOTE", "BACKSLASH", "DELETE", "NON_ASCII",
      "EMPTY", "BLANK", "ONE_CHARACTER", "EMBEDDED_NUL", "LONG",
      "CONSTANT", "BELOW_CONSTANT", "ABOVE_CONSTANT", "LITERAL"});
  // clang-format on
  static_assert(names.size() == static_cast<std::size_t>(ValueClass::Literal) + 1);
  return names.at(static_cast<std::size_t>(value_class));
}

template <class T>
struct Candidate {
  ValueClass value_class;
  T value;
  bool operator==(const Candidate&) const = default;
};

/// In the order in which they are tried. No value appears twice; it keeps its first class.
template <class T>
using Candidates = std::vector<Candidate<T>>;

/// Both ends belong to it. It is empty if `lo > hi`. `T` is a built-in number, or an exact integer type.
template <class T>
struct Range {
  T lo;
  T hi;
  bool contains(const T& value) const { return lo <= value && value <= hi; }
  bool operator==(const Range&) const = default;
};
template <class T>
Range(T, T) -> Range<T>;

namespace detail {

template <class T>
void add(Candidates<T>& to, ValueClass value_class, const T& value) {
  const auto is_same = [&](const Candidate<T>& other) {
    if constexpr (std::floating_point<T>) {
      return other.value == value && std::signbit(other.value) == std::signbit(value);
    } else {
      return other.value == value;
    }
  };
  if (std::ranges::none_of(to, is_same)) to.push_back({value_class, value});
}

/// The next value from `from` towards `to`, which stays there rather than pass it.
template <class T>
T towards(const T& from, const T& to) {
  if constexpr (std::floating_point<T>) {
    return std::nextafter(from, to);
  } else {
    if (from == to) return from;
    return from < to ? std::min(static_cast<T>(from + 1), to) : std::max(static_cast<T>(from - 1), to);
  }
}

template <class T>
concept Character = std::same_as<T, char> || std::same_as<T, wchar_t> || std::same_as<T, char8_t> ||
                    std::same_as<T, char16_t> || std::same_as<T, char32_t>;

template <class T>
concept Text = std::same_as<T, std::basic_string<typename T::value_type>>;

}  // namespace detail

/// MIN, NEAR_MIN, NEAR_MAX and MAX. None lies outside the range.
template <class T>
Candidates<T> edges(const Range<T>& range) {
  Candidates<T> found;
  if (!range.contains(range.lo)) return found;
  detail::add(found, ValueClass::Min, range.lo);
  detail::add(found, ValueClass::NearMin, detail::towards(range.lo, range.hi));
  detail::add(found, ValueClass::NearMax, detail::towards(range.hi, range.lo));
  detail::add(found, ValueClass::Max, range.hi);
  return found;
}

/// For generating tests: the edges, and then NOMINAL, the midpoint rounded down, unless it is one of them.
template <class T>
Candidates<T> test_values(const Range<T>& range) {
  Candidates<T> found = edges(range);
  if (found.size() < 4) return found;
  if constexpr (std::floating_point<T>) {
    const T middle = std::midpoint(range.lo, range.hi);
    detail::add(found, ValueClass::Nominal, std::isnan(middle) ? T{0} : middle);
  } else if constexpr (requires { range.lo.div(2); }) {
    detail::add(found, ValueClass::Nominal, (range.lo + range.hi).div(2));
  } else {
    // Shifts round down, and halves cannot overflow.
    detail::add(found, ValueClass::Nominal,
                static_cast<T>((range.lo >> 1) + (range.hi >> 1) + (range.lo & range.hi & 1)));
  }
  return found;
}

/// ZERO, ONE and MINUS_ONE where the range has them, and its edges. For an unsigned type also SIGN_BIT.
template <class T>
Candidates<T> integer_classes(const Range<T>& type) {
  const bool is_signed = type.lo < T{0};
  Candidates<T> found;
  detail::add(found, ValueClass::Zero, T{0});
  if (T{0} < type.hi) detail::add(found, ValueClass::One, T{1});
  if (is_signed) detail::add(found, ValueClass::MinusOne, detail::towards(T{0}, type.lo));
  for (const auto& [value_class, value] : edges(type)) detail::add(found, value_class, value);
  if (!is_signed) detail::add(found, ValueClass::SignBit, static_cast<T>(((type.hi - 1) / 2) + 1));
  return found;
}

/// The value classes of a built-in type or a string, plain ones first.
template <class T>
Candidates<T> value_classes() {
  using enum ValueClass;
  using Limits = std::numeric_limits<T>;
  if constexpr (std::same_as<T, bool>) {
    return {{False, false}, {True, true}};
  } else if constexpr (detail::Character<T>) {
    Candidates<T> found{{Nul, '\0'},       {Letter, 'a'},    {Digit, '0'},
                        {Space, ' '},      {Newline, '\n'},  {Quote, '"'},
                        {Backslash, '\\'}, {Delete, '\x7f'}, {NonAscii, static_cast<T>(0xe9)}};
    detail::add(found, Min, Limits::min());
    detail::add(found, Max, Limits::max());
    return found;
  } else if constexpr (std::floating_point<T>) {
    return {{Zero, 0},
            {NegativeZero, -T{0}},
            {One, 1},
            {MinusOne, -1},
            {Subnormal, Limits::denorm_min()},
            {NegativeSubnormal, -Limits::denorm_min()},
            {SmallestNormal, Limits::min()},
            {Min, Limits::lowest()},
            {Max, Limits::max()},
            {Infinity, Limits::infinity()},
            {NegativeInfinity, -Limits::infinity()},
            {NaN, Limits::quiet_NaN()}};
  } else if constexpr (Limits::is_integer) {
    return integer_classes(Range<T>{Limits::min(), Limits::max()});
  } else {
    static_assert(detail::Text<T>, "value classes exist for Booleans, numbers, characters and strings");
    using C = typename T::value_type;
    constexpr std::size_t long_size = 1000;
    const T accented =
        sizeof(C) == 1 ? T{static_cast<C>(0xc3), static_cast<C>(0xa9)} : T{static_cast<C>(0xe9)};
    return {{Empty, {}},
            {OneCharacter, {'a'}},
            {Blank, {' '}},
            {Digit, {'0'}},
            {Newline, {'a', '\n', 'b'}},
            {Quote, {'"', '\''}},
            {Backslash, {'\\'}},
            {EmbeddedNul, {'a', '\0', 'b'}},
            {NonAscii, accented},
            {Long, T(long_size, 'a')}};
  }
}

/// The constants of an obligation and their neighbours, as far as the range has them.
template <class T>
Candidates<T> critical_values(const std::vector<T>& constants, const Range<T>& range) {
  Candidates<T> found;
  for (const T& constant : constants) {
    if (!range.contains(constant)) continue;
    detail::add(found, ValueClass::Constant, constant);
    detail::add(found, ValueClass::BelowConstant, detail::towards(constant, range.lo));
    detail::add(found, ValueClass::AboveConstant, detail::towards(constant, range.hi));
  }
  return found;
}

/// All that a search tries in a range: its edges, those `classes` that it has, and the critical values.
template <class T>
Candidates<T> candidates(const Range<T>& range, const Candidates<T>& classes,
                         const std::vector<T>& constants = {}) {
  Candidates<T> found = edges(range);
  for (const auto& [value_class, value] : classes) {
    if (range.contains(value)) detail::add(found, value_class, value);
  }
  for (const auto& [value_class, value] : critical_values(constants, range))
    detail::add(found, value_class, value);
  return found;
}

}  // namespace hone::witness
