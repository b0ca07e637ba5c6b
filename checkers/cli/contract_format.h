#pragma once

#include <string>

#include "hone/checkers/contracts.h"

namespace hone::cli {

std::string contracts_text(const ContractReport& report);
/// `reason` is why there is no report, if there is none.
std::string contracts_json(const ContractReport& report, const Statistics& stats,
                           const std::string& reason = {});
/// SARIF 2.1.0.
std::string contracts_sarif(const ContractReport& report, const std::string& reason = {});

}  // namespace hone::cli
