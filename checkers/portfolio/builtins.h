#pragma once

#include "hone/analysis/cegar_engine.h"
#include "hone/checkers/registry.h"

namespace hone::detail {

std::vector<EngineRow> builtin_engines();
std::vector<DomainRow> builtin_domains();
std::vector<RefuterRow> builtin_refuters();

/// The domain and the refuter that the options name.
CegarParts cegar_parts(const EngineContext& context);

}  // namespace hone::detail
