#include "hone/checkers/covering/detail/symmetry.h"

#include <algorithm>
#include <utility>

#include "hone/checkers/covering/detail/field.h"
#include "hone/checkers/covering/detail/sort_by.h"

namespace hone::covering::detail {
namespace {

using Permutation = Symmetry::Permutation;
using ValueGroup = std::vector<Permutation>;

constexpr int kMaxFixedValues = 4;
constexpr int kMaxBlocks = 4;

/// The maps `move(index, value)` for each index below `order`, on the values from `fixed` on.
template <class Move>
ValueGroup value_group(int level, int fixed, int order, Move move) {
  ValueGroup group(order, Permutation(level));
  for (int index = 0; index < order; ++index)
    for (int value = 0; value < level; ++value)
      group[index][value] = value < fixed ? value : fixed + move(index, value - fixed);
  return group;
}

/// The cyclic group of the moving values and, if they make a field, its groups of maps `a * x + b`.
std::vector<ValueGroup> value_groups(int level, int fixed, int max_order) {
  const int moving = level - fixed;
  std::vector<ValueGroup> groups;
  if (moving > max_order) return groups;
  groups.push_back(value_group(level, fixed, moving, [&](int shift, int x) { return (x + shift) % moving; }));
  if (!is_prime_power(moving)) return groups;
  const Field field(moving);
  for (int factors = 1; factors < moving && factors * moving <= max_order; ++factors) {
    if ((moving - 1) % factors != 0) continue;
    ValueGroup group = value_group(level, fixed, factors * moving, [&](int index, int x) {
      return field.add(field.multiply(field.power(index / moving * ((moving - 1) / factors)), x),
                       index % moving);
    });
    if (group != groups.front()) groups.push_back(std::move(group));
  }
  return groups;
}

/// Pairs of a number of columns and the length of their cycles.
std::vector<std::pair<int, int>> rotations(int columns) {
  std::vector<std::pair<int, int>> found = {{columns, 1}};
  for (int cycle = 2; cycle <= columns + 1; ++cycle) {
    if (columns / cycle > kMaxBlocks) continue;
    if (columns % cycle <= 1) {
      found.emplace_back(columns, cycle);
    } else if ((columns + 1) % cycle == 0) {
      found.emplace_back(columns + 1, cycle);
    }
  }
  return found;
}

bool is_given(const Symmetry& symmetry, std::span<const Cell> tuple) {
  const auto is_fixed = [&](Cell cell) { return cell.value < symmetry.fixed_values; };
  const auto is_as_first = [&](Cell cell) { return cell.value == tuple.front().value; };
  return std::ranges::all_of(tuple, is_fixed) ||
         (symmetry.constant_rows && std::ranges::all_of(tuple, is_as_first));
}

void add_orbit(Orbits& orbits, const TupleSpace& space, const Symmetry& symmetry, Tuple tuple) {
  const auto cells = std::span(tuple).first(space.strength());
  for (int turn = 0; turn < symmetry.cycle; ++turn) {
    for (const Permutation& map : symmetry.value_maps) {
      Tuple image = tuple;
      for (int i = 0; i < space.strength(); ++i) image[i].value = map[tuple[i].value];
      if (std::exchange(orbits.orbit_of[space.number(image)], orbits.size()) == Orbits::kGiven)
        orbits.members.insert(orbits.members.end(), image.begin(), image.begin() + space.strength());
    }
    for (Cell& cell : cells) cell.column = symmetry.rotated(cell.column, 1);
    // GCC 12 sees a false overrun in `sort` on so short an array.
    std::ranges::partial_sort(cells, cells.end(), {}, &Cell::column);
  }
  orbits.first_member.push_back(static_cast<int>(orbits.members.size()));
}

}  // namespace

int Symmetry::rotated(int column, int turns) const {
  const int block = column / cycle * cycle;
  return block + cycle > columns ? column : block + ((column + turns) % cycle);
}

void Symmetry::develop(const Row& starter, Rows& rows) const {
  for (int turns = 0; turns < cycle; ++turns) {
    for (const Permutation& map : value_maps) {
      Row& row = rows.emplace_back(columns);
      for (int column = 0; column < columns; ++column) row[rotated(column, turns)] = map[starter[column]];
    }
  }
}

std::vector<Symmetry> symmetries(int level, int columns, int max_order) {
  std::vector<Symmetry> found;
  const auto add = [&](const ValueGroup& group, int fixed) {
    for (const auto& [width, cycle] : rotations(columns)) {
      const std::int64_t order = cycle * std::ssize(group);
      if (order == 1 || order > max_order) continue;
      found.push_back({width, cycle, group, fixed, true});
      // A map with a factor keeps some constant tuple, whose orbit is then too short for a starter.
      if (std::ssize(group) <= level - fixed) found.push_back({width, cycle, group, fixed, false});
    }
  };
  add(value_group(level, 0, 1, [](int, int x) { return x; }), 0);
  for (int fixed = 0; fixed <= std::min(kMaxFixedValues, level / 2); ++fixed)
    for (const ValueGroup& group : value_groups(level, fixed, max_order)) add(group, fixed);
  sort_by(found, [](const Symmetry& symmetry) { return -symmetry.order(); });
  return found;
}

Orbits::Orbits(const TupleSpace& space, const Symmetry& symmetry) : orbit_of(space.tuples(), kGiven) {
  for (int set = 0; set < space.sets(); ++set) {
    for (int number = space.first_tuple(set); number < space.first_tuple(set + 1); ++number) {
      if (orbit_of[number] != kGiven) continue;
      const Tuple tuple = space.tuple(set, number);
      if (!is_given(symmetry, std::span(tuple).first(space.strength())))
        add_orbit(*this, space, symmetry, tuple);
    }
  }
}

}  // namespace hone::covering::detail
