#pragma once

#include <absl/container/flat_hash_map.h>

#include "hone/core/bits/reduce.h"

namespace hone::bits {

/// Nodes that may be equal or opposite, since nothing has told them apart yet. The first of a class leads it.
class Classes {
 public:
  /// All start in the class of the constant. A member is given as the literal that is taken to be false, and
  /// they ascend.
  Classes(std::size_t nodes, const Lits& members);

  /// Those that have a leader.
  const std::vector<Var>& members() const { return members_; }
  bool is_led(Var var) const { return leaders_[var] != var; }
  /// The literal that the node is taken to equal.
  Lit equal_of(Var var) const {
    return negated_if(lit_of(leaders_[var]), phases_[var] != phases_[leaders_[var]]);
  }
  Equalities equalities() const;
  void release(Var var) { leaders_[var] = var; }

  /// Members stay together if their literals have the same key.
  bool split(auto key) {
    absl::flat_hash_map<std::pair<Var, std::uint64_t>, Var> founders;
    bool has_split = false;
    for (const Var var : members_) {
      const Var leader = leaders_[var];
      const std::uint64_t own = key(normal(var));
      if (own == key(normal(leader))) continue;
      has_split = true;
      leaders_[var] = founders.try_emplace({leader, own}, var).first->second;
    }
    std::erase_if(members_, [&](Var var) { return !is_led(var); });
    return has_split;
  }

  /// One copy of the gates, in which each member is replaced by its leader.
  struct Copy {
    Lits merged;
    Lits own;  ///< What each node is made of, before it is replaced.
  };
  /// `leaves` has a literal of `into` for each leaf of `aig`, and `kNoLit` for each node to leave out.
  Copy speculate(const Aig& aig, Lits leaves, Aig& into) const;

 private:
  Lit normal(Var var) const { return negated_if(lit_of(var), phases_[var]); }

  std::vector<Var> members_;
  std::vector<Var> leaders_;
  Bits phases_;
};

}  // namespace hone::bits
