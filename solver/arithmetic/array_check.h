#pragma once

#include <map>

#include "hone/solver/arithmetic/encoder.h"

namespace hone::arithmetic {

/// The encoder takes each read of an array, and each equation between two, as a new variable. This checks one
/// model of that, and completes it (Christ and Hoenicke, FroCoS 2015). Arrays that are joined by equations,
/// by choices and by stores at other indices must have the same element at an index.
class ArrayCheck {
 public:
  /// Right after `Sat`.
  ArrayCheck(Context& ctx, Encoder& encoder);

  /// Valid formulas that the model breaks.
  const std::vector<Term>& lemmas() const { return lemmas_; }
  /// If there are none.
  Value value(Term term);

 private:
  using Place = std::uint32_t;

  struct Link {
    Place to;
    Term condition;  ///< For a store, its index.
    std::optional<Number> except;
  };
  struct Cell {
    Place array;
    std::optional<Term> index;  ///< Nothing for all that no store names.
    Term element;
  };
  struct Array {
    std::vector<Link> links;
    std::optional<Term> fill;
    std::optional<Term> usual;
    std::vector<std::pair<Number, Term>> elements;
    /// How the last search came here, and from which cell.
    std::size_t search = 0;
    std::size_t cell = 0;
    Place from = 0;
    const Link* by = nullptr;
  };

  Place place_of(Term array);
  void link(Term a, Term b, Term condition, const std::optional<Number>& except = {});
  void take_in(Term term);
  void check(std::span<const Cell> cells, const std::optional<Number>& index);
  void spread(std::span<const Cell> cells, std::size_t first, const std::optional<Number>& index);
  void compare(const Cell& first, const Cell& other);

  Context& ctx_;
  Encoder& encoder_;
  TermMap<Place> places_;
  std::vector<Array> arrays_;
  std::map<Number, std::vector<Cell>> cells_;
  std::size_t search_ = 0;
  std::vector<Term> lemmas_;
};

}  // namespace hone::arithmetic
