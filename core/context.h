#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hone/core/operators.h"
#include "hone/core/sort.h"
#include "hone/core/term.h"
#include "hone/core/value.h"

namespace hone {

/// Owns a hash-consed arena of terms. Use one per thread; nothing is shared between contexts.
/// References and spans that it returns stay valid for its lifetime. Ill-sorted terms throw `SortError`.
class Context {
 public:
  Context();
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Sort array_sort(Sort index, Sort element);
  /// Every call makes a new sort.
  Sort enum_sort(std::string name, std::vector<std::string> literals);
  /// Every call makes a new sort, which may only be a part of other sorts until it is defined.
  Sort datatype_sort(std::string name, std::vector<Sort> arguments = {});
  /// Datatypes that hold each other are defined together. Throws `Unsupported` past the limits of `Sort`.
  void define_datatypes(std::vector<std::pair<Sort, std::vector<Constructor>>> definitions);

  /// Every call makes a new variable; the name is only for printing.
  Term variable(std::string name, Sort sort);
  /// A new variable for one quantifier to bind. It never counts as free.
  Term bound_variable(std::string name, Sort sort);
  Term constant(Sort sort, const Value& value);
  Term integer(const Number& value) { return constant(Sort::integer(), value); }
  Term real(const Number& value) { return constant(Sort::real(), value); }
  /// Wraps `value` around to the width.
  Term bit_vector(std::uint32_t width, const Number& value);

  /// Exactly this application, not simplified. A quantifier takes its bound variables, then its body.
  Term make(Op op, std::span<const Term> arguments, Indices indices = {});
  Term make(Op op, std::initializer_list<Term> arguments, Indices indices = {}) {
    return make(op, std::span(arguments.begin(), arguments.size()), indices);
  }
  Term constant_array(Sort array_sort, Term fill);
  Term construct(Sort datatype, std::uint32_t constructor, std::span<const Term> fields = {});
  /// `term` with other arguments of the same sorts.
  Term with_arguments(Term term, std::span<const Term> arguments);

  // Shorthands. They fold `true`, `false` and double negation, and nothing else.
  Term negate(Term formula);
  Term all(std::span<const Term> formulas) { return junction(Op::And, formulas); }
  Term any(std::span<const Term> formulas) { return junction(Op::Or, formulas); }
  Term all(std::initializer_list<Term> formulas) {
    return junction(Op::And, {formulas.begin(), formulas.size()});
  }
  Term any(std::initializer_list<Term> formulas) {
    return junction(Op::Or, {formulas.begin(), formulas.size()});
  }
  Term implies(Term premise, Term conclusion) { return any({negate(premise), conclusion}); }
  Term ite(Term condition, Term then, Term otherwise);
  Term eq(Term a, Term b) { return make(Op::Eq, {a, b}); }
  Term le(Term a, Term b) { return make(Op::Le, {a, b}); }
  Term lt(Term a, Term b) { return make(Op::Lt, {a, b}); }
  Term add(Term a, Term b) { return make(Op::Add, {a, b}); }
  Term sub(Term a, Term b) { return make(Op::Sub, {a, b}); }
  Term mul(Term a, Term b) { return make(Op::Mul, {a, b}); }

  Op op(Term term) const { return nodes_[term.id()].op; }
  Sort sort(Term term) const { return sorts_[nodes_[term.id()].sort]; }
  std::span<const Term> arguments(Term term) const {
    return {nodes_[term.id()].arguments, nodes_[term.id()].arity};
  }
  Term argument(Term term, std::size_t i) const { return arguments(term)[i]; }
  Indices indices(Term term) const;
  bool is_constant(Term term) const { return op(term) == Op::Constant; }
  bool is_variable(Term term) const { return op(term) == Op::Variable; }
  bool is_quantifier(Term term) const { return op(term) == Op::Forall || op(term) == Op::Exists; }
  /// Of a constant.
  const Value& value(Term term) const;
  /// Of a variable, free or bound.
  const std::string& name(Term term) const;
  /// The number of terms made so far.
  std::size_t size() const { return nodes_.size(); }

 private:
  struct Node {
    const Term* arguments = nullptr;
    std::uint32_t arity = 0;
    std::uint32_t sort = 0;
    std::uint32_t first = 0;  // For a leaf, the place of its value or name.
    std::uint32_t second = 0;
    std::uint32_t hash = 0;
    Op op = Op::Constant;
    Rounding rounding = Rounding::NearestEven;
  };
  struct Tables;

  detail::CompoundSort& undefined_datatype(Sort sort);
  std::uint32_t sort_id(Sort sort);
  Term append(const Node& node);
  Term named_leaf(Op op, std::string name, Sort sort);
  Term intern(Op op, std::uint32_t sort, std::span<const Term> arguments, Indices indices);
  Term junction(Op op, std::span<const Term> formulas);

  std::vector<Node> nodes_;
  std::vector<Sort> sorts_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace hone
