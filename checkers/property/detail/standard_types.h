#pragma once

#include <array>
#include <iterator>
#include <limits>
#include <utility>

#include "hone/checkers/property/detail/compare.h"
#include "hone/checkers/property/source.h"

/// `Arbitrary` for the built-in types and those of the standard library.
namespace hone::property {
namespace detail {

/// The element of a container as it can be drawn: that of a map has a constant key.
template <class T>
struct Drawn {
  using Type = T;
};
template <class Key, class Value>
struct Drawn<std::pair<const Key, Value>> {
  using Type = std::pair<Key, Value>;
};

/// The allocator tells a container from a view, which would dangle.
template <class T>
concept Container = Collection<T> && !Text<T> && std::constructible_from<T, Element<T>*, Element<T>*> &&
                    requires { typename T::allocator_type; };

template <class T>
T draw_any(Source& source) {
  return source.any<T>();
}

}  // namespace detail

template <>
struct Arbitrary<bool> {
  static bool make(Source& source) { return source.one_of({false, true}); }
};

template <detail::Number T>
struct Arbitrary<T> {
  static T make(Source& source) {
    detail::Choices& choices = detail::SourceAccess::choices(source);
    if constexpr (std::floating_point<T>) {
      return detail::draw_float<T>(choices);
    } else if constexpr (detail::Character<T>) {
      return static_cast<T>(detail::draw_character(choices, sizeof(T)));
    } else {
      using Limits = std::numeric_limits<T>;
      using Wide = detail::Widest<T>;
      return static_cast<T>(detail::draw_integer(choices, Wide{Limits::min()}, Wide{Limits::max()}, true));
    }
  }
};

template <detail::Character C, class Traits, class Allocator>
struct Arbitrary<std::basic_string<C, Traits, Allocator>> {
  static std::basic_string<C, Traits, Allocator> make(Source& source) {
    const std::u32string text = detail::draw_text(detail::SourceAccess::choices(source), sizeof(C));
    return {text.begin(), text.end()};
  }
};

template <detail::Container T>
  requires HasArbitrary<typename detail::Drawn<detail::Element<T>>::Type>
struct Arbitrary<T> {
  static T make(Source& source) {
    using Item = typename detail::Drawn<detail::Element<T>>::Type;
    auto items = source.vector_of(0, std::numeric_limits<std::size_t>::max(), detail::draw_any<Item>);
    // A NaN as a key would break the container's own order.
    if constexpr (requires { typename T::mapped_type; }) {
      std::erase_if(items, [](const Item& item) { return detail::holds_nan(item.first, false); });
    } else if constexpr (detail::Associative<T>) {
      std::erase_if(items, [](const Item& item) { return detail::holds_nan(item, false); });
    }
    if constexpr (std::same_as<T, std::vector<Item>>) {
      return items;
    } else {
      return T(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
    }
  }
};

// Below, braces fix the order of the draws, which a call would leave to the compiler.

template <HasArbitrary T, std::size_t Size>
struct Arbitrary<std::array<T, Size>> {
  static std::array<T, Size> make(Source& source) {
    return [&]<std::size_t... Places>(std::index_sequence<Places...>) {
      return std::array<T, Size>{(static_cast<void>(Places), source.any<T>())...};
    }(std::make_index_sequence<Size>{});
  }
};

template <HasArbitrary First, HasArbitrary Second>
struct Arbitrary<std::pair<First, Second>> {
  static std::pair<First, Second> make(Source& source) { return {source.any<First>(), source.any<Second>()}; }
};

template <HasArbitrary... Parts>
struct Arbitrary<std::tuple<Parts...>> {
  static std::tuple<Parts...> make([[maybe_unused]] Source& source) { return {source.any<Parts>()...}; }
};

template <HasArbitrary T>
struct Arbitrary<std::optional<T>> {
  static std::optional<T> make(Source& source) {
    auto items = source.vector_of(0, 1, detail::draw_any<T>);
    if (items.empty()) return std::nullopt;
    return std::optional<T>(std::in_place, std::move(items.front()));
  }
};

template <>
struct Arbitrary<std::monostate> {
  static std::monostate make(Source& /*source*/) { return {}; }
};

template <HasArbitrary... Alternatives>
struct Arbitrary<std::variant<Alternatives...>> {
  using Value = std::variant<Alternatives...>;

  static Value make(Source& source) {
    return [&]<std::size_t... Places>(std::index_sequence<Places...>) {
      return source.one_of<Value (*)(Source&)>({&make_alternative<Places>...})(source);
    }(std::index_sequence_for<Alternatives...>{});
  }

 private:
  template <std::size_t Place>
  static Value make_alternative(Source& source) {
    return Value(std::in_place_index<Place>, source.any<std::variant_alternative_t<Place, Value>>());
  }
};

}  // namespace hone::property
