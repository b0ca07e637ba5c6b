#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "hone/core/term.h"

namespace hone {

/// A set of terms in their own order, such as the variables or predicates of a precision.
class SortedTerms {
 public:
  SortedTerms() = default;
  explicit SortedTerms(std::span<const Term> terms) {
    for (const Term term : terms) insert(term);
  }

  void insert(Term term) {
    if (!contains(term)) terms_.insert(std::ranges::lower_bound(terms_, term), term);
  }
  bool contains(Term term) const { return std::ranges::binary_search(terms_, term); }
  void erase_if(auto condition) { std::erase_if(terms_, condition); }

  auto begin() const { return terms_.begin(); }
  auto end() const { return terms_.end(); }
  std::size_t size() const { return terms_.size(); }
  bool operator==(const SortedTerms&) const = default;

 private:
  std::vector<Term> terms_;
};

}  // namespace hone
