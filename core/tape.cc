#include "hone/core/tape.h"

namespace hone::detail {

Tape::Tape(const Context& ctx, std::span<const Term> inputs, std::span<const Term> outputs) : ctx_(&ctx) {
  const auto place = [&](Term term) {
    const auto slot = static_cast<std::uint32_t>(slots_.size());
    places_[term] = slot;
    slots_.push_back(ctx.is_constant(term) ? ctx.value(term) : Value::zero(ctx.sort(term)));
    return slot;
  };
  for (const Term input : inputs) place(input);
  const auto done = [&](Term term) {
    if (places_.contains(term)) return true;
    if (ctx.is_quantifier(term)) code_.push_back({term, nullptr, {}, 0, 0, place(term)});
    return ctx.is_quantifier(term);
  };
  const auto compile = [&](Term term) {
    const auto arguments = ctx.arguments(term);
    if (arguments.empty() && !ctx.is_constant(term))
      throw std::out_of_range("'" + ctx.name(term) + "' has no value");
    const std::uint32_t result = place(term);
    if (arguments.empty()) return;
    code_.push_back({term,
                     info(ctx.op(term)).evaluate,
                     {{}, ctx.sort(arguments[0]), ctx.sort(term), ctx.indices(term)},
                     static_cast<std::uint32_t>(operands_.size()),
                     static_cast<std::uint32_t>(arguments.size()),
                     result});
    for (const Term argument : arguments) operands_.push_back(places_.at(argument));
    scratch_.resize(std::max(scratch_.size(), arguments.size()));
  };
  for (const Term output : outputs) {
    post_order(ctx, output, done, compile);
    outputs_.push_back(places_.at(output));
  }
  std::vector<Term> terms;
  for (const Instruction& step : code_) terms.push_back(step.term);
  on_words_ = WordTape::of(ctx, terms, places_, inputs.size());
}

void Tape::run() {
  if (on_words_ && on_words_->run(slots_, outputs_)) return;
  for (Instruction& step : code_) {
    if (step.evaluate == nullptr) {
      slots_[step.result] =
          Evaluator(*ctx_, [&](Term input) { return slots_[places_.at(input)]; })(step.term);
      continue;
    }
    for (std::uint32_t i = 0; i < step.operand_count; ++i)
      scratch_[i] = slots_[operands_[step.first_operand + i]];
    step.shape.values = std::span(scratch_).first(step.operand_count);
    slots_[step.result] = step.evaluate(step.shape);
  }
}

}  // namespace hone::detail
