#pragma once

#include "hone/core/bits/netlist.h"
#include "hone/core/budget.h"
#include "hone/core/walk.h"

namespace hone::bits {

/// How values are laid out as bits. An array is its cells in a row, or else a `Memory`.
class Layout {
 public:
  explicit Layout(std::size_t most_array_bits) : most_array_bits_(most_array_bits) {}

  /// 0 for a memory. Throws `Unsupported` on a sort that is neither finite nor made of bits.
  std::size_t width(Sort sort) const;
  bool is_memory(Sort sort) const { return width(sort) == 0; }

  Lits encode(Sort sort, const Value& value) const;
  Value decode(Sort sort, const Bits& bits) const;
  /// The formula that a bit of `term` is set.
  Term bit(Context& ctx, Term term, std::size_t place) const;

 private:
  std::size_t most_array_bits_;
};

/// Turns terms into gates of a netlist. Its functions throw `Unsupported` on what has no circuit.
class TermBlaster {
 public:
  TermBlaster(const Context& ctx, const Layout& layout, Netlist& netlist, const Budget& budget)
      : ctx_(ctx), layout_(layout), netlist_(netlist), aig_(netlist.aig), budget_(budget) {}

  /// Makes leaves for a variable, and constrains them to its sort.
  const Lits& declare(Term variable);
  /// Every variable in it must have been declared.
  Lits operator()(Term term);
  Lit formula(Term term) { return (*this)(term)[0]; }

  /// The variables that have been read as memories, in the order of those.
  const std::vector<Term>& memories() const { return memories_; }
  /// What turns the memory `variable` into `next`.
  std::vector<Memory::Write> writes(Term variable, Term next);

 private:
  Lits of_operator(Term term);
  Lits of_array_operator(Term term);
  std::vector<Term> array_nodes(Term array) const;
  Lits read(Term array, const Lits& index);
  Lits port(Term variable, const Lits& index);

  const Context& ctx_;
  const Layout& layout_;
  Netlist& netlist_;
  Aig& aig_;
  const Budget& budget_;
  TermMap<Lits> results_;
  std::vector<Term> memories_;
};

}  // namespace hone::bits
