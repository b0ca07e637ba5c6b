#pragma once

#include "hone/core/symex/dag.h"

namespace hone::symex {

using PathId = std::uint32_t;

/// The tree of what the states of an execution have decided at branches, and have learnt besides. The
/// decisions of two states exclude each other, so they alone can say which of two values a join takes.
class Paths {
 public:
  static constexpr PathId kRoot = 0;

  struct Join {
    PathId path;
    Id takes_first;
  };

  explicit Paths(Dag& dag) : dag_(dag) {}

  PathId decide(PathId path, Id formula) { return extend(path, formula, formula); }
  PathId learn(PathId path, Id formula) { return extend(path, formula, kYes); }
  /// The conjunction of its decisions.
  Id decided(PathId path) const { return entries_[path].decided; }
  std::uint32_t shared_depth(PathId a, PathId b) const { return entries_[ancestor(a, b)].depth; }
  Join join(PathId a, PathId b);

  /// The rest answer for the path that was entered last.
  void enter(PathId path);
  /// A constant if the path settles the formula, and otherwise the formula.
  Id settled(Id formula) const { return settled(formula, 2); }
  /// The value without what the path rules out.
  Id narrowed(Id value) { return narrowed(value, 4); }
  /// The same where a formula holds too.
  Id narrowed_where(Id formula, Id value);
  /// While it is set, a path that bounds a value does not replace it by a shorter one. That would hide
  /// counters.
  bool keeps_widths = false;

 private:
  struct Entry {
    PathId parent = kRoot;
    std::uint32_t depth = 0;
    Id fact = kYes;
    Id decision = kYes;
    Id decided = kYes;
  };
  enum class Truth : std::uint8_t { Open, False, True };

  PathId extend(PathId path, Id fact, Id decision);
  PathId ancestor(PathId a, PathId b) const;
  /// The first decision since an ancestor, and the conjunction of all.
  std::pair<Id, Id> decisions_since(PathId ancestor, PathId path);
  void note(Id fact);
  void forget_since(std::size_t count);
  Id narrowed(Id value, int depth);
  Id narrowed_choice(Id choice, int depth);
  /// Without the conjuncts that the path settles, looking at so many parts at most.
  Id reduced(Id formula, int& parts);
  void note_bound(Id atom, bool holds);
  Id settled(Id formula, int depth) const;

  Dag& dag_;
  std::vector<Entry> entries_{Entry()};
  PathId entered_ = kRoot;
  std::vector<Truth> truths_;
  std::vector<Id> noted_;
  /// Shorter nodes for the values that the path has bounded, each with the fact that has.
  absl::flat_hash_map<Id, std::pair<Id, Id>> replacements_;
  std::vector<std::size_t> noted_before_;  // For each entry of the entered path.
};

}  // namespace hone::symex
