#pragma once

#include <map>
#include <set>
#include <vector>

#include "hone/core/program.h"

namespace hone::detail {

/// What the terms of a program tell about its heap. A front end writes each field of the objects from one
/// allocation as an array, which a pointer indexes less some constant. Any other array is read in the same
/// way.
class HeapLayout {
 public:
  struct Site {
    Number base;               ///< The pointer to its first cell.
    std::vector<Term> fields;  ///< Arrays of integers or Booleans.
    Term pointers;             ///< The kind of those that index it.
  };

  HeapLayout(const Context& ctx, const Program& blocks);

  const std::vector<Site>& sites() const { return sites_; }
  /// Whether some field points to cells.
  bool has_links() const;
  /// The variables that point to the first cell of a site that is not yet allocated.
  const std::vector<Term>& frontiers() const { return frontiers_; }
  /// Integers are of one kind if they are ever compared, added or copied. An array is of the kind of its
  /// elements.
  Term kind_of(Term term) const;
  /// Those that the program compares with integers of this kind, or gives to them.
  const std::set<Number>& constants_of(Term kind) const;

 private:
  void relate(Term term, Term other);
  void relate_arguments(Term term);
  void find_sites(std::span<const Term> model);
  void find_frontiers(std::span<const Term> model);

  const Context& ctx_;
  TermMap<Term> parents_;
  std::vector<std::pair<Term, Number>> met_constants_;
  std::map<Term, std::set<Number>> constants_;
  std::set<Number> no_constants_;
  std::vector<Site> sites_;
  std::vector<Term> frontiers_;
};

/// The variable that an array is made from by stores and choices, if there is one.
std::optional<Term> underlying_array(const Context& ctx, Term array);

}  // namespace hone::detail
