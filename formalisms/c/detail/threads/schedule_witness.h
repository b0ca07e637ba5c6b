#pragma once

#include <map>
#include <string>

#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

/// A violation witness in SV-COMP's format 1.0, GraphML, which is the one that has threads. `about` has the
/// data of its graph.
std::string write_schedule_witness(const Context& ctx, const Lowered& lowered,
                                   const ConcurrentProgram& program, const Run& run,
                                   const std::map<std::string, std::string>& about);

}  // namespace hone::c::detail
