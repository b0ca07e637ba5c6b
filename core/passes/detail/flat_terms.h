#pragma once

#include "hone/core/passes/detail/flat_sorts.h"

namespace hone::detail {

/// Takes the terms of one clause apart, as `FlatSorts` says. Where that is not exact, it allows more.
class FlatTerms {
 public:
  using Parts = std::vector<Term>;
  /// A selector that was applied to another constructor may give anything.
  struct OpenResult {
    Term table;
    Parts operand;
    Parts result;
  };

  /// `tables` are the arrays that hold such results. Each read of one becomes new variables.
  FlatTerms(Context& ctx, FlatSorts& sorts, const TermSet& tables)
      : ctx_(ctx), sorts_(sorts), tables_(tables) {}

  /// Makes variables for its parts.
  const Parts& declare(Term variable);
  void declare(Term variable, Parts parts) { results_[variable] = std::move(parts); }
  /// Only once, and before any other term.
  Term constraint(Term formula);
  const Parts& operator()(Term term);

  /// All that it has made.
  const std::vector<Term>& variables() const { return variables_; }
  /// What is known of those.
  const std::vector<Term>& conditions() const { return conditions_; }
  const std::vector<OpenResult>& open_results() const { return open_results_; }

 private:
  using View = std::span<const Term>;

  Parts fresh(Sort sort, const std::string& name);
  void require_possible(View parts, Sort sort);
  Parts take_apart(Term term);
  Parts constant(Sort sort, const Value& value);
  Parts construct(Sort sort, std::uint32_t constructor, std::span<const Parts> fields);
  Parts field(Term whole, Indices place);
  Parts on_array(Term term);
  Term all_equal(View a, View b);
  Term equal(View a, View b, Sort sort);
  Term whole(Term term) { return sorts_.whole(View(results_.at(term)), ctx_.sort(term)); }

  Context& ctx_;
  FlatSorts& sorts_;
  const TermSet& tables_;
  absl::node_hash_map<Term, Parts> results_;
  absl::flat_hash_map<std::pair<Term, std::uint32_t>, std::vector<Parts>> measured_fields_;
  TermSet asserted_;
  std::vector<Term> variables_;
  std::vector<Term> conditions_;
  std::vector<OpenResult> open_results_;
};

}  // namespace hone::detail
