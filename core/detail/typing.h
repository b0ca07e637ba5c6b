#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "hone/core/datatypes.h"

/// The typing rules that the operator table names. The arity has been checked before a rule runs.
namespace hone::detail::typing {

using Sorts = std::span<const Sort>;
using Result = std::optional<Sort>;
using Family = bool (Sort::*)() const;

inline Result when(bool fits, Sort sort) { return fits ? Result(sort) : std::nullopt; }

inline bool alike(Sorts sorts) {
  return std::ranges::all_of(sorts, [&](Sort sort) { return sort == sorts[0]; });
}

template <Family In>
Result closed(Sorts sorts, Indices /*indices*/) {
  return when(alike(sorts) && (sorts[0].*In)(), sorts[0]);
}

template <Family In, Sort (*Out)() = Sort::boolean>
Result yields(Sorts sorts, Indices /*indices*/) {
  return when(alike(sorts) && (sorts[0].*In)(), Out());
}

template <Family In>
Result to_bit_vector(Sorts sorts, Indices indices) {
  return when((sorts[0].*In)(), Sort::bit_vector(indices.first));
}

template <Family In>
Result to_float(Sorts sorts, Indices indices) {
  return when((sorts[0].*In)(), Sort::floating(indices.first, indices.second));
}

inline Result reinterpret(Sorts sorts, Indices indices) {
  const Sort format = Sort::floating(indices.first, indices.second);
  return when(sorts[0] == Sort::bit_vector(format.width()), format);
}

inline Result equality(Sorts sorts, Indices /*indices*/) { return when(alike(sorts), Sort::boolean()); }

inline Result conditional(Sorts sorts, Indices /*indices*/) {
  return when(sorts[0].is_bool() && sorts[1] == sorts[2], sorts[1]);
}

inline Result quantifier(Sorts sorts, Indices /*indices*/) {
  return when(sorts.back().is_bool(), Sort::boolean());
}

inline Result concat(Sorts sorts, Indices /*indices*/) {
  if (!sorts[0].is_bit_vector() || !sorts[1].is_bit_vector()) return std::nullopt;
  return Sort::bit_vector(sorts[0].width() + sorts[1].width());
}

inline Result extract(Sorts sorts, Indices indices) {
  if (!sorts[0].is_bit_vector() || indices.first >= sorts[0].width() || indices.second > indices.first)
    return std::nullopt;
  return Sort::bit_vector(indices.first - indices.second + 1);
}

inline Result extend(Sorts sorts, Indices indices) {
  if (!sorts[0].is_bit_vector()) return std::nullopt;
  return Sort::bit_vector(std::uint64_t{sorts[0].width()} + indices.first);
}

inline Result select(Sorts sorts, Indices /*indices*/) {
  if (!sorts[0].is_array()) return std::nullopt;
  return when(sorts[0].index() == sorts[1], sorts[0].element());
}

inline Result store(Sorts sorts, Indices indices) {
  return when(select(sorts, indices) == sorts[2], sorts[0]);
}

inline Result tester(Sorts sorts, Indices indices) {
  return when(sorts[0].is_datatype() && indices.first < sorts[0].constructors().size(), Sort::boolean());
}

inline Result field(Sorts sorts, Indices indices) {
  if (!tester(sorts, indices)) return std::nullopt;
  const std::vector<Selector>& selectors = sorts[0].constructors()[indices.first].selectors;
  return indices.second < selectors.size() ? Result(selectors[indices.second].sort) : std::nullopt;
}

inline Result measure(Sorts sorts, Indices indices) {
  return when(sorts[0].is_recursive() && indices.first <= static_cast<std::uint32_t>(Measure::Depth),
              Sort::integer());
}

}  // namespace hone::detail::typing
