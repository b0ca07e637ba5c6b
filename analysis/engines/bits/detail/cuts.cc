// Technology mapping by priority cuts and area flow, where the area of a cut is its number of clauses.

#include "hone/analysis/engines/bits/detail/cuts.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>

namespace hone::bits {
namespace {

using Table = Cut::Table;
constexpr Table kAll = 0xffff;
constexpr std::array<Table, Cut::kMostLeaves> kLeafTables{0xaaaa, 0xcccc, 0xf0f0, 0xff00};
constexpr std::size_t kCutsKept = 6;

Table cofactor(Table table, std::size_t leaf, bool value) {
  const unsigned distance = 1U << leaf;
  const unsigned half = table & (value ? kLeafTables[leaf] : ~kLeafTables[leaf]);
  return static_cast<Table>(half | (value ? half >> distance : half << distance));
}

/// Minato and Morreale's cover of a function between the two. Returns that function.
Table cover(Table lower, Table upper, std::size_t leaves, std::vector<Covers::Product>& products) {
  if (lower == 0) return 0;
  if (upper == kAll) {
    products.emplace_back();
    return kAll;
  }
  const std::size_t leaf = leaves - 1;
  Table covered = 0;
  for (const bool value : {false, true}) {
    const std::size_t first = products.size();
    const Table part = cover(cofactor(lower, leaf, value) & ~cofactor(upper, leaf, !value),
                             cofactor(upper, leaf, value), leaf, products);
    for (Covers::Product& product : std::span(products).subspan(first))
      (value ? product.ones : product.zeros) |= 1U << leaf;
    covered |= part & (value ? kLeafTables[leaf] : ~kLeafTables[leaf]);
  }
  const Table rest = lower & ~covered;
  return covered | cover(cofactor(rest, leaf, false) | cofactor(rest, leaf, true),
                         cofactor(upper, leaf, false) & cofactor(upper, leaf, true), leaf, products);
}

/// The function of `part` over the leaves of `whole`. Each leaf moves up to a place that nothing depends on.
Table stretched(const Cut& part, const Cut& whole) {
  Table table = part.table;
  for (std::size_t from = part.size, to = whole.size; from-- > 0;) {
    while (whole.leaves[--to] != part.leaves[from]) {
    }
    if (to == from) break;
    table =
        (cofactor(table, from, true) & kLeafTables[to]) | (cofactor(table, from, false) & ~kLeafTables[to]);
  }
  return table;
}

std::optional<Cut> joined(const Cut& left, const Cut& right, Aig::Gate gate) {
  std::array<Var, 2 * Cut::kMostLeaves> all;
  const auto* end = std::set_union(left.leaves.begin(), left.leaves.begin() + left.size, right.leaves.begin(),
                                   right.leaves.begin() + right.size, all.begin());
  Cut cut{.size = static_cast<std::uint8_t>(end - all.begin())};
  if (cut.size > Cut::kMostLeaves) return std::nullopt;
  std::copy_n(all.begin(), cut.size, cut.leaves.begin());
  cut.table = (stretched(left, cut) ^ (is_negated(gate.left) ? kAll : 0)) &
              (stretched(right, cut) ^ (is_negated(gate.right) ? kAll : 0));
  return cut;
}

Cut itself(Var var) { return {{var}, 1, kLeafTables[0]}; }

class Mapper {
 public:
  Mapper(const Aig& aig, const Lits& roots, Covers& covers)
      : aig_(aig), covers_(covers), cuts_(aig.size()), users_(aig.size()), flow_(aig.size()) {
    for (const Lit root : roots) ++users_[var_of(root)];
    for (Var var = 0; var < aig.size(); ++var) {
      ++users_[var_of(aig.gate(var).left)];
      ++users_[var_of(aig.gate(var).right)];
    }
  }

  Cut best_for(Var var) {
    const Aig::Gate gate = aig_.gate(var);
    Cuts lefts = cuts_[var_of(gate.left)];
    Cuts rights = cuts_[var_of(gate.right)];
    lefts.push_back(itself(var_of(gate.left)));
    rights.push_back(itself(var_of(gate.right)));
    for (const Cut& left : lefts) {
      for (const Cut& right : rights) {
        if (const std::optional<Cut> cut = joined(left, right, gate)) offer(cuts_[var], *cut);
      }
    }
    flow_[var] = cuts_[var][0].cost / std::max(users_[var], 1.0F);
    return cuts_[var][0];
  }

 private:
  using Cuts = absl::InlinedVector<Cut, kCutsKept + 1>;

  void offer(Cuts& kept, Cut cut) {
    if (std::ranges::count(kept, cut.leaves, &Cut::leaves) > 0) return;
    std::uint8_t& clauses = clause_counts_[cut.table];
    if (clauses == 0) {
      clauses = static_cast<std::uint8_t>(covers_.of(cut.table).size());
      clauses += static_cast<std::uint8_t>(covers_.of(~cut.table).size());
    }
    cut.cost = clauses;
    for (const Var leaf : std::span(cut.leaves).first(cut.size)) cut.cost += flow_[leaf];
    kept.insert(std::ranges::upper_bound(kept, cut.cost, {}, &Cut::cost), cut);
    if (kept.size() > kCutsKept) kept.pop_back();
  }

  const Aig& aig_;
  Covers& covers_;
  std::vector<Cuts> cuts_;
  std::vector<float> users_;
  std::vector<float> flow_;  ///< The cost of a node's best cut, shared among its users.
  std::vector<std::uint8_t> clause_counts_ = std::vector<std::uint8_t>(kAll + 1);
};

}  // namespace

const std::vector<Covers::Product>& Covers::of(Table table) {
  const auto [place, is_new] = known_.try_emplace(table);
  if (is_new) cover(table, table, Cut::kMostLeaves, place->second);
  return place->second;
}

std::vector<Cut> choose_cuts(const Aig& aig, const Lits& roots, bool searches, Covers& covers,
                             const Budget& budget) {
  std::optional<Mapper> mapper;
  if (searches) mapper.emplace(aig, roots, covers);
  std::vector<Cut> chosen(aig.size());
  for (Var var = 0; var < aig.size(); ++var) {
    if (var % 1024 == 0) budget.poll();
    if (!aig.is_gate(var)) continue;
    const Aig::Gate gate = aig.gate(var);
    chosen[var] = mapper ? mapper->best_for(var)
                         : joined(itself(var_of(gate.left)), itself(var_of(gate.right)), gate).value();
  }
  return chosen;
}

}  // namespace hone::bits
