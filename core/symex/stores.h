#pragma once

#include "hone/core/context.h"
#include "hone/core/symex/arrays.h"
#include "hone/core/symex/paths.h"
#include "hone/core/variable.h"

namespace hone::symex {

/// The values of a program's variables in each state. Stores share what they have in common, so that a branch
/// and a join cost only as much as differs.
class Stores {
 public:
  /// It can be moved, but only `fork` makes a second one that can be written.
  struct Store {
    std::uint32_t root = 0;
    std::uint32_t owner = 1;
  };

  Stores(const Context& ctx, std::span<const Variable> variables, Dag& dag, Arrays& arrays, Paths& paths);

  Store fork(Store& store);
  /// As far as the entered path leaves it open.
  Ref get(Store store, std::uint32_t variable);
  /// The same on any path.
  Ref whole(Store store, std::uint32_t variable) { return resolved(slot(store, variable), variable); }
  void set(Store& store, std::uint32_t variable, Ref value) { put(store, variable, value + 1); }
  /// Makes `first` the join of both.
  void join(Store& first, Id takes_first, Store second);
  /// The variables that may differ, in order.
  std::vector<std::uint32_t> differences(Store a, Store b) const;

  Sort sort(std::uint32_t variable) const { return ctx_.sort(variables_[variable].term); }
  /// The value at the start, if that has been asked for.
  std::optional<Ref> initial(std::uint32_t variable) const { return initial_[variable]; }

  std::size_t initials_made() const { return initials_made_; }

 private:
  /// 0 is the initial value. With the highest bit, it is a place among the joins, and otherwise a `Ref`
  /// plus 1.
  using Slot = std::uint32_t;
  static constexpr Slot kJoined = 1U << 31U;
  static constexpr std::uint32_t kDigitBits = 4;
  static constexpr std::uint32_t kDigits = 1U << kDigitBits;

  /// A node of a trie. The first has only zeros, and so stands for a subtree in which nothing is set.
  struct Node {
    std::uint32_t owner = 0;
    std::array<std::uint32_t, kDigits> children = {};
  };
  /// Most joined variables are never read again, so the graph gets a join only when one is.
  struct Join {
    Id takes_first;
    Slot first;
    Slot second;
    std::optional<Ref> value = {};
  };

  Slot slot(Store store, std::uint32_t variable) const;
  void put(Store& store, std::uint32_t variable, Slot value);
  Ref resolved(Slot slot, std::uint32_t variable);
  void add_differences(std::uint32_t a, std::uint32_t b, std::uint32_t level, std::uint32_t prefix,
                       std::vector<std::uint32_t>& found) const;

  const Context& ctx_;
  std::span<const Variable> variables_;
  Dag& dag_;
  Arrays& arrays_;
  Paths& paths_;
  std::uint32_t levels_ = 1;
  std::uint32_t owners_ = 1;
  std::size_t initials_made_ = 0;
  std::vector<Node> nodes_{Node()};
  std::vector<Join> joins_;
  std::vector<std::optional<Ref>> initial_;
};

}  // namespace hone::symex
