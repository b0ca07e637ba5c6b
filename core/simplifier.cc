#include "hone/core/simplifier.h"

#include "hone/core/detail/rewrite.h"

namespace hone {

std::optional<Term> Simplifier::known(Term term) const {
  if (ctx_->is_constant(term)) return term;
  if (const auto found = results_.find(term); found != results_.end()) return found->second;
  return ctx_->arguments(term).empty() ? std::optional(term) : std::nullopt;
}

Term Simplifier::operator()(Term term) {
  Context& ctx = *ctx_;
  if (const auto result = known(term)) return *result;

  // Not `post_order`: with known values put in, most of a large step lies in branches that are not taken.
  struct Frame {
    Term term;
    std::size_t first_operand;
  };
  std::vector<Frame> stack{{term, 0}};
  std::vector<Term> operands;
  while (!stack.empty()) {
    const Frame frame = stack.back();
    const Op op = ctx.op(frame.term);
    const auto arguments = ctx.arguments(frame.term);
    const auto have = std::span(operands).subspan(frame.first_operand);
    const bool decided = op == Op::Ite && !have.empty() && ctx.is_constant(have[0]);
    const bool absorbed =
        (op == Op::And || op == Op::Or) && !have.empty() && have.back() == Term::truth(op == Op::Or);
    if (absorbed || have.size() == (decided ? 2 : arguments.size())) {
      const Term result = absorbed || decided ? have.back() : detail::rewrite(ctx, frame.term, have);
      results_.emplace(frame.term, result);
      operands.resize(frame.first_operand);
      operands.push_back(result);
      stack.pop_back();
      continue;
    }
    const Term next = arguments[decided && have[0].is_false() ? 2 : have.size()];
    if (const auto result = known(next)) {
      operands.push_back(*result);
    } else {
      stack.push_back({next, operands.size()});
    }
  }
  return operands[0];
}

}  // namespace hone
