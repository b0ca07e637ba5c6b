#pragma once

#include <span>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/sysml/report.h"
#include "hone/core/statistics.h"
#include "hone/formalisms/sysml/model.h"

/// What `hone verify` prints.
namespace hone::cli {

/// Long reports are summed up, unless their `details` are wanted.
std::string verify_text(std::span<const sysml::Report> reports, bool details);
/// One screen: each violation, unmeasured value, kind of gap and error once, with a count.
std::string verify_summary(std::span<const sysml::Report> reports);
/// One object for one `--scope`, and otherwise a list.
std::string verify_json(const Settings& settings, std::span<const sysml::Report> reports,
                        const Statistics& stats);
std::string scopes_text(const Settings& settings, std::span<const sysml::Scope> scopes);

}  // namespace hone::cli
