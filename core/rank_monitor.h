#pragma once

#include <span>

#include "hone/core/context.h"
#include "hone/core/horn_system.h"
#include "hone/core/program.h"

/// A ranking as a matter of safety. Of the points that an infinite run visits for ever, take the first. From
/// some time on all its visits are compared, so a rank would fall for ever; for a disjunctive point, by
/// Ramsey's theorem.
namespace hone {

Ranking::Point make_point(Context& ctx, std::uint32_t at, std::span<const Term> ranks, bool is_disjunctive);

/// A point without ranks for each place that needs one, with outer loops before inner ones.
Ranking unranked(Context& ctx, const Program& program);
Ranking unranked(Context& ctx, const HornSystem& system);

/// What a ranking adds to each state.
std::vector<Term> variables_of(const Ranking& ranking);

/// The program whose locations a proof names. With a ranking, the new edges have no statements yet.
Program outline_for(const Program& program, const Program::Invariant& proof);

/// A program without accepting edges that fails where this one does, and where the ranking is wrong.
/// Variables, locations and edges keep their numbers. Edges `2 * i` and `2 * i + 1` of the new ones pass and
/// fail point `i`, and the last one starts each run. Both throw `std::invalid_argument` on a ranking that
/// does not fit.
Program with_ranks(Context& ctx, const Program& program, const Ranking& ranking);
/// Predicates and clauses keep their numbers, and get more parameters and variables at the end. A new query
/// follows for each accepting clause, with the variables of that.
HornSystem with_ranks(Context& ctx, const HornSystem& system, const Ranking& ranking);

}  // namespace hone
