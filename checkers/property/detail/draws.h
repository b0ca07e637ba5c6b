#pragma once

#include <cstdint>
#include <string>

#include "hone/checkers/property/detail/choices.h"

/// Built-in values from choices. Each is encoded so that lowering a choice makes the value simpler.
namespace hone::property::detail {

/// A range that is a whole type takes that type's value classes as its edges.
std::int64_t draw_integer(Choices& choices, std::int64_t lo, std::int64_t hi, bool whole_type);
std::uint64_t draw_integer(Choices& choices, std::uint64_t lo, std::uint64_t hi, bool whole_type);

/// Below `count`, each as likely as any other.
std::size_t draw_index(Choices& choices, std::size_t count);

/// For `float`, `double` and `long double`.
template <class T>
T draw_float(Choices& choices);
/// For `float` and `double`.
template <class T>
T draw_float(Choices& choices, T lo, T hi);

/// Code units of `bytes` bytes. They are unsigned, so that the sign of `char` does not change the inputs.
char32_t draw_character(Choices& choices, std::size_t bytes);
std::u32string draw_text(Choices& choices, std::size_t bytes);

}  // namespace hone::property::detail
