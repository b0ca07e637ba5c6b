#pragma once

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>

/// The families of types that the harness can make, compare and print.
namespace hone::property::detail {

template <class T, template <class...> class Template>
inline constexpr bool kIsInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsInstance<Template<Arguments...>, Template> = true;

template <class T>
concept Character = std::same_as<T, char> || std::same_as<T, wchar_t> || std::same_as<T, char8_t> ||
                    std::same_as<T, char16_t> || std::same_as<T, char32_t>;

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

template <class T>
concept Number = Integer<T> || std::floating_point<T>;

template <class T>
using Element = std::ranges::range_value_t<const T>;

/// Not a type that is its own element, as a path is: looking into that would never end.
template <class T>
concept Collection = std::ranges::forward_range<const T> && !std::same_as<Element<T>, T>;

template <class T>
concept Associative = Collection<T> && requires { typename T::key_type; };

template <class T>
concept Text = Collection<T> && Character<Element<T>> && requires { typename T::traits_type; };

template <class T>
concept Tuple = kIsInstance<T, std::tuple> || kIsInstance<T, std::pair>;

template <class T>
concept Optional = kIsInstance<T, std::optional>;

template <class T>
concept Variant = kIsInstance<T, std::variant>;

}  // namespace hone::property::detail
