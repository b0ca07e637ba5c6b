#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "hone/checkers/property/detail/shapes.h"

/// Comparisons that need only `==`, and that neither NaN nor a mix of signs can mislead.
namespace hone::property::detail {

template <class A, class B>
concept HasEquals = requires(const A& a, const B& b) {
  { a == b } -> std::convertible_to<bool>;
};

template <class A, class B>
concept LikeTuples = Tuple<A> && Tuple<B> && std::tuple_size_v<A> == std::tuple_size_v<B>;

template <std::size_t Place, class T>
using Part = std::remove_cvref_t<std::tuple_element_t<Place, T>>;

/// The standard containers declare `==` whatever they hold, so this looks at the parts. With `Natively`, each
/// level must have `==` too; without, a vector compares with a list.
template <class A, class B, bool Natively>
constexpr bool can_compare() {
  if constexpr (Natively && !HasEquals<A, B>) {
    return false;
  } else if constexpr (Collection<A> && Collection<B>) {
    return can_compare<Element<A>, Element<B>, Natively>();
  } else if constexpr (LikeTuples<A, B>) {
    return []<std::size_t... Places>(std::index_sequence<Places...>) {
      return (can_compare<Part<Places, A>, Part<Places, B>, Natively>() && ...);
    }(std::make_index_sequence<std::tuple_size_v<A>>{});
  } else if constexpr (Optional<A> && Optional<B>) {
    return can_compare<typename A::value_type, typename B::value_type, true>();
  } else if constexpr (Variant<A> && std::same_as<A, B>) {
    return []<class... Ts>(std::variant<Ts...>*) {
      return (can_compare<Ts, Ts, true>() && ...);
    }(static_cast<A*>(nullptr));
  } else {
    return HasEquals<A, B>;
  }
}

template <class A, class B>
concept Comparable = can_compare<A, B, false>();

template <class A, class B>
concept NativelyComparable = can_compare<A, B, true>();

/// A record holds a NaN if it differs from itself. For one without `==`, the answer is `if_opaque`.
template <class T>
bool holds_nan(const T& value, bool if_opaque) {
  if constexpr (NativelyComparable<T, T>) {
    const T& itself = value;
    return !(value == itself);
  } else if constexpr (Collection<T>) {
    return std::ranges::any_of(value, [&](const Element<T>& item) { return holds_nan(item, if_opaque); });
  } else if constexpr (Tuple<T>) {
    return std::apply([&](const auto&... parts) { return (holds_nan(parts, if_opaque) || ...); }, value);
  } else {
    return if_opaque;
  }
}

/// False if either is NaN.
template <Number A, Number B>
bool at_most(A a, B b) {
  if constexpr (Integer<A> && Integer<B>) {
    return std::cmp_less_equal(+a, +b);
  } else {
    return static_cast<long double>(a) <= static_cast<long double>(b);
  }
}

template <Collection T>
std::size_t length_of(const T& items) {
  return static_cast<std::size_t>(std::ranges::distance(items));
}

template <Collection Some, Collection All>
bool is_submultiset(const Some& some, const All& all);

template <class A, class B>
bool same(const A& a, const B& b);

template <class A, class B>
bool same_parts(const A& a, const B& b) {
  if constexpr (Collection<A> && Collection<B> && (Associative<A> || Associative<B>)) {
    return length_of(a) == length_of(b) && is_submultiset(a, b);
  } else if constexpr (Collection<A> && Collection<B>) {
    return std::ranges::equal(a, b, [](const Element<A>& x, const Element<B>& y) { return same(x, y); });
  } else if constexpr (LikeTuples<A, B>) {
    return [&]<std::size_t... Places>(std::index_sequence<Places...>) {
      return (same(std::get<Places>(a), std::get<Places>(b)) && ...);
    }(std::make_index_sequence<std::tuple_size_v<A>>{});
  } else if constexpr (Optional<A> && Optional<B>) {
    return a.has_value() && b.has_value() && same(*a, *b);
  } else {
    // Both hold a NaN, and nothing more can be learnt, so they get the benefit of the doubt.
    return true;
  }
}

/// Equality under which a NaN equals a NaN, so that every value is the same as its copy.
template <class A, class B>
bool same(const A& a, const B& b) {
  if constexpr (Number<A> && Number<B> && !std::same_as<A, B>) {
    return (at_most(a, b) && at_most(b, a)) || (holds_nan(a, false) && holds_nan(b, false));
  } else if constexpr (NativelyComparable<A, B>) {
    return a == b || (holds_nan(a, false) && holds_nan(b, false) && same_parts(a, b));
  } else {
    return same_parts(a, b);
  }
}

/// Elements whose order is known to agree with `==`. Sorting them avoids a quadratic search.
template <class T>
concept Sortable = Integer<T> || std::same_as<T, std::string>;

template <Collection T>
std::vector<Element<T>> sorted_copy(const T& items) {
  std::vector<Element<T>> copy;
  for (const Element<T>& item : items) copy.push_back(item);
  std::sort(copy.begin(), copy.end());  // NOLINT(modernize-use-ranges): this compiles faster.
  return copy;
}

template <Collection Some, Collection All>
bool is_submultiset(const Some& some, const All& all) {
  if constexpr (std::same_as<Element<Some>, Element<All>> && Sortable<Element<All>>) {
    return std::ranges::includes(sorted_copy(all), sorted_copy(some));
  } else {
    std::vector<std::ranges::iterator_t<const All>> unmatched;
    for (auto place = std::ranges::begin(all); place != std::ranges::end(all); ++place)
      unmatched.push_back(place);
    for (const Element<Some>& item : some) {
      const auto match = std::ranges::find_if(
          unmatched, [&](const auto& place) { return same<Element<Some>, Element<All>>(item, *place); });
      if (match == unmatched.end()) return false;
      *match = unmatched.back();
      unmatched.pop_back();
    }
    return true;
  }
}

/// A NaN is no repeat of another: code that drops repeats by `==` keeps both.
template <Collection T>
bool has_repeat(const T& items) {
  using Item = Element<T>;
  if constexpr (Sortable<Item>) {
    const std::vector<Item> sorted = sorted_copy(items);
    return std::ranges::adjacent_find(sorted) != sorted.end();
  } else {
    for (auto later = std::ranges::begin(items); later != std::ranges::end(items); ++later) {
      if (holds_nan<Item>(*later, false)) continue;
      for (auto earlier = std::ranges::begin(items); earlier != later; ++earlier) {
        if (same<Item, Item>(*earlier, *later)) return true;
      }
    }
    return false;
  }
}

}  // namespace hone::property::detail
