#pragma once

#include "hone/checkers/registry.h"

namespace hone::detail {

/// A member of a portfolio: one way to search, and its share of the time.
struct Configuration {
  Options options;   ///< They name one engine, and have all that the user has set.
  std::string text;  ///< Such as `engine=pdr guess-invariants=on`.
  double weight = 1;
  std::size_t form = 0;
};

/// The configurations for the forms of a query, best first, that agree with all that the user has set. It
/// uses no solver. Throws `InputError` if the options conflict.
/// Whether it runs Z3's Horn engine, which can end its process.
bool uses_spacer(const Options& options);

std::vector<Configuration> select_portfolio(std::span<const Features> forms, const Options& options);

/// The configuration that a text such as `engine=pdr` gives. What the user has set wins over it. Throws
/// `InputError` if it is ill-formed.
Configuration configure(std::string_view text, const Options& options);

/// Why the parts of CEGAR that the options name cannot work together, if they cannot.
std::optional<std::string> find_conflict(const Options& options);
[[noreturn]] void refuse_conflict(const std::string& conflict);

/// The rows that the options name.
const EngineRow& engine_of(const Options& options);
const DomainRow& domain_of(const Options& options);
const RefuterRow& refuter_of(const Options& options);

}  // namespace hone::detail
