#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <absl/container/flat_hash_set.h>

namespace hone::detail {

/// Twice the number of an atom, and one more if that is false.
using AtomLiteral = std::uint32_t;
using AtomCube = std::vector<AtomLiteral>;

/// Cubes that are taken to be possible, and the search for a short one that is part of none of them.
class CubeTable {
 public:
  explicit CubeTable(std::size_t atoms) : columns_(2 * atoms), counts_(2 * atoms) {}

  void add(const AtomCube& row);

  struct Separation {
    AtomCube cube;
    /// The share of the rows that would have it if its literals were independent. The greater that is, the
    /// more it says that none has.
    double expected = 0;

    bool is_better_than(const Separation& other) const;
  };
  /// Some of the literals, at most `longest`, that no row has together. Earlier ones win ties.
  std::optional<Separation> separate(const AtomCube& literals, std::size_t longest) const;

 private:
  using Rows = std::vector<std::uint64_t>;

  Rows rows_with(std::span<const AtomLiteral> cube) const;
  Separation generalised(AtomCube cube, const AtomCube& literals) const;

  std::vector<Rows> columns_;
  std::vector<std::size_t> counts_;  // Of the rows in each column.
  Rows all_;
  std::size_t size_ = 0;
  absl::flat_hash_set<AtomCube> known_;
};

}  // namespace hone::detail
