#pragma once

#include "hone/core/relation.h"

namespace hone {

/// A sequence of n steps in static single assignment form. Position i is the state after i steps.
/// This is the only place that makes timed variables, so a formula and its indexing cannot disagree.
class Unroller {
 public:
  explicit Unroller(Context& ctx) : ctx_(&ctx) {}

  /// Starts over at position 0. Timed variables are reused, so that equal prefixes give equal terms.
  void reset();
  /// Appends a step, and returns the formula that it is taken.
  Term append(const Relation& step);
  std::size_t position() const { return position_; }

  /// A term over the state at the latest position.
  Term timed(Term term);
  /// A term over the state at a position up to the latest.
  Term timed_at(Term term, std::size_t position);
  /// The timed variable for a local of the step that leaves `position`, or for a state variable at 0.
  Term copy(Term variable, std::size_t position);
  /// Undoes `timed`, for a term that speaks of one position.
  Term untimed(Term term);
  /// Whether a timed variable holds part of the state at `position`. A local never does.
  bool is_state_at(Term timed_variable, std::size_t position) const;

 private:
  struct Life {
    Term variable;
    std::size_t from;
    std::size_t until;
  };
  std::vector<Term>& versions(Term variable);
  Term latest(Term variable) { return versions(variable).back(); }

  Context* ctx_;
  std::size_t position_ = 0;
  absl::flat_hash_map<std::pair<Term, std::size_t>, Term> copies_;
  TermMap<Life> lives_;
  TermMap<std::vector<Term>> versions_;
};

}  // namespace hone
