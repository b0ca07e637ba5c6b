#pragma once

#include <chrono>

#include "hone/checkers/property/property.h"

/// Checking that survives a crash or an endless loop. This is the one part of hone's libraries that forks.
namespace hone::property {
namespace detail {

inline constexpr std::chrono::milliseconds kTrialTimeLimit{2000};

Result<std::any> run_isolated(Subject& subject, std::vector<Invariant> invariants, const Options& options,
                              std::chrono::milliseconds time_limit);

}  // namespace detail

/// As `check`, but the function and its checks run in a new process for each input. A crash or an exit
/// violates `Kind::NoCrash`. Passing `time_limit` on one input violates `Kind::Terminates`, and ends the
/// trials. Throws `std::system_error` if it cannot make a process.
template <class Input, Generator<Input> G>
[[nodiscard]] Result<Input> check_isolated(const Checks<Input>& checks, G generator,
                                           const Options& options = {},
                                           std::chrono::milliseconds time_limit = detail::kTrialTimeLimit) {
  auto subject = detail::ChecksAccess::subject(checks, generator);
  return detail::with_type<Input>(detail::run_isolated(subject, checks.invariants(), options, time_limit));
}

template <HasArbitrary Input>
[[nodiscard]] Result<Input> check_isolated(const Checks<Input>& checks, const Options& options = {},
                                           std::chrono::milliseconds time_limit = detail::kTrialTimeLimit) {
  return property::check_isolated(checks, &detail::draw_any<Input>, options, time_limit);
}

}  // namespace hone::property
