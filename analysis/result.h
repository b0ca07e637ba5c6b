#pragma once

#include <concepts>
#include <string>
#include <variant>

namespace hone {

/// Whatever shows that a model is safe: an invariant, a reachability graph, a graph without bad cycles.
template <class P>
concept Proof = std::movable<P>;

template <Proof P>
struct Safe {
  P proof;
};

template <class C>
struct Unsafe {
  C counterexample;
};

struct Unknown {
  std::string reason;
};

template <Proof P, class C>
using SafetyResult = std::variant<Safe<P>, Unsafe<C>, Unknown>;

/// The result for a `Program`, `TransitionSystem` or `HornSystem`.
template <class Form>
using Result = SafetyResult<typename Form::Invariant, typename Form::Counterexample>;

/// Proposes a verdict with its evidence. If `check` throws `Interrupted`, calling it again resumes.
template <class T>
concept Checker = requires(T checker) {
  { checker.check() } -> std::same_as<SafetyResult<typename T::Proof, typename T::Counterexample>>;
};

}  // namespace hone
