#pragma once

#include <array>
#include <vector>

#include "hone/core/walk.h"
#include "hone/solver/backends/detail/open_cases.h"

namespace hone::detail {

/// Turns terms into a library's own, with core's meaning of every operator, and remembers its results.
/// The builder speaks plain SMT-LIB, and throws `Unsupported` for what its library lacks:
///
///     Native variable(Term, Sort, bool bound);
///     Native scalar(Sort, const Number&);
///     Native apply(Op, std::span<const Native>, Sort result, Indices);
///     static Term avoid_faults(Context&, Term);  // An equal term to use in its place, or the term itself.
template <class Builder>
class Translator {
 public:
  using Native = Builder::Native;

  Translator(Context& ctx, Builder& builder) : ctx_(&ctx), builder_(&builder) {}

  Native operator()(Term term) {
    const auto done = [&](Term next) { return results_.contains(next); };
    post_order(*ctx_, term, done, [&](Term next) {
      Native built = build(next);
      results_.emplace(next, std::move(built));
    });
    return results_.at(term);
  }

 private:
  /// The arguments are done, so the calls back into the translator nest only as deep as sorts do.
  Native build(Term term) {
    const Op op = ctx_->op(term);
    const Sort sort = ctx_->sort(term);
    if (op == Op::Constant) return constant(sort, ctx_->value(term));
    if (op == Op::Variable || op == Op::Bound) return builder_->variable(term, sort, op == Op::Bound);
    if (const Term safer = Builder::avoid_faults(*ctx_, term); safer != term) return (*this)(safer);
    std::vector<Native> arguments;
    for (const Term argument : ctx_->arguments(term)) arguments.push_back(results_.at(argument));
    Native plain = builder_->apply(op, arguments, sort, ctx_->indices(term));
    const auto open = open_case(*ctx_, term);
    if (!open) return plain;
    return builder_->apply(Op::Ite, std::array{(*this)(open->condition), (*this)(open->result), plain}, sort,
                           {});
  }

  Native constant(Sort sort, const Value& value) {
    if (sort.is_scalar()) return builder_->scalar(sort, value.number());
    if (sort.is_datatype()) {
      std::vector<Native> fields;
      for (const Selector& selector : sort.constructors()[value.constructor()].selectors)
        fields.push_back(constant(selector.sort, value.fields()[fields.size()]));
      return builder_->apply(Op::Construct, fields, sort, {value.constructor()});
    }
    Native array =
        builder_->apply(Op::ConstArray, std::array{constant(sort.element(), value.fill())}, sort, {});
    for (const auto& [index, element] : value.entries()) {
      const std::array arguments{array, constant(sort.index(), index), constant(sort.element(), element)};
      array = builder_->apply(Op::Store, arguments, sort, {});
    }
    return array;
  }

  Context* ctx_;
  Builder* builder_;
  TermMap<Native> results_;
};

}  // namespace hone::detail
