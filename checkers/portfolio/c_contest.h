#pragma once

#include "hone/checkers/c_verifier.h"

namespace hone::detail {

/// Searches all forms of the models of one program side by side.
CReport contest(Session& session, std::span<const c::Model> models, const Options& options,
                const Search& search);

/// The same, but reaching a construct that cannot be modelled gives an unknown verdict, unless another
/// execution fails. Without a `search`, a `Verifier` searches.
CReport decide(Session& session, std::vector<c::Model> models, const Options& options, const Search& search);

}  // namespace hone::detail
