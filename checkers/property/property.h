#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "hone/checkers/property/contract.h"
#include "hone/checkers/property/detail/evaluator.h"
#include "hone/checkers/property/detail/run.h"
#include "hone/checkers/property/detail/standard_types.h"
#include "hone/checkers/property/options.h"
#include "hone/checkers/property/result.h"
#include "hone/checkers/property/source.h"

/// Checks of a function that need no reference answers:
///
///     const auto checks = derive(sorted, contract(permutation(), idempotent()));
///     const auto result = check(checks);
namespace hone::property {

namespace detail {
struct ChecksAccess;
}  // namespace detail

/// What `derive` makes of a function and its contract. Copies share the function.
template <class Input>
class Checks {
 public:
  const std::vector<Invariant>& invariants() const { return invariants_; }

 private:
  friend detail::ChecksAccess;
  Checks(std::vector<Invariant> invariants, detail::Evaluate<Input> evaluate)
      : invariants_(std::move(invariants)), evaluate_(std::move(evaluate)) {}

  std::vector<Invariant> invariants_;
  detail::Evaluate<Input> evaluate_;
};

struct detail::ChecksAccess {
  template <class Input, class Function, class Projection, class... Rules>
  static Checks<Input> make(Function function, Contract<Projection, Rules...> contract) {
    const auto evaluator = std::make_shared<Evaluator<Input, Function, Projection, Rules...>>(
        std::move(function), std::move(contract));
    return {evaluator->invariants(),
            [evaluator](const Input& input, Trial& trial) { evaluator->evaluate(input, trial); }};
  }

  template <class Input, class G>
  static TypedSubject<Input, G> subject(const Checks<Input>& checks, G& generator) {
    return {generator, checks.evaluate_};
  }
};

/// Binds a contract to a function of one input, and calls nothing. `Input` is that of the function's
/// parameter, unless it is stated.
template <class Input = detail::FromParameter, class Function, class Contract>
  requires std::same_as<detail::MisfitOf<Input, Function, Contract>, detail::Fit>
Checks<detail::InputOf<Input, Function>> derive(Function function, Contract contract) {
  return detail::ChecksAccess::make<detail::InputOf<Input, Function>>(std::move(function),
                                                                      std::move(contract));
}

/// The contract does not fit the function. The compiler's message gives the reason, as `Why`.
template <class Input = detail::FromParameter, class Function, class Contract,
          class Why = detail::MisfitOf<Input, Function, Contract>>
  requires(!std::same_as<Why, detail::Fit>)
Why derive(Function function, Contract contract) = delete;

/// Runs the checks on inputs from `generator(source)`. If that throws in a trial, so does this.
template <class Input, Generator<Input> G>
[[nodiscard]] Result<Input> check(const Checks<Input>& checks, G generator, const Options& options = {}) {
  auto subject = detail::ChecksAccess::subject(checks, generator);
  return detail::with_type<Input>(detail::run(subject, checks.invariants(), options));
}

/// Runs the checks on inputs from their type.
template <HasArbitrary Input>
[[nodiscard]] Result<Input> check(const Checks<Input>& checks, const Options& options = {}) {
  return property::check(checks, &detail::draw_any<Input>, options);
}

}  // namespace hone::property
