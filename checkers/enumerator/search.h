#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "hone/checkers/enumerator/values.h"

/// Searches for a value that breaks an obligation. Finding none proves nothing. This header needs no library.
namespace hone::witness {

/// How many combinations of several inputs are tried, unless the caller says otherwise.
inline constexpr std::size_t kDefaultBound = 4096;

/// Passes at most `bound` tuples of places below `sizes` to `stops`, until that returns true. Tuples with a
/// smaller sum come first, so that the bound starves no input. Returns the one at which it stopped.
template <std::predicate<std::span<const std::size_t>> Stops>
std::optional<std::vector<std::size_t>> find_combination(std::span<const std::size_t> sizes,
                                                         std::size_t bound, Stops stops) {
  if (std::ranges::count(sizes, 0) > 0) return std::nullopt;
  std::vector<std::size_t> places(sizes.size());
  // Spreads `sum` over the places from `first` on, as far back as it goes. False if they cannot hold it.
  const auto spread = [&](std::size_t first, std::size_t sum) {
    for (std::size_t i = sizes.size(); i-- > first; sum -= places[i]) places[i] = std::min(sum, sizes[i] - 1);
    return sum == 0;
  };
  const auto advance = [&] {
    std::size_t behind = 0;
    for (std::size_t i = sizes.size(); i-- > 0; behind += places[i]) {
      if (behind == 0 || places[i] + 1 == sizes[i]) continue;
      ++places[i];
      return spread(i + 1, behind - 1);
    }
    return spread(0, behind + 1);
  };
  for (std::size_t tried = 0; tried < bound; ++tried) {
    if (stops(std::span<const std::size_t>(places))) return places;
    if (!advance()) break;
  }
  return std::nullopt;
}

/// The first of the candidates for which `holds` is false.
template <class T, std::predicate<const T&> Holds>
std::optional<Candidate<T>> first_witness(const Candidates<T>& among, Holds holds) {
  const auto found = std::ranges::find_if_not(among, holds, &Candidate<T>::value);
  return found == among.end() ? std::nullopt : std::optional(*found);
}

/// Among the value classes of a type: `first_witness<int>([](int divisor) { return divisor != 0; })`.
template <class T, std::predicate<const T&> Holds>
std::optional<Candidate<T>> first_witness(Holds holds) {
  return first_witness(value_classes<T>(), std::move(holds));
}

/// In a range, with the critical values of the obligation's `constants`.
template <class T, std::predicate<const T&> Holds>
std::optional<Candidate<T>> first_witness(const Range<T>& range, Holds holds,
                                          const std::vector<T>& constants = {}) {
  return first_witness(candidates(range, value_classes<T>(), constants), std::move(holds));
}

/// For several inputs, of which it tries at most `bound` combinations.
template <class... Ts, std::predicate<const Ts&...> Holds>
std::optional<std::tuple<Candidate<Ts>...>> first_witness(const std::tuple<Candidates<Ts>...>& among,
                                                          Holds holds, std::size_t bound = kDefaultBound) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) -> std::optional<std::tuple<Candidate<Ts>...>> {
    const std::array<std::size_t, sizeof...(Ts)> sizes{std::get<I>(among).size()...};
    const auto found = find_combination(sizes, bound, [&](std::span<const std::size_t> places) {
      return !std::invoke(holds, std::get<I>(among)[places[I]].value...);
    });
    if (!found) return std::nullopt;
    return std::tuple(std::get<I>(among)[(*found)[I]]...);
  }(std::index_sequence_for<Ts...>());
}

}  // namespace hone::witness
