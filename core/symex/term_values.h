#pragma once

#include "hone/core/symex/stores.h"

namespace hone::symex {

/// The values of terms in one state. It evaluates only the side of a choice that is taken.
class TermValues {
 public:
  TermValues(const Context& ctx, std::span<const Variable> variables, Dag& dag, Arrays& arrays, Paths& paths,
             Stores& stores);

  /// For a new step, in which each local takes a new value.
  void begin(Stores::Store store);
  /// For the same step, after another path has been entered.
  void forget() { ++now_; }

  /// Throws `Unsupported` on a quantifier, and on what is not made of bits.
  Ref operator()(Term term);
  std::uint32_t place_of(Term variable) const { return entries_[variable.id()].variable; }
  /// Nothing if no term of this step has needed it.
  std::optional<Ref> chosen(Term local) const;

 private:
  static constexpr std::uint32_t kLocal = UINT32_MAX;
  static constexpr std::uint64_t kAlways = UINT64_MAX;
  struct Entry {
    std::uint64_t valid_until = 0;
    Ref value = 0;
    std::uint32_t variable = kLocal;
  };

  bool has(Term term) const { return entries_[term.id()].valid_until >= now_; }
  Ref of(Term term) const { return entries_[term.id()].value; }
  /// The next term that it needs, which `next` counts.
  std::optional<Term> needed(Term term, std::uint32_t& next) const;
  /// The condition of a store that otherwise puts back what was there.
  std::optional<Term> guard_of_store(Term store) const;
  Ref leaf(Term term);
  Ref junction(Term term);
  Id element(ArrayId array, Id index);
  Ref combined(Term term);

  const Context& ctx_;
  Dag& dag_;
  Arrays& arrays_;
  Paths& paths_;
  Stores& stores_;
  Stores::Store store_;
  std::uint64_t now_ = 1;
  std::vector<Entry> entries_;  // For each term of the context.
  absl::flat_hash_map<Term, Ref> locals_;
  std::vector<std::pair<Term, std::uint32_t>> stack_;
};

}  // namespace hone::symex
