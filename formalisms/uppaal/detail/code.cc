#include "hone/formalisms/uppaal/detail/code.h"

#include "hone/core/interpreter.h"

namespace hone::detail::uppaal {

void Code::branch(Term condition, Block then, Block otherwise) {
  if (ctx_->is_constant(condition)) {
    emit(condition.is_true() ? then : otherwise);
  } else if (!then.empty() || !otherwise.empty()) {
    emit(Stmt::branch(condition, Stmt::sequence(std::move(then)), Stmt::sequence(std::move(otherwise))));
  }
}

void Code::require(Term condition, const Token& at, std::string message) {
  if (!condition.is_true()) emit(network_->require(*ctx_, condition, std::move(message), at.position()));
}

void Code::require_defined(Term condition, const Token& at, std::string feature) {
  if (condition.is_true()) return;
  require(condition, at, std::move(feature));
  network_->faults.back().is_open = true;
}

void Code::run(const Block& block, const Token& at, Valuation& state) const {
  if (const Fault failure = execute(*ctx_, Stmt::sequence(block), {}, state)) throw at.error(*failure);
  const std::int64_t number = *state.at(network_->fault).number().to_int64();
  if (number == 0) return;
  const TimedNetwork::Fault& fault = network_->faults[number - 1];
  if (fault.is_open) throw Unsupported(fault.message, fault.origin);
  throw at.error(fault.message);
}

Code::Block Code::collect(absl::FunctionRef<void()> build) {
  Block outer = std::exchange(block_, {});
  build();
  return std::exchange(block_, std::move(outer));
}

Integer Code::temporary(const Range& range) {
  const auto low = static_cast<std::int32_t>(range.low);
  return {network_->add_integer(
              *ctx_, {unique_name("@value"), low, static_cast<std::int32_t>(range.high), low}, true),
          range};
}

Integer Code::snapshot(const Integer& value) {
  if (value.is_constant()) return value;
  const Integer copy = temporary(value.range);
  assign(copy.term, value.term);
  return copy;
}

void Code::try_out(absl::FunctionRef<void()> build) {
  const std::size_t data = network_->data.size();
  const std::size_t faults = network_->faults.size();
  collect(build);
  network_->data.resize(data);
  network_->faults.resize(faults);
}

std::vector<std::int64_t> Code::compute(const Token& at, absl::FunctionRef<std::vector<Integer>()> build) {
  std::vector<std::int64_t> values;
  const std::size_t first_temporary = network_->data.size();
  try_out([&] {
    const std::vector<Integer> results = build();
    Valuation state{{network_->fault, 0}};
    for (const TimedNetwork::Data& variable : std::span(network_->data).subspan(first_temporary))
      state[variable.term] = Value::zero(ctx_->sort(variable.term));
    run(block_, at, state);
    Evaluator evaluate(*ctx_, state);
    for (const Integer& result : results) values.push_back(*evaluate(result.term).number().to_int64());
  });
  return values;
}

void Code::spend(const Token& at, std::int64_t steps) {
  constexpr std::int64_t most_steps = 4'000'000;
  steps_ += steps;
  if (steps_ > most_steps)
    unsupported(at, "a model that expands to more than " + std::to_string(most_steps) + " operations");
}

}  // namespace hone::detail::uppaal
