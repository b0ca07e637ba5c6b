#pragma once

#include "hone/core/context.h"
#include "hone/core/horn_system.h"
#include "hone/core/walk.h"

namespace hone {

/// What a formula over the parameters of the application's predicate says about its arguments.
Term applied(Context& ctx, const HornSystem& system, const HornSystem::Application& application,
             Term formula);

/// That `variables` equal the arguments of the application.
Term equated(Context& ctx, std::span<const Term> variables, const HornSystem::Application& application);

/// A copy of the clause with other variables, in the same order: the `fixed` ones, and else new ones.
HornSystem::Clause renamed(Context& ctx, const HornSystem::Clause& clause, TermMap<Term> fixed = {});

/// The parameters, the variables, and each subterm of a clause.
std::vector<Term> all_terms(const Context& ctx, const HornSystem& system);

}  // namespace hone
