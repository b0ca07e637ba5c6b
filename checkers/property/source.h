#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <stdexcept>
#include <vector>

#include "hone/checkers/property/detail/draws.h"
#include "hone/checkers/property/detail/shapes.h"

namespace hone::property {

class Source;

/// How to make a `T`. For a type of your own, specialise it with `static T make(Source&)`.
template <class T>
struct Arbitrary {};

template <class T>
concept HasArbitrary = requires(Source& source) {
  { Arbitrary<T>::make(source) } -> std::convertible_to<T>;
};

/// Its result should depend on nothing but its draws; then it replays and shrinks.
template <class G, class T>
concept Generator = std::invocable<G&, Source&> && std::convertible_to<std::invoke_result_t<G&, Source&>, T>;

namespace detail {

template <class T>
using Widest = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;

struct SourceAccess;

}  // namespace detail

/// What a generator draws from. Each draw gives its edge values first, and shrinks within its own bounds.
/// A draw that has no value to give throws `std::invalid_argument`.
class Source {
 public:
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  template <HasArbitrary T>
  T any() {
    return Arbitrary<T>::make(*this);
  }

  /// Both ends included. It shrinks towards 0.
  template <class T>
    requires detail::Integer<T> || std::same_as<T, float> || std::same_as<T, double>
  T between(T lo, T hi) {
    const bool has_values = lo <= hi;
    if (!has_values) throw std::invalid_argument("between: the range is empty");
    if constexpr (std::floating_point<T>) {
      return detail::draw_float(choices_, lo, hi);
    } else {
      return static_cast<T>(
          detail::draw_integer(choices_, detail::Widest<T>{lo}, detail::Widest<T>{hi}, false));
    }
  }

  /// It shrinks towards the first.
  template <detail::Collection Values>
  detail::Element<Values> one_of(const Values& values) {
    const auto count = static_cast<std::size_t>(std::ranges::distance(values));
    if (count == 0) throw std::invalid_argument("one_of: there are no values");
    return *std::ranges::next(std::ranges::begin(values), detail::draw_index(choices_, count));
  }
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return one_of<std::initializer_list<T>>(values);
  }

  /// From `min` to `max` elements, each made by `element(source)`.
  template <std::invocable<Source&> G>
  auto vector_of(std::size_t min, std::size_t max, G element) {
    if (min > max) throw std::invalid_argument("vector_of: the least length exceeds the greatest");
    std::vector<std::remove_cvref_t<std::invoke_result_t<G&, Source&>>> elements;
    const std::size_t length = choices_.propose_length(min, max);
    elements.reserve(length);
    while (choices_.begin_element(elements.size(), min, max, length)) {
      elements.push_back(std::invoke(element, *this));
      choices_.end_element();
    }
    return elements;
  }

 private:
  friend detail::SourceAccess;
  explicit Source(detail::Choices& choices) : choices_(choices) {}

  detail::Choices& choices_;
};

struct detail::SourceAccess {
  static Source over(Choices& choices) { return Source(choices); }
  static Choices& choices(Source& source) { return source.choices_; }
};

}  // namespace hone::property
