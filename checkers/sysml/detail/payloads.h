#pragma once

#include "hone/formalisms/sysml/oracle.h"

/// Events that carry values, written as `Fill(level = 3, fast = true)`.
namespace hone::sysml::detail {

/// `values` has one for each input of the payload.
std::string spelled_event(const Problem& problem, const Machine::Event& event,
                          std::span<const Number> values);
/// The inverse. Nothing if the text is another event, or its values do not fit.
std::optional<Configuration> payload_in(const Problem& problem, const Machine::Event& event,
                                        std::string_view text);
/// A few payloads to search with, the simplest first. They lie around the constants of the step and the
/// checks.
std::vector<Configuration> sample_payloads(Context& ctx, const Problem& problem, const Machine::Event& event);

}  // namespace hone::sysml::detail
