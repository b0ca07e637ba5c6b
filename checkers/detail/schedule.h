#pragma once

#include <string>
#include <vector>

#include "hone/checkers/options.h"

namespace hone::detail {

/// One configuration to try, and its share of the time.
struct Configuration {
  std::string name;
  CegarOptions options;
  double weight = 1;
};

/// The configurations for a program, best first, that agree with all that the user has set. Where the user
/// brings a domain or a refuter, they leave that choice alone. Throws `InputError` if the options conflict.
std::vector<Configuration> schedule(const Context& ctx, const Program& program, const Options& options,
                                    bool own_domain);

/// Whether a timed network goes to CEGAR rather than to the zone engine. `own_parts` says that the user
/// brings a domain or a refuter. Throws `InputError` if the options ask for both.
bool abstracts_data(const Options& options, bool own_parts);

/// For the data of a timed network. Throws `InputError` if the options conflict.
CegarOptions timed_configuration(const Options& options);

/// `--search` orders zones too. Throws `InputError` on an order that they lack.
ZoneOptions zone_configuration(const Options& options);

}  // namespace hone::detail
