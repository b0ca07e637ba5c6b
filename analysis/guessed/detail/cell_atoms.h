#pragma once

#include <optional>
#include <vector>

#include "hone/analysis/guessed/detail/cube_table.h"
#include "hone/analysis/guessed/detail/heap_layout.h"
#include "hone/analysis/guessed/detail/sampled_states.h"
#include "hone/core/tape.h"

namespace hone::detail {

/// What can be said at one location about one cell of a site: comparisons among the variables, the cell's
/// address, its fields, and the fields of the cells that it points to.
class CellAtoms {
 public:
  /// The variable `cell` stands for its index. The states rule out atoms that are of no use.
  CellAtoms(Context& ctx, const HeapLayout& layout, const HeapLayout::Site& site, Term cell,
            std::span<const Term> live, std::span<const SampledStates::State> states);

  std::size_t size() const { return atoms_.size(); }
  Term formula(AtomLiteral literal) const;
  bool is_about_the_cell(AtomLiteral literal) const;
  /// Whether it says which cell that is.
  bool names_the_cell(AtomLiteral literal) const;
  /// Puts a literal before those that imply it.
  void sort_weakest_first(AtomCube& literals) const;
  /// The literals that hold of the cell. Of an atom that speaks of garbage both may, and neither must.
  AtomCube may_hold(const SampledStates::State& state, const Number& cell) {
    return literals_of(values_in(state, cell), true);
  }
  AtomCube must_hold(const SampledStates::State& state, const Number& cell) {
    return literals_of(values_in(state, cell), false);
  }
  /// Adds what may hold of the cells of the states that this was made with.
  void add_samples_to(CubeTable& table) const;

 private:
  struct Quantity {
    Term term;
    Term kind;
    int depth;  // 0 for a variable or the address, and one more for each field that is read.
    std::optional<std::size_t> link = {};  // The quantity that points to its cell,
    std::int64_t base = 0;                 // and the first address of that cell's site.
  };
  /// `left - right = constant`, or `<=`. A Boolean is 0 or 1.
  struct Atom {
    std::size_t left;
    std::optional<std::size_t> right;
    std::int64_t constant;
    bool is_equation;
  };
  using Values = std::vector<std::int64_t>;

  void add_quantities(const HeapLayout& layout, const HeapLayout::Site& site, Term cell,
                      std::span<const Term> live);
  Values values_in(const SampledStates::State& state, const Number& cell);
  void compare_with_constants(std::size_t quantity, const std::set<Number>& constants);
  void compare(std::size_t left, std::size_t right);
  AtomCube literals_of(const Values& values, bool takes_garbage) const;
  static bool holds(const Atom& atom, const Values& values);

  Context& ctx_;
  std::vector<Quantity> quantities_;
  std::size_t address_ = 0;  // Its place among them, after the variables.
  std::optional<Tape> tape_;
  std::vector<Values> seen_;
  std::vector<Atom> atoms_;
};

}  // namespace hone::detail
