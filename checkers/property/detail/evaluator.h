#pragma once

#include <array>
#include <optional>

#include "hone/checkers/property/contract.h"

namespace hone::property::detail {

/// Calls the function on one input, and applies each rule of the contract.
template <class Input, class Function, class Projection, class... Rules>
class Evaluator {
 public:
  Evaluator(Function function, Contract<Projection, Rules...> contract)
      : function_(std::move(function)), contract_(std::move(contract)) {}

  std::vector<Invariant> invariants() const {
    return std::apply([](const Rules&... rules) { return std::vector<Invariant>{rules.invariant()...}; },
                      contract_.rules);
  }

  void evaluate(const Input& input, Trial& trial) {
    std::optional<Output> output;
    try {
      output.emplace(output_of(function_, input));
    } catch (...) {
      note_throw("f(x) threw " + show_exception(), trial);
      return;
    }
    std::optional<std::string> threw;
    [&]<std::size_t... Places>(std::index_sequence<Places...>) {
      (judge(std::get<Places>(contract_.rules), input, *output, trial.observations[Places], threw), ...);
    }(std::index_sequence_for<Rules...>{});
    if (threw) note_throw("f(f(x)) threw " + *threw, trial);
  }

 private:
  using ThisCall = Call<Function, Input, Projection>;
  using Output = typename ThisCall::Output;

  template <class R>
  void judge(const R& rule, const Input& input, const Output& output, Observation& observation,
             std::optional<std::string>& threw) {
    std::string remark;
    try {
      observation.outcome = rule.check(ThisCall{function_, contract_.projection, input, output, remark});
    } catch (const FunctionThrew& again) {
      threw = again.what;
    } catch (...) {
      observation.outcome = Outcome::CheckThrew;
      remark = "the check threw " + show_exception();
    }
    if (!is_failure(observation.outcome)) return;
    // The remark comes first, since a report cuts a long note short.
    observation.note = (remark.empty() ? "" : remark + "; ") + "f(x) = " + show_guarded(output);
  }

  static void note_throw(const std::string& note, Trial& trial) {
    constexpr std::array<bool, sizeof...(Rules)> is_total{std::same_as<Rules, Total>...};
    trial.skipped = true;
    std::size_t place = 0;
    for (const bool forbids : is_total) {
      if (forbids) {
        trial.observations[place] = {Outcome::Broken, note};
        trial.skipped = false;
      }
      ++place;
    }
  }

  Function function_;
  Contract<Projection, Rules...> contract_;
};

/// Stands for an input type that is to be read off the function's parameter.
struct FromParameter {};

template <class Signature>
struct ParameterOf {
  using Type = FromParameter;
};
template <class Output, class Parameter>
struct ParameterOf<std::function<Output(Parameter)>> {
  using Type = std::remove_cvref_t<Parameter>;
};

template <class Stated, class Function>
struct InputType {
  using Type = Stated;
};
template <class Function>
  requires requires(Function function) { std::function(std::move(function)); }
struct InputType<FromParameter, Function> : ParameterOf<decltype(std::function(std::declval<Function>()))> {};

template <class Stated, class Function>
using InputOf = typename InputType<Stated, Function>::Type;

template <class Input, class Function, class Projection, class... Rules>
auto find_misfit(const Contract<Projection, Rules...>& /*contract*/) {
  if constexpr (std::same_as<Input, FromParameter>) {
    return FunctionNeedsOneParameterWhoseTypeIsKnownOrStated{};
  } else if constexpr (!std::copy_constructible<Input>) {
    return InputMustBeCopyable{};
  } else if constexpr (!std::invocable<Function&, const Input&>) {
    return FunctionMustTakeTheInputByValueOrConstReference{};
  } else if constexpr (!std::invocable<const Projection&, const Input&>) {
    return ProjectionMustTakeTheInput{};
  } else {
    return typename FirstMisfit<typename Rules::template Fits<Call<Function, Input, Projection>>...>::Type{};
  }
}

/// `Fit`, or the first reason against.
template <class Stated, class Function, class Contract>
using MisfitOf = decltype(find_misfit<InputOf<Stated, Function>, Function>(std::declval<Contract>()));

}  // namespace hone::property::detail
