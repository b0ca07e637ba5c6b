#pragma once

#include "hone/analysis/cegar_options.h"
#include "hone/analysis/domains/any_domain.h"

/// The objects that CEGAR's options name.
namespace hone::detail {

AnyDomain make_domain(Backend& backend, const Program& program, const CegarOptions& options);
Refuter make_refuter(Backend& backend, const CegarOptions& options);
SearchOrder make_search_order(const Program& program, const CegarOptions& options);

}  // namespace hone::detail
