#include "hone/solver/projection.h"

#include <algorithm>
#include <map>

#include "hone/core/datatypes.h"
#include "hone/core/linear.h"
#include "hone/core/simplifier.h"
#include "hone/core/specialise.h"
#include "hone/solver/detail/datatype_projection.h"
#include "hone/solver/detail/linear_projection.h"

namespace hone {
namespace {

/// Reduces the problem, step by step, to the one that `project_linear` solves.
class Projection {
 public:
  Projection(Context& ctx, const TermSet& keep, Evaluator& model)
      : ctx_(ctx), keep_(keep), model_(ctx, [this, &model](Term variable) {
          return fresh_.contains(variable) ? fresh_.at(variable) : model(variable);
        }) {}

  std::vector<Term> of(std::span<const Term> formulas) {
    literals_ = implicant(ctx_, formulas, model_);
    while (!is_linear() && (apply_definitions() || open_equations() || open_variables() || replace_reads() ||
                            replace_division() || fix_stuck_variables())) {
    }
    // A Boolean that is a literal by itself can be given the value that this needs.
    std::erase_if(literals_, [&](Term literal) {
      return ctx_.is_variable(atom_of(literal)) && !keep_.contains(atom_of(literal));
    });
    return detail::project_linear(ctx_, literals_, doomed(literals_), model_);
  }

 private:
  Term atom_of(Term literal) const {
    return ctx_.op(literal) == Op::Not ? ctx_.argument(literal, 0) : literal;
  }

  bool is_linear(Term term) const {
    const auto in = ctx_.arguments(term);
    switch (ctx_.op(term)) {
      case Op::Mul: return in.size() == 2 && ctx_.is_constant(in[0]) && ctx_.is_variable(in[1]);
      case Op::Neg: return ctx_.is_variable(in[0]);
      case Op::Add:
        return std::ranges::all_of(in,
                                   [&](Term part) { return ctx_.op(part) != Op::Add && is_linear(part); });
      default: return in.empty() && ctx_.sort(term).is_numeric();
    }
  }

  /// Whether each literal is a Boolean variable, or compares sums of variables.
  bool is_linear() const {
    return std::ranges::all_of(literals_, [&](Term literal) {
      const Term atom = atom_of(literal);
      const Op op = ctx_.op(atom);
      return op == Op::Variable || ((op == Op::Le || op == Op::Lt || (op == Op::Eq && atom == literal)) &&
                                    is_linear(ctx_.argument(atom, 0)) && is_linear(ctx_.argument(atom, 1)));
    });
  }

  std::vector<Term> doomed(std::span<const Term> terms) const {
    std::vector<Term> variables = variables_of(ctx_, terms);
    std::erase_if(variables, [&](Term variable) { return keep_.contains(variable); });
    return variables;
  }

  Term stand_in(Term term) {
    const Term variable = ctx_.variable("projected", ctx_.sort(term));
    Value value = model_(term);
    fresh_.emplace(variable, std::move(value));
    return variable;
  }

  void restate(Term formula) { literals_ = implicant(ctx_, {&formula, 1}, model_); }

  void substitute(TermMap<Term> replacements) {
    restate(Substitution(ctx_, std::move(replacements))(ctx_.all(literals_)));
  }

  bool apply_definitions() {
    const Specialised reduced = specialise(ctx_, Relation(ctx_.all(literals_), {}, doomed(literals_)));
    if (!reduced.definitions.empty()) restate(reduced.relation.guard());
    return !reduced.definitions.empty();
  }

  bool open_equations() {
    bool has_opened = false;
    for (Term& literal : literals_) {
      const std::optional<Term> opened = detail::in_terms_of_fields(ctx_, literal, model_);
      has_opened = has_opened || opened;
      literal = opened.value_or(literal);
    }
    if (has_opened) restate(simplify(ctx_, ctx_.all(literals_)));
    return has_opened;
  }

  /// A datatype that is looked into becomes its constructor, with a variable for each field.
  bool open_variables() {
    for (const Term term : subterms(ctx_, literals_)) {
      if (ctx_.op(term) != Op::Field && ctx_.op(term) != Op::Is) continue;
      const Term whole = ctx_.argument(term, 0);
      if (!ctx_.is_variable(whole) || keep_.contains(whole)) continue;
      const Value value = model_(whole);
      std::vector<Term> fields;
      for (std::uint32_t i = 0; i < value.fields().size(); ++i)
        fields.push_back(stand_in(field_of(ctx_, whole, value.constructor(), i)));
      restate(Simplifier(ctx_, {{whole, ctx_.construct(ctx_.sort(whole), value.constructor(), fields)}})(
          ctx_.all(literals_)));
      return true;
    }
    return false;
  }

  /// An array that is only read goes away: each read becomes a variable, one for each index value.
  bool replace_reads() {
    std::map<Term, std::vector<Term>> reads;
    TermSet used_whole;
    for (const Term term : subterms(ctx_, literals_)) {
      const auto arguments = ctx_.arguments(term);
      const bool is_read =
          ctx_.op(term) == Op::Select && ctx_.is_variable(arguments[0]) && !keep_.contains(arguments[0]);
      if (is_read) reads[arguments[0]].push_back(term);
      used_whole.insert(arguments.begin() + (is_read ? 1 : 0), arguments.end());
    }
    const auto array =
        std::ranges::find_if(reads, [&](const auto& entry) { return !used_whole.contains(entry.first); });
    if (array == reads.end()) return false;

    std::map<Value, Term> first_read_at;
    TermMap<Term> replacements;
    for (const Term read : array->second) {
      const Term index = ctx_.argument(read, 1);
      const auto [first, added] = first_read_at.try_emplace(model_(index), read);
      const Term element = added ? stand_in(read) : replacements.at(first->second);
      replacements.emplace(read, element);
      for (const auto& [value, other] : first_read_at) {
        const Term same = ctx_.eq(index, ctx_.argument(other, 1));
        if (added == (other != first->second)) literals_.push_back(added ? ctx_.negate(same) : same);
      }
    }
    substitute(std::move(replacements));
    return true;
  }

  /// A quotient by a constant becomes a variable with its defining bounds.
  bool replace_division() {
    for (const Term term : subterms(ctx_, literals_)) {
      if (ctx_.op(term) != Op::IntDiv && ctx_.op(term) != Op::Mod) continue;
      const Term dividend = ctx_.argument(term, 0);
      const Term divisor = ctx_.argument(term, 1);
      if (!ctx_.is_constant(divisor) || ctx_.value(divisor).number() == 0 || doomed({&dividend, 1}).empty())
        continue;
      const Term exact = ctx_.make(Op::IntDiv, {dividend, divisor});
      const Term quotient = stand_in(exact);
      const Term remainder = ctx_.sub(dividend, ctx_.mul(divisor, quotient));
      literals_.push_back(ctx_.le(ctx_.integer(0), remainder));
      literals_.push_back(ctx_.lt(remainder, ctx_.integer(ctx_.value(divisor).number().abs())));
      substitute({{exact, quotient}, {ctx_.make(Op::Mod, {dividend, divisor}), remainder}});
      return true;
    }
    return false;
  }

  /// A variable that occurs other than as a summand is given its value.
  bool fix_stuck_variables() {
    std::vector<Term> opaque;
    for (const Term literal : literals_) {
      const auto constraint = LinearConstraint::of(ctx_, literal);
      if (!constraint) {
        opaque.push_back(literal);
        continue;
      }
      for (const auto& [term, coefficient] : constraint->sum.coefficients) {
        if (!ctx_.is_variable(term)) opaque.push_back(term);
      }
    }
    const std::vector<Term> stuck = doomed(opaque);
    if (stuck.empty()) return false;
    // One at a time: fixing one factor of a product makes it linear in the other.
    substitute({{stuck[0], ctx_.constant(ctx_.sort(stuck[0]), model_(stuck[0]))}});
    return true;
  }

  Context& ctx_;
  const TermSet& keep_;
  Valuation fresh_;
  Evaluator model_;
  std::vector<Term> literals_;
};

}  // namespace

std::vector<Term> project(Context& ctx, std::span<const Term> formulas, const TermSet& keep,
                          Evaluator& model) {
  return Projection(ctx, keep, model).of(formulas);
}

std::vector<Term> as_bounds(Context& ctx, std::span<const Term> cube) {
  std::vector<Term> result;
  for (const Term literal : cube) {
    const auto equation = LinearConstraint::of(ctx, literal);
    if (!equation || equation->kind != LinearConstraint::Kind::Equal) {
      result.push_back(literal);
      continue;
    }
    for (const int sign : {1, -1})
      result.push_back(
          LinearConstraint{equation->sum.times(sign), LinearConstraint::Kind::AtMost, equation->sort}.to_term(
              ctx));
  }
  return result;
}

}  // namespace hone
