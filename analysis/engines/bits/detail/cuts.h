#pragma once

#include <array>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "hone/core/bits/aig.h"
#include "hone/core/budget.h"

namespace hone::bits {

/// Some nodes that a gate is a function of, with that function as a truth table.
struct Cut {
  static constexpr std::size_t kMostLeaves = 4;
  using Table = std::uint16_t;

  std::array<Var, kMostLeaves> leaves{};  ///< Ascending.
  std::uint8_t size = 0;
  Table table = 0;
  float cost = 0;
};

/// Irredundant sums of products, remembered for each function.
class Covers {
 public:
  /// Sets of the places of leaves.
  struct Product {
    std::uint8_t ones = 0;
    std::uint8_t zeros = 0;
  };

  const std::vector<Product>& of(Cut::Table table);

 private:
  absl::flat_hash_map<Cut::Table, std::vector<Product>> known_;
};

/// For each gate, a cut that leads to few clauses in all. Without `searches`, it is the gate's two operands.
std::vector<Cut> choose_cuts(const Aig& aig, const Lits& roots, bool searches, Covers& covers,
                             const Budget& budget);

}  // namespace hone::bits
