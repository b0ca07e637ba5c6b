#pragma once

#include <functional>
#include <string>
#include <type_traits>

#include "hone/checkers/property/detail/shapes.h"
#include "hone/checkers/property/detail/show.h"

namespace hone::property::detail {

/// The output of a function that returns `void`.
struct Nothing {};

template <class Function, class Argument>
using Returned = std::remove_cvref_t<std::invoke_result_t<Function&, const Argument&>>;

template <class Function, class Argument>
auto output_of(Function& function, const Argument& argument) {
  if constexpr (std::is_void_v<Returned<Function, Argument>>) {
    std::invoke(function, argument);
    return Nothing{};
  } else {
    return std::invoke(function, argument);
  }
}

/// Carries a throw of the function through the check that called it, to tell it from the check's own.
struct FunctionThrew {
  std::string what;
};

/// One call of the function, as the rules see it.
template <class F, class In, class Projection>
struct Call {
  using Function = F;
  using Input = In;
  using Output = std::conditional_t<std::is_void_v<Returned<F, In>>, Nothing, Returned<F, In>>;
  /// A function from a record to a record has its collection in the same place in both.
  static constexpr bool kProjectsOutput = std::same_as<Input, Output> && !Collection<Output>;
  using InputItems = Returned<const Projection, Input>;
  using OutputItems = std::conditional_t<kProjectsOutput, InputItems, Output>;

  Function& function;
  const Projection& projection;
  const Input& input;
  const Output& output;
  std::string& remark;  ///< What a rule that fails adds to the report.

  decltype(auto) input_items() const { return std::invoke(projection, input); }

  decltype(auto) output_items() const {
    if constexpr (kProjectsOutput) {
      return std::invoke(projection, output);
    } else {
      return (output);
    }
  }

  /// f(f(x)).
  auto again() const {
    try {
      return output_of(function, output);
    } catch (...) {
      throw FunctionThrew{show_exception()};
    }
  }
};

/// A parameter of an invariant is a number, or a function that computes one from the input.
template <class Parameter, class Input>
auto number_for(const Parameter& parameter, [[maybe_unused]] const Input& input) {
  if constexpr (std::invocable<const Parameter&, const Input&>) {
    return std::invoke(parameter, input);
  } else {
    return parameter;
  }
}

template <class Parameter, class Call>
using NumberFor = decltype(number_for(std::declval<Parameter>(), std::declval<typename Call::Input>()));

}  // namespace hone::property::detail
