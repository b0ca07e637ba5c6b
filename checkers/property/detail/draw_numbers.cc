#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "hone/checkers/enumerator/values.h"
#include "hone/checkers/property/detail/draws.h"

namespace hone::property::detail {
namespace {

template <class T>
T pick(Choices& choices, const witness::Candidates<T>& edges) {
  return edges[choices.pick_edge(edges.size())].value;
}

/// Integers as distances from the lower end of their range, which cannot overflow.
struct Offsets {
  std::uint64_t lo;
  std::uint64_t width;
  std::uint64_t simplest;
};

std::uint64_t propose_offset(Choices& choices, const Offsets& range) {
  const std::uint64_t style = choices.random(7);
  if (style == 0 && choices.recent() - range.lo <= range.width) return choices.recent() - range.lo;
  if (style <= 2) return choices.random(range.width);
  // Small numbers collide and meet small constants; the others cover each order of magnitude.
  std::uint64_t reach = 16;
  if (style > 5) {
    reach = std::numeric_limits<std::uint64_t>::max() >>
            (63 - choices.random(std::bit_width(range.width | 1) - 1));
  }
  const std::uint64_t below = std::min(reach, range.simplest);
  const std::uint64_t above = std::min(reach, range.width - range.simplest);
  return range.simplest - below + choices.random(below + above);
}

/// A distance from the simplest value and then a side, so that lowering the distance keeps the sign.
std::uint64_t choose_offset(Choices& choices, const Offsets& range, std::uint64_t proposal) {
  const std::uint64_t below = range.simplest;
  const std::uint64_t above = range.width - range.simplest;
  bool down = proposal < below;
  const std::uint64_t distance =
      choices.choose(std::max(below, above), down ? below - proposal : proposal - below);
  if (distance != 0 && distance <= std::min(below, above)) {
    down = choices.choose(1, down ? 1 : 0) != 0;
  } else {
    down = distance > above;
    choices.fix(down ? 1 : 0);
  }
  return down ? below - distance : below + distance;
}

template <class T>
witness::Candidates<T> integer_edges(const witness::Range<T>& range, bool whole_type) {
  if (whole_type) return witness::integer_classes(range);
  static const witness::Candidates<T> classes = witness::value_classes<T>();
  return witness::candidates(range, classes);
}

template <class T>
T integer_between(Choices& choices, T lo, T hi, bool whole_type) {
  const auto offset = [lo](T value) {
    return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(lo);
  };
  const Offsets range{static_cast<std::uint64_t>(lo), offset(hi), offset(std::clamp(T{0}, lo, hi))};
  const std::uint64_t proposal = choices.wants_edge()
                                     ? offset(pick(choices, integer_edges<T>({lo, hi}, whole_type)))
                                     : propose_offset(choices, range);
  choices.recent() = range.lo + choose_offset(choices, range, proposal);
  return static_cast<T>(choices.recent());
}

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
constexpr std::uint64_t kInfinityBits = std::bit_cast<Bits<T>>(std::numeric_limits<T>::infinity());

/// Up to here, `T` has every whole number.
template <class T>
constexpr std::uint64_t kMostWhole = std::uint64_t{1} << std::numeric_limits<T>::digits;

/// Whether it is other than whole, a magnitude, and a sign. Bit patterns order as magnitudes do, with NaN
/// last.
template <class T>
T choose_float(Choices& choices, T proposal) {
  const T size = std::fabs(proposal);
  const bool is_whole = size <= static_cast<T>(kMostWhole<T>) && std::trunc(size) == size;
  const auto pattern = std::bit_cast<Bits<T>>(size);
  T value = std::numeric_limits<T>::quiet_NaN();
  if (choices.choose(1, is_whole ? 0 : 1) == 0) {
    value = static_cast<T>(choices.choose(kMostWhole<T>, is_whole ? static_cast<std::uint64_t>(size) : 0));
  } else if (const auto bits = choices.choose(kInfinityBits<T> + 1, pattern); bits <= kInfinityBits<T>) {
    value = std::bit_cast<T>(static_cast<Bits<T>>(bits));
  }
  return choices.choose(1, std::signbit(proposal) ? 1 : 0) != 0 ? -value : value;
}

/// From 0 to 1. Like all the arithmetic on proposals, it is exact or rounds once, so platforms agree.
template <class T>
T fraction(Choices& choices) {
  return static_cast<T>(choices.random(kMostWhole<T>)) / static_cast<T>(kMostWhole<T>);
}

template <class T>
T propose_finite(Choices& choices) {
  T size = 0;
  switch (choices.random(3)) {
    case 0: size = static_cast<T>(choices.random(16)); break;
    case 1: size = static_cast<T>(choices.random(10'000)) / 100; break;
    case 2: size = std::bit_cast<T>(static_cast<Bits<T>>(choices.random(kInfinityBits<T> - 1))); break;
    default: size = fraction<T>(choices); size = std::ldexp(size, static_cast<int>(choices.random(40)) - 8);
  }
  return choices.one_in(2) ? -size : size;
}

template <class T>
const witness::Candidates<T>& float_classes() {
  static const witness::Candidates<T> classes = witness::value_classes<T>();
  return classes;
}

template <class T>
T propose_between(Choices& choices, const witness::Range<T>& range) {
  if (choices.wants_edge()) return pick(choices, witness::candidates(range, float_classes<T>()));
  const T finite = propose_finite<T>(choices);
  if (range.contains(finite) && choices.one_in(2)) return finite;
  const T most = std::numeric_limits<T>::max();
  const T weight = fraction<T>(choices);
  return std::fma(weight, std::clamp(range.hi, -most, most),
                  (1 - weight) * std::clamp(range.lo, -most, most));
}

}  // namespace

std::int64_t draw_integer(Choices& choices, std::int64_t lo, std::int64_t hi, bool whole_type) {
  return integer_between(choices, lo, hi, whole_type);
}

std::uint64_t draw_integer(Choices& choices, std::uint64_t lo, std::uint64_t hi, bool whole_type) {
  return integer_between(choices, lo, hi, whole_type);
}

std::size_t draw_index(Choices& choices, std::size_t count) {
  // Walking through a long list in order would leave no random trials for the other draws.
  constexpr std::size_t most_edges = 32;
  const bool is_edge = choices.wants_edge();
  return choices.choose(count - 1,
                        is_edge ? choices.pick_edge(std::min(count, most_edges)) : choices.random(count - 1));
}

template <class T>
T draw_float(Choices& choices) {
  const bool is_edge = choices.wants_edge();
  if constexpr (std::same_as<T, long double>) {
    // Its layout differs between platforms, so it is a double, whose edges may stand for its own.
    const witness::Candidates<double>& edges = float_classes<double>();
    const bool widens = choices.choose(1, is_edge ? 1 : 0) != 0;
    const double value =
        choose_float(choices, is_edge ? pick(choices, edges) : propose_finite<double>(choices));
    const auto edge = std::ranges::find(edges, value, &witness::Candidate<double>::value);
    if (!widens || value == 0 || edge == edges.end()) return value;
    return float_classes<T>()[edge - edges.begin()].value;
  } else {
    return choose_float(choices, is_edge ? pick(choices, float_classes<T>()) : propose_finite<T>(choices));
  }
}

template <class T>
T draw_float(Choices& choices, T lo, T hi) {
  const T value = choose_float(choices, propose_between<T>(choices, {lo, hi}));
  return std::isnan(value) ? hi : std::clamp(value, lo, hi);
}

template float draw_float(Choices&);
template double draw_float(Choices&);
template long double draw_float(Choices&);
template float draw_float(Choices&, float, float);
template double draw_float(Choices&, double, double);

}  // namespace hone::property::detail
