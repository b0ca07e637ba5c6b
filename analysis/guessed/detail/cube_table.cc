#include "hone/analysis/guessed/detail/cube_table.h"

#include <algorithm>
#include <set>

namespace hone::detail {
namespace {

/// Unless the build names a processor, `std::popcount` is a call, and this loop is most of the search.
std::size_t count_common(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::uint64_t sums = a[i] & b[i];
    sums -= (sums >> 1U) & 0x5555555555555555U;
    sums = (sums & 0x3333333333333333U) + ((sums >> 2U) & 0x3333333333333333U);
    count += (((sums + (sums >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U) >> 56U;
  }
  return count;
}

bool are_disjoint(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
  return std::ranges::equal(a, b, [](std::uint64_t x, std::uint64_t y) { return (x & y) == 0; });
}

}  // namespace

void CubeTable::add(const AtomCube& row) {
  if (!known_.insert(row).second) return;
  if (size_ % 64 == 0) {
    all_.push_back(0);
    for (Rows& column : columns_) column.push_back(0);
  }
  const std::uint64_t bit = std::uint64_t{1} << (size_++ % 64);
  all_.back() |= bit;
  for (const AtomLiteral literal : row) {
    columns_[literal].back() |= bit;
    ++counts_[literal];
  }
}

bool CubeTable::Separation::is_better_than(const Separation& other) const {
  return cube.size() != other.cube.size() ? cube.size() < other.cube.size() : expected > other.expected;
}

CubeTable::Rows CubeTable::rows_with(std::span<const AtomLiteral> cube) const {
  Rows rows = all_;
  for (const AtomLiteral literal : cube) {
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] &= columns_[literal][i];
  }
  return rows;
}

/// Drops each literal, or exchanges it for the commonest that does as well.
CubeTable::Separation CubeTable::generalised(AtomCube cube, const AtomCube& literals) const {
  double expected = 1;
  for (std::size_t i = cube.size(); i-- > 0;) {
    AtomCube rest = cube;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    const Rows rows = rows_with(rest);
    if (are_disjoint(rows, all_)) return generalised(std::move(rest), literals);
    for (const AtomLiteral literal : literals) {
      if (counts_[literal] > counts_[cube[i]] && are_disjoint(rows, columns_[literal])) cube[i] = literal;
    }
    expected *= static_cast<double>(counts_[cube[i]]) / static_cast<double>(size_);
  }
  std::ranges::sort(cube);
  return {std::move(cube), expected};
}

/// A beam search: of the cubes of each length, those with the fewest rows are extended.
std::optional<CubeTable::Separation> CubeTable::separate(const AtomCube& literals,
                                                         std::size_t longest) const {
  constexpr std::size_t beam_width = 24;
  constexpr std::size_t most_compared = 60;
  std::set<AtomCube> beam{{}};
  for (std::size_t length = 1; length <= longest; ++length) {
    std::vector<std::tuple<std::size_t, AtomLiteral, const AtomCube*>> longer;
    for (const AtomCube& cube : beam) {
      const Rows rows = rows_with(cube);
      const std::size_t before = count_common(rows, all_);
      for (const AtomLiteral literal : literals) {
        const std::size_t left = count_common(rows, columns_[literal]);
        if (left < before || left == 0) longer.emplace_back(left, literal, &cube);
      }
    }
    std::ranges::stable_sort(longer, {}, [](const auto& entry) { return std::get<0>(entry); });
    longer.resize(std::min(longer.size(), most_compared));
    std::optional<Separation> best;
    std::set<AtomCube> next;
    for (const auto& [left, literal, shorter] : longer) {
      if (left > 0 && (best || next.size() == beam_width)) break;
      AtomCube cube = *shorter;
      cube.insert(std::ranges::upper_bound(cube, literal), literal);
      if (left > 0) {
        next.insert(std::move(cube));
      } else if (Separation found = generalised(std::move(cube), literals);
                 !best || found.is_better_than(*best)) {
        best = std::move(found);
      }
    }
    if (best) return best;
    beam = std::move(next);
  }
  return std::nullopt;
}

}  // namespace hone::detail
