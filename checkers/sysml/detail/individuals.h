#pragma once

#include "hone/checkers/sysml/report.h"
#include "hone/formalisms/sysml/catalogue.h"
#include "hone/formalisms/sysml/oracle.h"

/// Counterexamples as SysML, to be read together with the model.
namespace hone::sysml::detail {

/// Redefinitions that give the inputs their values, and a `satisfy` for each requirement from elsewhere.
std::string individual_body(const Problem& problem, const Configuration& configuration,
                            const Counterexample& found);
/// Empty if there are no bodies.
std::string individuals_package(const Element& scope, Catalogue& catalogue,
                                const std::vector<std::string>& bodies);

}  // namespace hone::sysml::detail
