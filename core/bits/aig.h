#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

namespace hone::bits {

using Var = std::uint32_t;
/// Twice a variable, plus one if it is negated. Variable 0 is the constant false.
using Lit = std::uint32_t;
using Lits = std::vector<Lit>;

inline constexpr Lit kZero = 0;
inline constexpr Lit kOne = 1;
inline constexpr Lit kNoLit = UINT32_MAX;

constexpr Lit lit_of(Var var) { return var << 1U; }
constexpr Var var_of(Lit lit) { return lit >> 1U; }
constexpr bool is_negated(Lit lit) { return (lit & 1U) != 0; }
constexpr Lit negation(Lit lit) { return lit ^ 1U; }
constexpr Lit negated_if(Lit lit, bool negates) { return negates ? negation(lit) : lit; }
/// Through a table that has a literal for each variable.
inline Lit mapped(std::span<const Lit> table, Lit lit) { return table[var_of(lit)] ^ (lit & 1U); }

/// A structurally hashed and-inverter graph. A gate comes after its operands.
class Aig {
 public:
  /// Past this many nodes, making another throws `Unsupported`.
  static constexpr std::size_t kMaxSize = std::size_t{1} << 24U;

  struct Gate {
    Lit left = kZero;
    Lit right = kZero;
  };

  std::size_t size() const { return nodes_.size(); }
  bool is_gate(Var var) const { return nodes_[var].right != kZero; }
  Gate gate(Var var) const { return nodes_[var]; }

  Lit leaf() { return append({}); }
  Lit both(Lit a, Lit b);
  Lit either(Lit a, Lit b) { return negation(both(negation(a), negation(b))); }
  Lit differ(Lit a, Lit b);
  Lit choose(Lit condition, Lit then, Lit otherwise);
  Lit all(Lits lits);

 private:
  Lit append(Gate gate);
  Lit absorbed(Lit a, Lit b);

  std::vector<Gate> nodes_{Gate()};
  absl::flat_hash_map<std::pair<Lit, Lit>, Lit> known_;
};

}  // namespace hone::bits
