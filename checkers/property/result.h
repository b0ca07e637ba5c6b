#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace hone::property {

/// The kinds of invariant. Only an isolated run checks the last two, and it does so whatever the contract.
enum class Kind : std::uint8_t {
  // clang-format off
  Permutation, Subset, LengthPreserving, LengthEquals, DistinctOutput, OutputPredicate, NonEmptyPreserving,
  ConcatenationPreserving, ChunkMaxLength, NonNegative, RangeBound, Idempotent, Involution, RoundTrip, Total,
  NoCrash, Terminates,
  // clang-format on
};

/// Such as `length preserving`.
std::string_view name(Kind kind);

struct Invariant {
  Kind kind;
  std::string description;
  bool operator==(const Invariant&) const = default;
};

template <class Input>
struct Counterexample {
  Input input;
  std::string text;      ///< The input, printed.
  std::string observed;  ///< What happened on it, such as `f(x) = {1, 0}`.
};

template <class Input>
struct Violation {
  Kind kind;
  std::string description;
  bool check_threw;     ///< The check threw, as in a predicate or a decoder, and so gave no answer.
  std::uint64_t trial;  ///< The trial that met `first`, counted from 1.
  Counterexample<Input> first;
  Counterexample<Input> shrunk;
};

template <class Input>
struct Result {
  std::uint64_t seed = 0;
  std::uint64_t trials = 0;
  std::uint64_t skipped = 0;                 ///< Trials in which the function threw, as its contract allows.
  std::vector<Violation<Input>> violations;  ///< At most one for each invariant, in the contract's order.
  std::vector<Invariant> unchecked;          ///< The invariants that no trial could decide.
  bool checked_nothing = true;               ///< The contract is empty, or all of it is unchecked.

  /// Every invariant was checked, there is at least one, and none is violated.
  bool ok() const { return !checked_nothing && unchecked.empty() && violations.empty(); }
};

namespace detail {

/// Cuts a long text short, so that a report stays readable.
std::string abridged(const std::string& text);

}  // namespace detail

template <class Input>
std::ostream& operator<<(std::ostream& out, const Result<Input>& result) {
  if (result.checked_nothing && result.unchecked.empty())
    return out << "checked nothing: the contract is empty";
  if (!result.violations.empty()) {
    out << "violated";
  } else if (result.checked_nothing) {
    out << "checked nothing";
  } else {
    out << (result.ok() ? "ok" : "partly checked");
  }
  // As strings, since the stream may be set to another base, and the seed has to be pasted back.
  out << ": " << std::to_string(result.trials) << (result.trials == 1 ? " trial" : " trials") << ", seed "
      << std::to_string(result.seed);
  if (result.skipped != 0) out << "; the function threw in " << std::to_string(result.skipped);
  for (const Violation<Input>& violation : result.violations) {
    out << "\n  " << name(violation.kind) << ": " << violation.description;
    const auto print = [&](const std::string& label, const Counterexample<Input>& example) {
      out << "\n    " << label << ": x = " << detail::abridged(example.text) << "; "
          << detail::abridged(example.observed);
    };
    print("trial " + std::to_string(violation.trial), violation.first);
    if (violation.shrunk.text != violation.first.text) print("shrunk", violation.shrunk);
  }
  for (const Invariant& invariant : result.unchecked)
    out << "\n  " << name(invariant.kind) << ": never checked";
  return out;
}

}  // namespace hone::property
