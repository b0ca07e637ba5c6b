#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "hone/analysis/invariants/detail/hull.h"
#include "hone/core/tape.h"

namespace hone::detail {

/// What is guessed about a predicate: a hull for each combination of its splitters that a state has had.
class Cases {
 public:
  struct Case {
    Hull hull;
    std::vector<Term> facts = {};
    bool stale = true;  ///< The facts are behind the hull.
  };

  /// `clock` is shared by all predicates, and tells which of them changed last.
  Cases(Context& ctx, std::span<const Term> parameters, Templates templates, std::uint64_t& clock);
  Cases(const Cases&) = delete;
  Cases& operator=(const Cases&) = delete;

  /// Takes values for the parameters. Returns whether that weakened anything.
  bool add(std::span<const Value> state);
  /// The condition of the case that the last state belongs to.
  Term last_condition() const { return last_condition_; }
  /// Claims nothing any more.
  void give_up();
  bool has_unwieldy_equation() const;
  void drop_unwieldy_equations();

  std::vector<Term> conditions() const;
  /// `{false}` for a condition that is no case.
  std::vector<Term> facts(Term condition);
  Term formula(Term condition);
  Term formula();
  /// When the case, or any case, changed last.
  std::uint64_t changed(Term condition) const;
  std::uint64_t changed() const { return changed_; }

 private:
  bool place(std::span<const Value> sample);
  void touch(Term condition);

  Context& ctx_;
  Templates templates_;
  Tape sampler_;
  std::uint64_t& clock_;
  std::map<Term, Case> cases_;
  std::map<Term, std::uint64_t> changes_;
  std::uint64_t changed_ = 0;
  std::vector<std::vector<Value>> samples_;  // Those that weakened something, to sort them anew.
  std::size_t sample_size_;
  Term last_condition_;
  bool given_up_ = false;
};

}  // namespace hone::detail
